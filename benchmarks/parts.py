"""What each part of the champion is worth: an A/B of the bot without it against the whole bot."""

import argparse
from pathlib import Path

from ab_experiments import RememberingWorkers, cell

from gunrack.lab.ab.experiment import Experiment, find_arms
from gunrack.lab.ab.ledger import Ledger
from gunrack.lab.ab.outcome import METRICS
from gunrack.lab.ab.panels import find_opponents
from gunrack.lab.ab.report import report
from gunrack.lab.ab.run import run_experiment

WITHOUT = {
    "shadows": "surf.shadows=false",
    "dead stop": "surf.dead_stop=false",
    "flattener": "surf.flattener=false",
    "priors": "surf.priors=false",
    "firepower": "firepower.kind=fixed",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=str(Path(__file__).with_name("sparring_guns.toml")))
    parser.add_argument("--battles", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    opponents, workers = find_opponents([args.against]), RememberingWorkers(args.workers)
    print("| part | share without it | it adds, in share | it adds, in hits taken |\n| --- | ---: | --- | --- |")
    try:
        for part, setting in WITHOUT.items():
            arms, reports = find_arms({"A": ("champion", [setting]), "B": ("champion", [])}, []), []
            for metric in ("share", "hits-taken"):
                ledger = Ledger(list(opponents), METRICS[metric], args.battles, stop_early=False)
                list(run_experiment(Experiment(arms, opponents, args.rounds), ledger, workers))
                reports.append(report(ledger))
            if reports[0].void or not reports[0].A:
                raise SystemExit("\n".join(reports[0].notes))
            print("|", " | ".join([part, f"{reports[0].A.share:.1f}", *map(cell, reports)]), "|", flush=True)
    finally:
        workers.close()


if __name__ == "__main__":
    main()
