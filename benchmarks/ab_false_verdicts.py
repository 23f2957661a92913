"""How often an A/A gets a verdict: on simulated differences, and on real battles whose arms differ only in seeds."""

import argparse

import numpy as np

from gunrack.lab.ab.experiment import Experiment, Venue, find_arms
from gunrack.lab.ab.ledger import Ledger
from gunrack.lab.ab.outcome import METRICS
from gunrack.lab.ab.panels import find_opponents
from gunrack.lab.ab.run import open_workers, run_experiment
from gunrack.lab.ab.sequential import Estimate


def gets_a_verdict(differences: list[float]) -> bool:
    estimate = Estimate()
    return any((estimate := estimate.add(difference)).sign for difference in differences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", type=int, default=4000, help="runs of each kind")
    parser.add_argument("--looks", type=int, default=100, help="battles in a simulated run")
    parser.add_argument("--real", type=int, default=100, help="runs")
    parser.add_argument("--battles", type=int, default=12, help="in a real run")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    arms = find_arms({"A": ("only:linear", []), "B": ("only:linear", [])}, ["movement.kind=orbit"])
    opponents, verdicts, real = find_opponents(["linear"]), 0, []
    with open_workers(Venue(), args.workers) as workers:
        for seed in range(args.real):
            ledger = Ledger(list(opponents), METRICS["share"], args.battles)
            list(run_experiment(Experiment(arms, opponents, args.rounds, seed, reseed=True), ledger, workers))
            verdicts += abs(ledger.estimate.sign)
            real += [b.share - a.share for a, b in ledger.series["linear"].pairs]
    print(f"real: {verdicts} verdicts in {args.real} runs")

    rng, shape = np.random.default_rng(0), (args.simulated, args.looks)
    kinds = {
        "normal": rng.normal(size=shape),
        "heavy tails (t, 3 degrees of freedom)": rng.standard_t(3, shape),
        "uniform": rng.uniform(-1, 1, shape),
        "the real differences, resampled": rng.choice(np.array(real) - np.mean(real), shape),
        "coin flips": rng.choice([-1.0, 1.0], shape),
        "skewed (gamma, skewness 1)": rng.gamma(4, size=shape) - 4,
    }
    for kind, runs in kinds.items():
        print(f"{kind}: {np.mean([gets_a_verdict(run) for run in runs.tolist()]):.1%} of {args.simulated} runs")


if __name__ == "__main__":
    main()
