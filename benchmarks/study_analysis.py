"""Times the study's analysis in its worst case: sixteen guns that all have a confidence and a weight."""

import argparse
import time

import numpy as np

from gunrack.lab.range.samples import Samples
from gunrack.lab.study.analysis import analyse, calibrate
from gunrack.lab.study.scope import Battle

GUNS = [f"gun {number}" for number in range(16)]
POWERS = (0.5, 1.0, 2.0, 3.0)


def random_battle(rng: np.random.Generator, size: int, game: int) -> Battle:
    samples = Samples.empty(len(GUNS), size)
    waves, results = samples.waves, samples.results
    waves["round"], waves["bin"] = 1 + np.arange(size) * 35 // size, np.arange(size) % len(POWERS)
    waves["low"], waves["high"] = -2, 2
    results["confidence"], results["weight"] = rng.random(results.shape), 1 + rng.random(results.shape)
    results["offset"] = rng.normal(0, 20 - 15 * results["confidence"])
    results["hit"] = np.abs(results["offset"]) <= 2
    return Battle(f"battle {game}", "target", game, POWERS, samples)


def seconds_for(rows: int) -> tuple[float, float]:
    rng = np.random.default_rng(0)
    battles = [random_battle(rng, rows // len(GUNS) // 7, game) for game in range(7)]
    wall, cpu = time.perf_counter(), time.process_time()
    analyse(calibrate(GUNS, battles[:2]), battles[2:])
    return time.perf_counter() - wall, time.process_time() - cpu


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_800_000)
    rows = parser.parse_args().rows
    seconds_for(20_000)  # loads the kernels
    wall, cpu = seconds_for(rows)
    print(f"{rows:,} rows: {wall:.1f} s, {cpu:.1f} s of CPU")
