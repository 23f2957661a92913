"""The nearest-neighbour gun."""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat

from ..config.settings import Settings
from ..learn.factors import hit_middle
from ..learn.neighbours import add_point, capacity_of, nearest, new_points
from ..royale.jit import jit
from ..world.records import Rows, Singles, reserve
from ..world.scene import Scene
from .gun import Aims, Game, Gun
from .histograms import BINS, add_visit, aim_at_peak
from .situation import FEATURES, describe

UNSTORED = -1
NEAREST_DISTANCE = 0.01
"""Added to every distance, so that an exact match has a finite vote."""


class KnnWeights(Settings):
    """How much a difference in each of the `FEATURES` counts. Fitted by `python -m gunrack.lab.fit.knn`."""

    lead: NonNegativeFloat = 15.71
    distance: NonNegativeFloat = 1.52
    lateral_speed: NonNegativeFloat = 0.5
    advancing_speed: NonNegativeFloat = 1.02
    acceleration: NonNegativeFloat = 0.43
    turn: NonNegativeFloat = 1.47
    room_ahead: NonNegativeFloat = 0.77
    room_behind: NonNegativeFloat = 0.46
    since_braking: NonNegativeFloat = 0.28
    steadiness: NonNegativeFloat = 0.41
    drift_10: NonNegativeFloat = 0.5
    drift_30: NonNegativeFloat = 0.93


class KnnSettings(Settings):
    memory: int = Field(16384, ge=1024, le=1_000_000, description="how many of the latest situations are kept")
    neighbours: int = Field(64, ge=1, le=1000, description="how many of the most similar ones vote")
    widening: float = Field(
        1.5, gt=0, description="how wide a bump one wave adds. At 1 it covers just the angles that would have hit"
    )
    weights: KnnWeights = KnnWeights()


class Knn(Gun):
    """Fires at the densest guess factor among the nearest past situations. One search serves every power."""

    name = "knn"
    Settings = KnnSettings
    has_distribution = True

    def __init__(self, settings: KnnSettings, game: Game) -> None:
        super().__init__(settings, game)
        self._weights = np.array([getattr(settings.weights, feature) for feature in FEATURES], np.float32)
        self._points = new_points(len(FEATURES), settings.memory)
        self._outcomes = reserve((capacity_of(self._points), len(game.powers), 2), np.float32)
        """By point and power bin: the guess factor, and its half width times the distance; 0 until the wave passes."""
        self._added = 0
        self._situations = np.zeros((game.slots, len(FEATURES)), np.float32)
        self._point_of_slot = np.full(game.slots, UNSTORED)

    def observe(self, scene: Scene) -> None:
        _observe(scene.state, scene.track, self._situations, self._point_of_slot)

    def aim(self, scene: Scene, aims: Aims) -> None:
        memory = self._points, self._added, self._outcomes, self._weights
        settings = self.settings.neighbours, self.settings.widening
        _aim(scene.state, self._situations, *memory, settings, aims.rows, aims.distribution)

    def learn(self, scene: Scene, waves: Rows) -> None:
        self._added = _learn(waves, self._situations, self._point_of_slot, self._points, self._added, self._outcomes)


@jit
def _observe(state: Rows, track: Rows, situations: Singles, point_of_slot: NDArray[np.int64]) -> None:
    describe(state[0], track, situations[state[0].slot])
    point_of_slot[state[0].slot] = UNSTORED


@jit
def _learn(
    waves: Rows, situations: Singles, point_of_slot: NDArray[np.int64], points: Singles, added: int, outcomes: Singles
) -> int:
    for wave in waves:
        if point_of_slot[wave.slot] == UNSTORED:
            point_of_slot[wave.slot] = add_point(points, added, situations[wave.slot])
            added += 1
            for power_bin in range(outcomes.shape[1]):
                outcomes[point_of_slot[wave.slot], power_bin, 1] = 0
        factor, half_width = hit_middle(wave)
        outcomes[point_of_slot[wave.slot], wave.bin, 0] = factor
        outcomes[point_of_slot[wave.slot], wave.bin, 1] = half_width * wave.distance
    return added


@jit
def _aim(
    state: Rows,
    situations: Singles,
    points: Singles,
    added: int,
    outcomes: Singles,
    weights: Singles,
    settings: tuple[int, float],
    aims: Rows,
    distributions: Singles,
) -> None:
    scene, (neighbours, widening) = state[0], settings
    found, votes = np.empty(neighbours, np.int64), np.empty(neighbours, np.float32)
    count = nearest(points, added, situations[scene.slot], weights, found, votes)
    _distances_to_votes(votes[:count])
    for row in range(len(aims)):
        density, power_bin = np.zeros(BINS, np.float32), aims[row].bin
        for place in range(count):
            factor, size = outcomes[found[place], power_bin, 0], outcomes[found[place], power_bin, 1]
            if size > 0:
                add_visit(density, factor, widening * size / scene.distance, votes[place])
        aim_at_peak(scene, density, aims[row], distributions[row])


@jit
def _distances_to_votes(values: Singles) -> None:
    """Votes fall with the square of the distance and sum to 1, so a density is the share of them that agree."""
    total = 0.0
    for place in range(len(values)):
        values[place] = 1 / (values[place] + NEAREST_DISTANCE) ** 2
        total += values[place]
    for place in range(len(values)):
        values[place] /= total
