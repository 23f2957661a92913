"""The speed table, beside another installed gunrack. The two take turns at the same work, which is timed by CPU time.

python benchmarks/speed.py OTHER/.venv/bin/python [--only duels range ...]

The other must be the first release or later. That release had no movement plug-ins, so the same movement drives an
official-API bot with a `Turret` there.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
Row = tuple[str, str, list[list[float]]]
"""What is measured, its unit, and for each repeat the figures of this gunrack and the other."""

DUELLIST = """
import gc, sys, time
from gunrack.arena.match import play_match
from gunrack.lab.roster import find_in_process_bot
from gunrack.royale.messages import GameSetup

for line in sys.stdin:
    bot, opponent, rounds, seed = line.split()
    players = [find_in_process_bot(text).player(int(seed) + place) for place, text in enumerate((bot, opponent))]
    gc.freeze()
    began = time.process_time()
    turns = play_match(players, GameSetup(number_of_rounds=int(rounds)), int(seed)).turns
    assert not getattr(players[0], "benched", None)
    print(turns / (time.process_time() - began), flush=True)
"""
OPPONENTS = "champion", "surfer", "oscillator"
DUELS = {
    "`champion`, in process": ("champion", OPPONENTS),
    "`default`, in process": ("default", OPPONENTS),
    "`default` against `surfer`, in process": ("default", ["surfer"]),
    "a user's gun in plain Python, in process as in `ab`": ("only:habit.py:Habit", OPPONENTS),
}


def duels(pythons: list[str], options: argparse.Namespace) -> Iterator[Row]:
    def play(process: subprocess.Popen[str], *game: object) -> float:
        assert process.stdin and process.stdout
        print(*game, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([pythons[0], "-c", DUELLIST], **pipes) as ours,
        subprocess.Popen([pythons[1], "-c", DUELLIST], **pipes) as other,
    ):
        for title, (bot, opponents) in DUELS.items():
            for opponent in opponents:  # to load the kernels
                play(ours, bot, opponent, 2, 0), play(other, bot, opponent, 2, 0)
            games = [(bot, opponents[seed % len(opponents)], options.rounds, seed) for seed in range(options.repeats)]
            yield title, "turns/s", [[play(ours, *game), play(other, *game)] for game in games]


def run(python: str, *words: object, **variables: str) -> tuple[Any, float, float]:
    """A command's JSON, and its seconds by the clock and of CPU time in all its processes (none on Windows)."""
    began, before = time.perf_counter(), os.times()
    command = [python, "-P", "-m", "gunrack", *map(str, words), "--json"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stderr}")
    return json.loads(done.stdout), time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def shooting_range(pythons: list[str], options: argparse.Namespace) -> Iterator[Row]:
    words = "range", HERE.parent / "recordings" / "examples" / "test", "--target=DrussGT", "--workers=1"
    speeds = [[run(python, *words)[0]["ticks_per_cpu_s"] for python in pythons] for _ in range(options.repeats)]
    yield "the range with all sixteen guns, one core", "ticks/s", speeds


def movement(pythons: list[str], options: argparse.Namespace) -> Iterator[Row]:
    def speed(python: str, battles: int) -> float:
        has_plugins = subprocess.run([python, "-c", "from gunrack.movement import Movement"], capture_output=True)
        arm = "weaver.toml" if has_plugins.returncode == 0 else f'cmd:"{python}" weaver_bot.py'
        words = "ab", arm, arm, "--against=surfer", f"--battles={battles}", "--no-early-stop", "--workers=1", "--reseed"
        document, _, cpu = run(python, *words, f"--results={tempfile.mkdtemp(dir='.')}/ab.jsonl")
        return float(document["turns"] / cpu)

    speed(pythons[0], 1)  # to compile the kernels
    speeds = [[speed(python, options.repeats) for python in pythons]]
    yield "a user's movement in plain Python, in `ab`, starting included", "turns/s", speeds


def first_battle(pythons: list[str], options: argparse.Namespace) -> Iterator[Row]:
    _, clock, cpu = zip(
        *(run(python, "battle", GUNRACK_CACHE=tempfile.mkdtemp(dir=".")) for python in pythons), strict=True
    )
    yield "a cold first `gunrack battle`, by the clock", "s", [list(clock)]
    yield "the same, in CPU time", "s", [list(cpu)]


PARTS: dict[str, Callable[..., Iterator[Row]]] = {
    "duels": duels,
    "range": shooting_range,
    "movement": movement,
    "cold": first_battle,
}


def show(title: str, unit: str, pairs: list[list[float]]) -> None:
    ours, other = map(statistics.geometric_mean, zip(*pairs, strict=True))
    gains = [old / new if unit == "s" else new / old for new, old in pairs]
    span = f"{min(gains):.2f} to {max(gains):.2f} in {len(gains)}" if len(gains) > 1 else "one run"
    cells = title, f"{other:,.0f} {unit}", f"{ours:,.0f} {unit}", f"{statistics.geometric_mean(gains):.2f}", span
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", help="the other gunrack's interpreter")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--repeats", type=int, default=6)
    arguments = parser.parse_args()
    interpreters = [sys.executable, str(Path(arguments.python).absolute())]
    print("| | the other | this | times as fast | over the runs |\n| --- | ---: | ---: | ---: | --- |", flush=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(shutil.copytree(HERE / "user", f"{folder}/user")):
        for part in arguments.only:
            for row in PARTS[part](interpreters, arguments):
                show(*row)
