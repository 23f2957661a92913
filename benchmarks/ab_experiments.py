"""The comparisons of docs/ab.md, on the whole sparring panel. An arm that is in several plays its battles once."""

import argparse
from concurrent.futures import Future

from gunrack.guns.policies import GateSettings
from gunrack.lab.ab.experiment import Experiment, Fixture, find_arms
from gunrack.lab.ab.identity import code_version
from gunrack.lab.ab.ledger import Ledger
from gunrack.lab.ab.outcome import METRICS, Outcome
from gunrack.lab.ab.panels import find_opponents
from gunrack.lab.ab.report import Report, report
from gunrack.lab.ab.run import run_experiment
from gunrack.lab.ab.workers import LocalWorkers


class RememberingWorkers(LocalWorkers):
    def __init__(self, count: int | None) -> None:
        super().__init__(count)
        self._played: dict[tuple[str, int], Future[Outcome]] = {}

    def submit(self, fixture: Fixture) -> Future[Outcome]:
        key = repr(fixture.bots), fixture.seed
        if key not in self._played:
            self._played[key] = super().submit(fixture)
            return self._played[key]
        again: Future[Outcome] = Future()
        again.set_result(self._played[key].result().model_copy(update={"arm": fixture.arm}))
        return again


def comparisons(best_gun: str) -> list[tuple[str, str, list[str]]]:
    """A, B, and B's own settings."""
    return [
        ("only:pattern", "selector", []),
        (f"only:{best_gun}", "selector", []),
        *((f"only:{gun}", f"only:{best_gun}", []) for gun in ("pattern", "knn", "decay-gf") if gun != best_gun),
        *((f"only:{gun}", f"only:{gun}", ["gate.enabled=true"]) for gun in GateSettings().faithful),
        ("only:linear", "only:tsetlin", []),
    ]


def cell(found: Report) -> str:
    verdict = "" if found.verdict == "undecided" else f" **{found.verdict}**"
    return "{:+.2f} ({:+.2f}, {:+.2f}){}".format(found.difference, *found.interval, verdict)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("movement", choices=["orbit", "surf"])
    parser.add_argument("--best-gun", default="ace")
    parser.add_argument("--against", default="sparring")
    parser.add_argument("--battles", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    opponents, workers = find_opponents([args.against]), RememberingWorkers(args.workers)
    print(f"gunrack {code_version()}\n")
    print("| A | B | share of A | share of B | B - A in share | B - A in hit rate |")
    print("| --- | --- | ---: | ---: | --- | --- |")
    try:
        for a, b, settings in comparisons(args.best_gun):
            arms = find_arms({"A": (a, []), "B": (b, settings)}, [f"movement.kind={args.movement}"])
            reports = []
            for metric in ("share", "hit-rate"):
                ledger = Ledger(list(opponents), METRICS[metric], args.battles, stop_early=False)
                list(run_experiment(Experiment(arms, opponents, args.rounds), ledger, workers))
                reports.append(report(ledger))
            share = reports[0]
            if share.void or not (share.A and share.B):
                raise SystemExit("\n".join(share.notes))
            row = [f"`{a}`", f"`{' '.join([b, *settings])}`", f"{share.A.share:.1f}", f"{share.B.share:.1f}"]
            print("|", " | ".join([*row, *map(cell, reports)]), "|", flush=True)
    finally:
        workers.close()


if __name__ == "__main__":
    main()
