"""Guesses at where an enemy's gun aims, each a curve over guess factors from 0 to 1. A network blends them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...learn.lanes import LANES, clear, first_highest, load, store
from ...learn.neighbours import add_point, capacity_of, nearest, new_points
from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS
from ...world.records import Row, Singles
from .model import BIN_WIDTH, BINS, SPAN, add_danger
from .plain_guns import CIRCULAR, HEAD_ON, HEAD_ON_BEFORE_MOVING, LINEAR, PLAIN_GUN_NAMES, SIDEWAYS_LEAD, plain_factor
from .situation import ESCAPE_AHEAD, ESCAPE_BEHIND, FEATURES, REMEMBERED

MEMORY_NAMES = "shots", "dodges", "visits"
SHOTS, DODGES, VISITS = range(3)
"""The memories: enemy bullets that showed their angle, and where we were as real waves, or any waves, passed."""
CAPACITIES = (2048, 4096, 12288)
OUTCOME = np.dtype([("factor", "f4"), ("share_of_escape", "f4")], align=True)


class Estimator(NamedTuple):
    memory: int
    neighbours: int
    width: float  # of each neighbour's bump: in guess factors for shots, in tank widths for our own positions
    by_escape: bool  # whether angles scale with the room that the walls leave, as in the best guns
    weights: dict[str, float]
    grows: bool = False  # whether it takes more neighbours as the memory fills, as a gun with fixed segments does


_MOVING = {"flight": 3.0, "lateral_speed": 4.0, "acceleration": 2.0, "escape_ahead": 3.0}
_RICH = _MOVING | {
    "advancing_speed": 2.0,
    "since_reversal": 2.0,
    "since_braking": 2.0,
    "escape_behind": 1.5,
    "drift_8": 2.0,
}
_SEGMENTS = {"distance": 4.0, "lateral_speed": 4.0, "acceleration": 3.0, "since_speed_change": 2.5, "room": 2.0}
_ORBIT = {"orbit_ahead": 4.3, "orbit_behind": 2.0, "acceleration": 0.9}
_TIMED = {"since_braking": 2.5, "since_speed_change": 1.0, "drift_20": 0.9}
_RECENT = {"from_shot": 3.0, "clock": 5.0}
_COARSE = {"distance": 3.4, "lateral_speed": 1.1, "acceleration": 3.4, "orbit_ahead": 2.5}
ESTIMATORS = (
    Estimator(SHOTS, 8, 0.06, False, _SEGMENTS | {"since_braking": 1.5, "clock": 0.05}),
    Estimator(SHOTS, 12, 0.12, True, _RICH | {"clock": 0.1}),
    Estimator(SHOTS, 6, 0.10, False, {"lateral_speed": 2.0, "flight": 1.0, "escape_ahead": 1.0, "clock": 2.0}),
    Estimator(SHOTS, 60, 0.16, False, {"lateral_speed": 2.0, "flight": 1.0, "escape_ahead": 1.5, "clock": 0.02}),
    Estimator(DODGES, 30, 1.3, True, _RICH | {"clock": 0.03}),
    Estimator(DODGES, 8, 1.3, True, _RICH | {"clock": 1.5}),
    Estimator(DODGES, 24, 1.3, False, {"lateral_speed": 3.0, "distance": 2.0, "acceleration": 1.0, "clock": 1.5}),
    Estimator(VISITS, 80, 1.0, False, _SEGMENTS | {"since_braking": 1.0}),
    Estimator(VISITS, 50, 1.3, True, _RICH | {"drift_20": 1.0, "from_shot": 1.0, "since_speed_change": 1.0}),
    Estimator(VISITS, 20, 1.3, True, _RICH | {"from_shot": 1.5, "clock": 1.0}),
    Estimator(VISITS, 85, 1.25, False, _ORBIT | _TIMED | {"flight": 2.7, "lateral_speed": 5.6, "speed": 1.9}, True),
    Estimator(VISITS, 44, 0.8, False, _ORBIT | _RECENT | {"flight": 4.0, "drift_20": 2.2, "advancing_speed": 1.7}),
    Estimator(VISITS, 60, 1.0, False, _COARSE | {"distance": 6.8, "since_speed_change": 3.4}, True),
    Estimator(DODGES, 32, 1.1, False, _COARSE | {"lateral_speed": 3.1, "power": 1.6, "clock": 0.5}),
    Estimator(DODGES, 14, 2.0, False, {"lateral_speed": 1.0, "acceleration": 1.2, "clock": 25.0}),
)
USUAL_MEMORY = 2500
"""With so many entries, an estimator that grows takes just its `neighbours`."""
_MEMORY, _NEIGHBOURS, _WIDTH, _BY_ESCAPE, _, _GROWS = map(np.array, zip(*ESTIMATORS, strict=True))
_WEIGHTS = np.array([[each.weights.get(name, 0.0) for name in FEATURES] for each in ESTIMATORS], np.float32)

PLAIN_AIMS = (
    (HEAD_ON, 0.04),
    (HEAD_ON_BEFORE_MOVING, 0.04),
    (SIDEWAYS_LEAD, 0.1),
    (LINEAR, 0.1),
    (LINEAR, 0.5),
    (CIRCULAR, 0.1),
)
"""Each with the width of its bump."""
SHAPES = 3 + len(PLAIN_AIMS)
"""Curves that need no memory: three of position, then the aims of plain guns."""
CURVES = SHAPES + 2 * len(ESTIMATORS)
"""Each estimator gives its density, and then its peak (a gun fires there) or, for shots, how alike they were."""
CURVE_NAMES = (
    *("factor", "share_ahead", "share_behind"),
    *(f"{PLAIN_GUN_NAMES[gun]} {width}" for gun, width in PLAIN_AIMS),
    *(f"{MEMORY_NAMES[each.memory]} {each.neighbours} {part}" for each in ESTIMATORS for part in ("density", "peak")),
)


class Memory(NamedTuple):
    points: Singles
    outcomes: NDArray[np.void]
    added: NDArray[np.int64]


def new_memories() -> tuple[Memory, ...]:
    points = [new_points(REMEMBERED, capacity) for capacity in CAPACITIES]
    return tuple(Memory(each, np.zeros(capacity_of(each), OUTCOME), np.zeros(1, np.int64)) for each in points)


@jit
def remember(memory: Memory, situation: Singles, factor: float) -> None:
    outcome = memory.outcomes[add_point(memory.points, memory.added[0], situation[:REMEMBERED])]
    memory.added[0] += 1
    outcome.factor = factor
    outcome.share_of_escape = factor / situation[ESCAPE_AHEAD if factor > 0 else ESCAPE_BEHIND]


@jit
def _draw_shapes(scene: Row, wave: Row, aimed_from: tuple[float, float], situation: Singles, curves: Singles) -> None:
    for index in range(BINS):
        factor = (index + 0.5) * BIN_WIDTH - SPAN
        share = min(abs(factor) / situation[ESCAPE_AHEAD if factor > 0 else ESCAPE_BEHIND], 1.5) / 1.5
        curves[0, index], curves[1 if factor > 0 else 2, index] = (index + 0.5) / BINS, share
    for index in range(len(PLAIN_AIMS)):
        gun, width = PLAIN_AIMS[index]
        add_danger(curves[3 + index], plain_factor(gun, scene, wave, aimed_from), width, 1.0)


@jit
def _draw_estimator(
    index: int, memory: Memory, situation: Singles, tank_width: float, density: Singles, extra: Singles
) -> None:
    wanted = _NEIGHBOURS[index]
    if _GROWS[index]:
        wanted = 1 + int(wanted * math.sqrt(min(memory.added[0], len(memory.outcomes)) / USUAL_MEMORY))
    found, distances = np.empty(wanted, np.int64), np.empty(wanted, np.float32)
    weights = np.empty(REMEMBERED, np.float32)  # a read-only array would compile `nearest` a second time
    for feature in range(REMEMBERED):
        weights[feature] = _WEIGHTS[index, feature]
    count = nearest(memory.points, memory.added[0], situation[:REMEMBERED], weights, found, distances)
    of_shots = _MEMORY[index] == SHOTS
    width = _WIDTH[index] * (1.0 if of_shots else tank_width)
    for place in range(count):
        outcome = memory.outcomes[found[place]]
        factor = outcome.factor
        if _BY_ESCAPE[index]:
            factor = outcome.share_of_escape * situation[ESCAPE_AHEAD if factor > 0 else ESCAPE_BEHIND]
        add_danger(density, factor, width, 1 / (0.5 + distances[place]) ** 2)
        if of_shots:
            add_danger(extra, factor, 2.5 * width, 0.5 / (1 + distances[place] ** 2))
    peak = first_highest(density)
    top = density[peak]
    if top > 0:
        for first in range(0, BINS, LANES):
            store(density, first, load(density, first) / top)
            store(extra, first, load(extra, first) / (1 + load(extra, first)))
        if not of_shots:
            add_danger(extra, (peak + 0.5) * BIN_WIDTH - SPAN, 0.1, 1.0)


@jit
def draw_curves(
    memories: tuple[Memory, ...],
    scene: Row,
    wave: Row,
    aimed_from: tuple[float, float],
    situation: Singles,
    curves: Singles,
) -> None:
    """Fill the `CURVES` rows of `curves` for a wave that was aimed in `scene` by a tank then at `aimed_from`."""
    for curve in range(CURVES):
        clear(curves[curve])
    _draw_shapes(scene, wave, aimed_from, situation, curves)
    tank_width = min(math.degrees(2 * TANK_RADIUS / scene.distance) / escape_angle(wave.bullet_speed), 0.5)
    for index in range(len(_MEMORY)):
        row = SHAPES + 2 * index
        _draw_estimator(index, memories[_MEMORY[index]], situation, tank_width, curves[row], curves[row + 1])
