"""How often an A/B gets a verdict: on simulated differences, and on real battles whose arms differ only in seeds."""

import argparse
from itertools import accumulate

import numpy as np

from gunrack.lab.ab.arms import find_arms
from gunrack.lab.ab.paired import ARMS, PairedResults
from gunrack.lab.ab.sequential import Estimate
from gunrack.lab.runner.experiment import BAD_BATTLE_POINTS, Experiment, Options
from gunrack.lab.runner.panels import find_opponents
from gunrack.lab.runner.run import Runner
from gunrack.lab.runner.workers import open_workers


def verdicts(runs: np.ndarray) -> str:
    """With the test as it is, and if it made no allowance for a bad battle."""
    cells = []
    for start in (Estimate(outlier=BAD_BATTLE_POINTS), Estimate()):
        found = [any(one.sign for one in accumulate(run, Estimate.add, initial=start)) for run in runs.tolist()]
        cells.append(f"{np.mean(found):.1%}")
    return " | ".join(cells)


def real_differences(runs: int, battles: int, rounds: int, workers: int | None) -> np.ndarray:
    bots = find_arms(dict.fromkeys(ARMS, ("only:linear", ())), ["movement.kind=orbit"]) | find_opponents(["linear"])
    found, differences = 0, []
    with open_workers(count=workers) as pool:
        for seed in range(runs):
            experiment = Experiment(
                command="ab", contenders=ARMS, opponents=["linear"], rounds=rounds, seed=seed, reseed=True
            )
            paired = PairedResults(experiment, Options(battles=battles, early_stop=True))
            list(Runner(experiment, bots).run(paired, pool))
            found += abs(paired.estimate.sign)
            differences += map(paired.difference, paired.series["linear"].pairs)
    print(f"real A/A: {found} verdicts in {runs} runs\n")
    return np.array(differences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulated", type=int, default=4000, help="runs of each kind")
    parser.add_argument("--looks", type=int, default=100, help="battles in a simulated run with no true difference")
    parser.add_argument("--real", type=int, default=100, help="runs")
    parser.add_argument("--battles", type=int, default=12, help="in a real run")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    rng, shape = np.random.default_rng(0), (args.simulated, args.looks)
    kinds = {
        f"a drop of 20 in {chance:.0%} of pairs, noise {noise}": rng.normal(20 * chance, noise, shape)
        - 20 * (rng.random(shape) < chance)
        for noise in (1, 3)
        for chance in (0.05, 0.1, 0.2, 0.3)
    } | {
        "normal, noise 10": rng.normal(0, 10, shape),
        "heavy tails (10 times t with 3 degrees of freedom)": 10 * rng.standard_t(3, shape),
        "coin flips of 50 points": rng.choice([-50.0, 50.0], shape),
        "skewed (gamma, skewness 1, noise 10)": 5 * (rng.gamma(4, size=shape) - 4),
    }
    if args.real:
        real = real_differences(args.real, args.battles, args.rounds, args.workers)
        kinds["the real differences, resampled"] = rng.choice(real - real.mean(), shape)
    print(
        f"| no true difference, {args.looks} battles | false verdicts | without the allowance |\n| --- | ---: | ---: |"
    )
    for kind, runs in kinds.items():
        print(f"| {kind} | {verdicts(runs)} |", flush=True)
    print("\n| true difference | found | without the allowance |\n| --- | ---: | ---: |")
    for gain, noise, battles in ((30, 3, 7), (30, 10, 7), (3, 3, 30), (1, 1, 30), (1, 1, 100)):
        runs = rng.normal(gain, noise, (args.simulated, battles))
        print(f"| +{gain}, noise {noise}, {battles} battles | {verdicts(runs)} |")


if __name__ == "__main__":
    main()
