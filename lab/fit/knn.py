"""Fits the feature weights of `knn`: `python -m gunrack.lab.fit.knn RECORDING...` prints them for a preset."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...guns.knn import NEAREST_DISTANCE, KnnSettings
from ...guns.settings import GunnerySettings, RackSettings
from ...guns.situation import FEATURES, describe
from ...learn.factors import hit_middle
from ...learn.neighbours import add_point, nearest, new_points
from ...royale.errors import GunrackError
from ...royale.jit import jit
from ...royale.reader import Recording
from ...world.records import Floats, Singles
from ..range.replay import Replay
from .sources import distinct_recordings

POWER = 2.0
STEPS = 150
QUERIES_A_STEP = 1500
RATE = 0.2
AGREEMENT_FLOOR = 0.15
"""Added before the logarithm, so that situations which nothing predicts do not rule the fit."""


class Waves(NamedTuple):
    """One target's waves, in the order that they passed."""

    situations: Singles
    points: Singles
    outcomes: NDArray[np.complex128]
    """Where the target went: a guess factor, or in melee a point."""
    half_widths: Floats
    known: NDArray[np.int64]
    """How many had passed when each was aimed."""


def read_waves(recording: Recording, tanks: list[int]) -> list[Waves]:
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
    return [waves_of(*map(np.array, zip(*rows, strict=True))) for rows in passed.values()]


def waves_of(situations: Singles, known: np.ndarray, outcomes: np.ndarray, half_widths: Floats) -> Waves:
    points = new_points(situations.shape[1], len(situations))
    for added, situation in enumerate(situations):
        add_point(points, added, situation)
    return Waves(situations, points, outcomes.astype(complex), half_widths, known)


@jit
def _add_gradient(waves: Waves, query: int, weights: Singles, search: tuple[int, float], gradient: Singles) -> None:
    """Of the logarithm of the share of votes that would have hit, by the logarithm of each weight."""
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


def fit_weights(targets: list[Waves], features: Sequence[str], search: tuple[int, float]) -> dict[str, float]:
    """Gradient ascent from equal weights, in which every target counts the same.

    `search` is the gun's number of neighbours, and what it adds to every distance.
    """
    rng = np.random.default_rng(0)
    weights, squares = np.ones(len(features), np.float32), np.zeros(len(features))
    for step in range(STEPS):
        gradient = np.zeros_like(weights)
        for target in rng.integers(len(targets), size=QUERIES_A_STEP):
            query = int(rng.integers(len(targets[target].known)))
            _add_gradient(targets[target], query, weights, search, gradient)
        squares += (gradient**2 - squares) / min(step + 1, 10)
        weights *= np.exp(RATE * (1 - step / STEPS) * gradient / (np.sqrt(squares) + 1e-9))
        weights *= 2 / weights.mean()
    return dict(zip(features, weights.tolist(), strict=True))


def weights_table(files: list[Path]) -> str:
    if not files:
        raise GunrackError("name the recordings to fit on: python -m gunrack.lab.fit.knn RECORDING...")
    if not (targets := [waves for source in distinct_recordings(files) for waves in read_waves(*source)]):
        raise GunrackError("no wave reaches a target in these recordings")
    return as_table("guns.knn.weights", fit_weights(targets, FEATURES, (KnnSettings().neighbours, NEAREST_DISTANCE)))


def as_table(name: str, weights: dict[str, float]) -> str:
    return "\n".join([f"[{name}]", *(f"{feature} = {weight:.2f}" for feature, weight in weights.items())])


if __name__ == "__main__":
    try:
        print(weights_table([Path(word) for word in sys.argv[1:]]))
    except GunrackError as error:
        sys.exit(f"error: {error}")
