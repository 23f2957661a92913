"""The nearest-neighbour gun."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat

from ..config.settings import Settings
from ..learn.factors import hit_middle
from ..learn.lanes import clear
from ..learn.neighbours import Search, add_point, capacity_of, nearest, new_points
from ..royale.jit import jit
from ..world.records import Rows, Singles, reserve
from ..world.scene import Scene
from .gun import Aims, Game, Gun, KernelCall, compiled
from .histograms import BINS, add_visit, aim_at_peak
from .situation import FEATURES, describe

UNSTORED = -1
NEAREST_DISTANCE = 0.01
"""Added to every distance, so that an exact match has a finite vote."""


class KnnWeights(Settings):
    """How much a difference in each of the `FEATURES` counts. Fitted by `gunrack fit knn`."""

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


class Memory(NamedTuple):
    points: Singles
    outcomes: Singles
    """By point and power bin: the guess factor, and its half width times the distance; 0 until the wave passes."""
    added: NDArray[np.int64]
    situations: Singles
    """By slot."""
    point_of_slot: NDArray[np.int64]


class Knn(Gun):
    """Fires at the densest guess factor among the nearest past situations. One search serves every power."""

    name = "knn"
    Settings = KnnSettings
    has_distribution = True

    def __init__(self, settings: KnnSettings, game: Game) -> None:
        super().__init__(settings, game)
        points = new_points(len(FEATURES), settings.memory)
        self._memory = Memory(
            points,
            reserve((capacity_of(points), len(game.powers), 2), np.float32),
            np.zeros(1, np.int64),
            np.zeros((game.slots, len(FEATURES)), np.float32),
            np.full(game.slots, UNSTORED),
        )
        weights = np.array([getattr(settings.weights, feature) for feature in FEATURES], np.float32)
        self._search = weights, np.zeros(settings.neighbours, np.int64), np.zeros(settings.neighbours, np.float32)
        self._density = np.zeros(BINS, np.float32)

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return _observe, self._memory, scene.state, scene.track

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return (
            _aim,
            self._memory,
            scene.state,
            self._search,
            self.settings.widening,
            self._density,
            aims.rows,
            aims.distribution,
        )

    @compiled
    def learn(self, scene: Scene, waves: Rows) -> KernelCall:
        return _learn, self._memory, waves, len(waves)


@jit
def _observe(memory: Memory, state: Rows, track: Rows) -> None:
    describe(state[0], track, memory.situations[state[0].slot])
    memory.point_of_slot[state[0].slot] = UNSTORED


@jit
def _learn(memory: Memory, waves: Rows, count: int) -> None:
    points, outcomes, added, situations, point_of_slot = memory
    for wave in waves[:count]:
        if point_of_slot[wave.slot] == UNSTORED:
            point_of_slot[wave.slot] = add_point(points, added[0], situations[wave.slot])
            added[0] += 1
            for power_bin in range(outcomes.shape[1]):
                outcomes[point_of_slot[wave.slot], power_bin, 1] = 0
        factor, half_width = hit_middle(wave)
        outcomes[point_of_slot[wave.slot], wave.bin, 0] = factor
        outcomes[point_of_slot[wave.slot], wave.bin, 1] = half_width * wave.distance


@jit
def _aim(
    memory: Memory, state: Rows, search: Search, widening: float, density: Singles, aims: Rows, spread: Singles
) -> None:
    scene, (weights, found, votes) = state[0], search
    count = nearest(memory.points, memory.added[0], memory.situations[scene.slot], weights, found, votes)
    _distances_to_votes(votes[:count])
    for row in range(len(aims)):
        clear(density)
        for place in range(count):
            outcome = memory.outcomes[found[place], aims[row].bin]
            if outcome[1] > 0:
                add_visit(density, outcome[0], widening * outcome[1] / scene.distance, votes[place])
        aim_at_peak(scene, density, aims[row], spread[row])


@jit
def _distances_to_votes(values: Singles) -> None:
    """Votes fall with the square of the distance and sum to 1, so a density is the share of them that agree."""
    total = 0.0
    for place in range(len(values)):
        values[place] = 1 / (values[place] + NEAREST_DISTANCE) ** 2
        total += values[place]
    for place in range(len(values)):
        values[place] /= total
