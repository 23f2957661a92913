"""The live comparisons of docs/figures.md. An arm that is in several plays its battles once."""

import argparse
import math
import sys
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from scipy import stats

from gunrack.guns.policies import GateSettings
from gunrack.lab.ab.arms import find_arms
from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.ab.report import Report, report
from gunrack.lab.runner.battle import Played, Task
from gunrack.lab.runner.experiment import Experiment, Options
from gunrack.lab.runner.identity import code_version
from gunrack.lab.runner.panels import find_opponents
from gunrack.lab.runner.run import Runner
from gunrack.lab.runner.workers import LocalWorkers


class RememberingWorkers(LocalWorkers):
    def __init__(self, count: int | None) -> None:
        super().__init__(count)
        self._played: dict[tuple[str, int], Future[Played]] = {}

    def submit(self, task: Task) -> Future[Played]:
        key = repr(task.bots), task.battle.seed
        if key not in self._played:
            self._played[key] = super().submit(task)
            return self._played[key]
        again: Future[Played] = Future()
        again.set_result(Played(self._played[key].result().battle.model_copy(update={"bots": task.battle.bots})))
        return again


class Suite(NamedTuple):
    comparisons: list[tuple[str, str]]
    """A and B, each a BOT followed by its own settings."""
    shared_setting: str
    against: str
    metric: str
    """Shown beside the share."""


def gated(gun: str) -> tuple[str, str]:
    return f"only:{gun}", f"only:{gun} gate.enabled=true"


def without(part: str) -> tuple[str, str]:
    return f"champion {part}", "champion"


GUNS = [("only:pattern", "selector"), ("only:ace", "selector"), ("only:linear", "only:tsetlin")]
PARTS = [
    "surf.shadows=false",
    "surf.dead_stop=false",
    "surf.flattener=false",
    "surf.priors=false",
    "firepower.kind=fixed",
]
LEARNING_GUNS = str(Path(__file__).with_name("sparring_guns.toml"))
SUITES = {
    "orbit": Suite([*GUNS, *map(gated, GateSettings().faithful)], "movement.kind=orbit", "sparring", "hit-rate"),
    "surf": Suite([gated("ace"), ("only:ace", "selector")], "surf.shield=false", "learners", "hit-rate"),
    "parts": Suite(list(map(without, PARTS)), "surf.shield=false", LEARNING_GUNS, "hits-taken"),
    "foresight": Suite([without("surf.foresight=false")], "surf.shield=false", "rammer,linear", "hits-taken"),
    "shield": Suite([without("surf.shield=false")], "movement.kind=surf", LEARNING_GUNS, "hits-taken"),
}


def cell(found: Report) -> str:
    """With a 95% t interval. The number of battles is fixed, so the wider one that allows early stops is not needed."""
    half = stats.t.ppf(0.975, found.battles - 1) * (found.standard_error or math.nan)
    mean = f"**{found.difference:+.2f}**" if abs(found.difference) > half else f"{found.difference:+.2f}"
    return f"{mean} ({found.difference - half:+.2f}, {found.difference + half:+.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--against")
    parser.add_argument("--battles", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    suite = SUITES[args.suite]
    opponents, workers = find_opponents([args.against or suite.against]), RememberingWorkers(args.workers)
    experiment = Experiment(command="ab", contenders=["A", "B"], opponents=list(opponents), rounds=args.rounds)
    print(f"gunrack {code_version()}\n")
    print(f"| A | B | share of A | share of B | B - A in share | B - A in {suite.metric.replace('-', ' ')} |")
    print("| --- | --- | ---: | ---: | --- | --- |")
    try:
        for a, b in suite.comparisons:
            (bot_a, *settings_a), (bot_b, *settings_b) = a.split(), b.split()
            arms = find_arms({"A": (bot_a, settings_a), "B": (bot_b, settings_b)}, [suite.shared_setting])
            reports = []
            for metric in ("share", suite.metric):
                paired = PairedResults(experiment, Options(battles=args.battles, metric=metric))
                list(Runner(experiment, arms | opponents).run(paired, workers))
                reports.append(report(paired))
            share = reports[0]
            if not (share.A and share.B):
                raise SystemExit("\n".join(share.notes))
            if share.void:
                print(*share.notes, sep="\n", file=sys.stderr)
            row = [f"`{a}`", f"`{b}`", f"{share.A.share:.1f}", f"{share.B.share:.1f}"]
            print("|", " | ".join([*row, *map(cell, reports)]), "|", flush=True)
    finally:
        workers.close()


if __name__ == "__main__":
    main()
