"""Times the commands, cold and warm, on a small input and on one ten times its size.

python benchmarks/commands.py range study --only warm

A cold run starts from an empty cache of kernels. CPU time counts all of a command's processes; Windows gives none.
"""

import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from gunrack.arena.match import play_match
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING

GUNRACK = [sys.executable, "-P", "-m", "gunrack"]
SMALL_ROUNDS = 2
SIZES = SMALL_ROUNDS, 10 * SMALL_ROUNDS
COMMANDS = {
    "help": "--help",
    "battle": "battle --rounds {rounds}",  # and so `play`, twice
    "serve": "battle linear circler --rounds {rounds} --server {url} --turn-timeout 1000",
    "range": "range {test} --target orbiter",
    "study": "study --train {train} --test {test} --target orbiter --html study.html",
    "clauses": "clauses {test} --target orbiter",
    "view": "view {test} --html view.html",
    "ab": "ab only:linear only:knn --set movement.kind=orbit --against orbiter --battles 7 --rounds {rounds}",
    "tune": "tune only:knn --set movement.kind=orbit --vary guns.knn.neighbours=8:128 --against orbiter"
    " --trials 4 --battles 1 --confirm 2 --rounds {rounds}",
    "export": "export Rack champion",
    "fit": "fit danger {train} {test}",
}


def record(path: Path, rounds: int, seed: int) -> Path:
    """A new battle, so that nothing was tuned on it."""
    players = [SPARRING[name](seed) for name in ("orbiter", "surfer")]
    with path.open("w", encoding="utf-8") as file:
        play_match(players, GameSetup(number_of_rounds=rounds), seed, lambda line: print(line.to_json(), file=file))
    return path


@contextlib.contextmanager
def served(environment: dict[str, str]) -> Iterator[str]:
    with subprocess.Popen([*GUNRACK, "serve", "--port=0"], env=environment, stderr=subprocess.PIPE, text=True) as serve:
        try:
            yield next(found[0] for line in serve.stderr or () if (found := re.search(r"ws://[\d.:]+", line)))
        finally:
            serve.terminate()


def timed(command: str, inputs: dict[str, object], cold: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "GUNRACK_CACHE": folder} if cold else dict(os.environ)
        began, before = time.perf_counter(), os.times()
        with served(environment) if "{url}" in command else contextlib.nullcontext() as url:
            words = [word.format(url=url, **inputs) for word in command.split()]
            run = subprocess.run([*GUNRACK, *words], cwd=folder, env=environment, capture_output=True, text=True)
        seconds, after = time.perf_counter() - began, os.times()
    if run.returncode:
        sys.exit(f"gunrack {' '.join(words)} failed: {run.stderr}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{cpu:.2f} ({seconds:.2f})" if cpu < 1 else f"{cpu:.1f} ({seconds:.1f})"


def row(name: str, inputs: list[dict[str, object]], caches: list[str]) -> list[str]:
    command, cells = COMMANDS[name], [f"`{name}`"]
    for cache in caches:
        if cache == "warm":
            timed(command, inputs[0], cold=False)  # compiles whatever the cache lacks
        small = timed(command, inputs[0], cache == "cold")
        cells += [small, timed(command, inputs[1], cache == "cold") if "{" in command else "-"]
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=f"Of {', '.join(COMMANDS)}. Default: all.")
    parser.add_argument("--only", choices=["cold", "warm"])
    options = parser.parse_args()
    if unknown := set(options.commands) - set(COMMANDS):
        parser.error(f"no such command: {', '.join(sorted(unknown))}")
    caches = [options.only] if options.only else ["cold", "warm"]
    with tempfile.TemporaryDirectory() as recordings:
        inputs: list[dict[str, object]] = [{"rounds": rounds} for rounds in SIZES]
        for each, rounds in zip(inputs, SIZES, strict=True):
            for seed, side in enumerate(("train", "test")):
                each[side] = record(Path(recordings, f"{side}-{rounds}.battle"), rounds, seed)
        columns = [f"{cache}, {rounds} rounds" for cache in caches for rounds in SIZES]
        print(f"| CPU (wall) seconds | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
        for name in options.commands or COMMANDS:
            print(f"| {' | '.join(row(name, inputs, caches))} |", flush=True)
