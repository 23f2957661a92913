"""Fits the feature weights of `knn`: `python -m gunrack.lab.fit.knn RECORDING...` prints them for a preset."""

import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...guns.settings import GunnerySettings, RackSettings
from ...guns.situation import FEATURES, describe
from ...learn.factors import hit_middle
from ...learn.neighbours import add_point, nearest, new_points
from ...royale.errors import GunrackError
from ...royale.jit import jit
from ...royale.reader import Recording
from ...world.records import Floats, Singles
from ..range.replay import Replay
from .fitting import FEWEST_STEPS, Fitting, Split

POWER = 2.0
MOST_STEPS, PASSES = 150, 10
QUERIES_A_STEP = 1500
RATE, LATER_RATE = 0.2, 0.05
"""From equal weights, and from fitted ones."""
LEAST_WEIGHT = 0.02
"""To start from. Steps multiply, so a weight of 0 would stay there."""
SCORED_QUERIES = 1000
"""Of each held-out target."""
AGREEMENT_FLOOR = 0.15
"""Added before the logarithm, so that situations which nothing predicts do not rule the fit."""


Search = tuple[int, float]
"""A gun's number of neighbours, and what it adds to every distance."""


class Waves(NamedTuple):
    """One target's waves, in the order that they passed."""

    situations: Singles
    points: Singles
    outcomes: NDArray[np.complex128]
    """Where the target went: a guess factor, or in melee a point."""
    half_widths: Floats
    known: NDArray[np.int64]
    """How many had passed when each was aimed."""


def read_waves(recording: Recording, tanks: list[int]) -> dict[int, Waves]:
    settings = GunnerySettings(rack=RackSettings(guns=("head-on",), powers=(POWER,), virtual=False))
    replay = Replay(recording, settings, targets=tanks)
    in_flight: dict[tuple[int, int], tuple[Singles, int]] = {}
    passed: dict[int, list[tuple[Singles, int, float, float]]] = {}
    for step in replay:
        for target in step.observed:
            for wave in replay.racks[target].passed:
                passed.setdefault(target, []).append((*in_flight[target, wave["slot"]], *hit_middle(wave)))
        for target in step.aimed:
            scene, situation = replay.racks[target].scene, np.empty(len(FEATURES), np.float32)
            describe(scene.record, scene.track, situation)
            in_flight[target, scene.slot] = situation, len(passed.get(target, ()))
    return {tank: waves_of(*map(np.array, zip(*rows, strict=True))) for tank, rows in passed.items()}


def waves_of(situations: Singles, known: np.ndarray, outcomes: np.ndarray, half_widths: Floats) -> Waves:
    points = new_points(situations.shape[1], len(situations))
    for added, situation in enumerate(situations):
        add_point(points, added, situation)
    return Waves(situations, points, outcomes.astype(complex), half_widths, known)


@jit
def _add_gradient(waves: Waves, query: int, weights: Singles, search: Search, gradient: Singles) -> float:
    """Of the logarithm of the share of votes that hit, by the logarithm of each weight. Returns the share."""
    neighbours, nearest_distance = search
    found, distances = np.empty(neighbours, np.int64), np.empty(neighbours, np.float32)
    count = nearest(waves.points, waves.known[query], waves.situations[query], weights, found, distances)
    agreement, votes, agreeing = np.empty(count), 0.0, 0.0
    for place in range(count):
        distances[place] += nearest_distance
        miss = abs(waves.outcomes[found[place]] - waves.outcomes[query]) / waves.half_widths[query]
        agreement[place] = max(1 - miss * miss / 2, 0.0)
        votes += distances[place] ** -2
        agreeing += distances[place] ** -2 * agreement[place]
    for place in range(count):
        pull = (agreement[place] - agreeing / votes) / (distances[place] ** 3 * (agreeing + AGREEMENT_FLOOR * votes))
        for feature in range(len(weights)):
            difference = abs(waves.situations[found[place], feature] - waves.situations[query, feature])
            gradient[feature] -= 2 * pull * weights[feature] * difference
    return agreeing / votes if count else 0.0


def vote_scores(waves: Waves, weights: dict[str, float], search: Search) -> Floats:
    """What the fit raises, for some of a target's waves: 0 bits if no vote would have hit, and 2.9 if all would."""
    values, unused = np.array([*weights.values()], np.float32), np.zeros(len(weights), np.float32)
    queries = range(0, len(waves.known), math.ceil(len(waves.known) / SCORED_QUERIES))
    shares = np.array([_add_gradient(waves, query, values, search, unused) for query in queries])
    return np.asarray(np.log2(1 + shares / AGREEMENT_FLOOR))


def fit_weights(targets: Split[Waves], features: Sequence[str], search: Search, fitting: Fitting) -> dict[str, float]:
    """Gradient ascent, in which every target counts the same."""
    rng, training, rate = fitting.rng, targets.training, LATER_RATE if fitting.start else RATE
    passes = PASSES * sum(len(waves.known) for waves in training) // QUERIES_A_STEP
    steps, start = min(max(passes, FEWEST_STEPS), MOST_STEPS), fitting.start or dict.fromkeys(features, 1.0)

    def course() -> Iterator[dict[str, float]]:
        yield start
        weights = np.array([max(start[name], LEAST_WEIGHT) for name in features], np.float32)
        squares = np.zeros(len(features))
        for step in range(steps):
            gradient = np.zeros_like(weights)
            for target in rng.integers(len(training), size=QUERIES_A_STEP):
                query = int(rng.integers(len(training[target].known)))
                _add_gradient(training[target], query, weights, search, gradient)
            squares += (gradient**2 - squares) / min(step + 1, 10)
            weights *= np.exp(rate * (1 - step / steps) * gradient / (np.sqrt(squares) + 1e-9))
            weights *= 2 / weights.mean()
            yield {name: round(weight, 2) for name, weight in zip(features, weights.tolist(), strict=True)}

    def held_out_loss(weights: dict[str, float]) -> float:
        return -sum(float(vote_scores(waves, weights, search).mean()) for waves in targets.stopping)

    return fitting.best("weights", steps, course(), held_out_loss if targets.stopping else None)


if __name__ == "__main__":
    from ...bot.presets import load_settings
    from .models import KNN_WEIGHTS, fit_recordings

    try:
        if not (files := [Path(word) for word in sys.argv[1:]]):
            raise GunrackError("name the recordings to fit on: python -m gunrack.lab.fit.knn RECORDING...")
        print(KNN_WEIGHTS.as_table(fit_recordings(KNN_WEIGHTS, files, load_settings())), end="")
    except GunrackError as error:
        sys.exit(f"error: {error}")
