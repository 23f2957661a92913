"""What one tank has done in a melee, and the search for the moments of its past that are most like one of now.

In melee a tank does not move relative to us, so its situation is described by the walls and by its nearest neighbour.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, create_model

from ...config.settings import Settings
from ...learn.features import as_record, feature_names, feature_type, steady_ticks
from ...learn.neighbours import add_point, nearest, new_points
from ...royale.geometry import length, room_ahead
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, limit, project
from ...world.records import Point, Row, Rows, Singles, reserve
from ...world.scene import SCENE, past
from ..ace.play_it_forward import FRAME, PLACE, extend_trail

SITUATION = feature_type(
    "speed", "acceleration", "turn_rate", "since_braking", "steadiness", "ahead_8", "ahead_20", "left_20", "ahead_45",
    "room_ahead", "room_behind", "room_left", "room_right", "nearest", "nearest_ahead", "nearest_left", "tanks",
)  # fmt: skip
FEATURES = feature_names(SITUATION)
"""Ahead and left are of the way that it drives."""
CAPACITY = 8192
TRAIL_LENGTH = 8 * CAPACITY
RIPE_TICKS = 36
"""A situation is stored once so much of its future is known."""
STORING_GAP_TICKS = 3
"""One situation is much like the next."""
HABIT_SCANS = 600

DESCRIBED, RIPENED, STORED, LAST_STEP, LAST_STORED_STEP = range(5)
"""The counts of a `Memory`: scans, scans old enough to store, situations stored, and two steps of its trail."""
FITTED = {
    "speed": 2.76, "acceleration": 1.31, "turn_rate": 2.02, "since_braking": 0.01, "steadiness": 0.28, "ahead_8": 0.37,
    "ahead_20": 0.59, "left_20": 0.1, "ahead_45": 0.01, "room_ahead": 13.17, "room_behind": 2.59, "room_left": 3.96,
    "room_right": 4.36, "nearest": 0.46, "nearest_ahead": 1.1, "nearest_left": 0.51, "tanks": 0.39,
}  # fmt: skip

_FIELDS: dict[str, Any] = {name: (NonNegativeFloat, weight) for name, weight in FITTED.items()}
MeleeWeights: Any = create_model(
    "MeleeWeights",
    __base__=Settings,
    __doc__="How much a difference in each feature counts. Fitted by `gunrack fit melee-knn`.",
    **_FIELDS,
)


class Memory(NamedTuple):
    track: Rows
    trail: Rows
    points: Singles
    frames: Rows
    scenes: Rows
    situations: Singles
    """These two are by scan, in a ring."""
    habits: Singles
    """The mean of its situations."""
    counts: NDArray[np.int64]
    weights: Singles
    found: NDArray[np.int64]
    distances: Singles


def new_memory(track: Rows, weights: Any, neighbours: int) -> Memory:
    """`track` is that of the scene which follows the tank."""
    stored = reserve((TRAIL_LENGTH,), PLACE), new_points(len(FEATURES), CAPACITY), np.zeros(CAPACITY, FRAME)
    recent = np.zeros(RIPE_TICKS + 1, SCENE), np.zeros((RIPE_TICKS + 1, len(FEATURES)), np.float32)
    sums = np.zeros(len(FEATURES), np.float32), np.array([0, 0, 0, -1, -STORING_GAP_TICKS])
    search = np.zeros(neighbours, np.int64), np.zeros(neighbours, np.float32)
    return Memory(track, *stored, *recent, *sums, np.array([weight for _, weight in weights], np.float32), *search)


@jit
def travel(scene: Row) -> Point:
    return project(0.0, 0.0, scene.target_direction, -1.0 if scene.target_speed < 0 else 1.0)


@jit
def _describe(scene: Row, track: Rows, crowd: Rows, enemy: int, features: Singles) -> None:
    out, (ahead_x, ahead_y) = as_record(features, SITUATION), travel(scene)
    x, y = scene.target_x, scene.target_y
    out.speed = abs(scene.target_speed) / MAX_SPEED
    out.acceleration = limit(abs(scene.target_speed) - abs(scene.target_speed - scene.acceleration), 1.0) / 2
    out.turn_rate = scene.turn_rate / 10
    out.since_braking = scene.since_braking / (scene.since_braking + 15)
    steady = steady_ticks(scene, track, min(40, scene.run - 1), 0.01)
    out.steadiness = steady / (steady + 10)
    out.ahead_8, _ = _moved(scene, track, 8)
    out.ahead_20, out.left_20 = _moved(scene, track, 20)
    out.ahead_45, _ = _moved(scene, track, 45)
    out.room_ahead, out.room_behind = _room(scene, ahead_x, ahead_y), _room(scene, -ahead_x, -ahead_y)
    out.room_left, out.room_right = _room(scene, -ahead_y, ahead_x), _room(scene, ahead_y, -ahead_x)
    least, to_x, to_y = np.inf, 0.0, 0.0
    for tank in crowd:
        distance = max(length(tank.x - x, tank.y - y), 1.0)
        if tank.id != enemy and distance < least:
            least, to_x, to_y = distance, (tank.x - x) / distance, (tank.y - y) / distance
    out.nearest = 300 / (least + 300)
    out.nearest_ahead, out.nearest_left = (to_x * ahead_x + to_y * ahead_y) / 2, (to_y * ahead_x - to_x * ahead_y) / 2
    out.tanks = 2 / len(crowd)


@jit
def _moved(scene: Row, track: Rows, ticks: int) -> Point:
    then, (ahead_x, ahead_y) = past(scene, track, ticks), travel(scene)
    x, y = (scene.target_x - then.x) / (ticks * MAX_SPEED), (scene.target_y - then.y) / (ticks * MAX_SPEED)
    return x * ahead_x + y * ahead_y, y * ahead_x - x * ahead_y


@jit
def _room(scene: Row, step_x: float, step_y: float) -> float:
    room = room_ahead(scene.target_x, scene.target_y, step_x, step_y, scene.width, scene.height)
    return room / (room + 150)


@jit
def remember(memory: Memory, state: Rows, tanks: Rows, count: int, tank: int) -> None:
    """Take in a scan of `tank`. The crowd is the first `count` of `tanks`."""
    scene, scenes, counts = state[0], memory.scenes, memory.counts
    counts[LAST_STEP] = extend_trail(memory.trail, state, memory.track, counts[LAST_STEP])
    while counts[RIPENED] < counts[DESCRIBED] and scene.step - scenes[counts[RIPENED] % len(scenes)].step >= RIPE_TICKS:
        oldest = counts[RIPENED] % len(scenes)
        then = scenes[oldest]
        counts[RIPENED] += 1
        if scene.step - then.step < scene.run and then.step - counts[LAST_STORED_STEP] >= STORING_GAP_TICKS:
            frame = memory.frames[add_point(memory.points, counts[STORED], memory.situations[oldest])]
            frame.step, (frame.x, frame.y) = then.step, travel(then)
            counts[STORED], counts[LAST_STORED_STEP] = counts[STORED] + 1, then.step
    newest = counts[DESCRIBED] % len(scenes)
    scenes[newest] = scene
    _describe(scene, memory.track, tanks[:count], tank, memory.situations[newest])
    counts[DESCRIBED] += 1
    for index in range(len(FEATURES)):
        change = memory.situations[newest, index] - memory.habits[index]
        memory.habits[index] += change / min(counts[DESCRIBED], HABIT_SCANS)


@jit
def moment(memory: Memory, scans_ago: int) -> int:
    """A scan's place in the ring."""
    return (memory.counts[DESCRIBED] - 1 - min(scans_ago, RIPE_TICKS)) % len(memory.scenes)


@jit
def find_like(memory: Memory, scans_ago: int) -> int:
    """Leave the likest stored moments in `found` and `distances`. Returns how many."""
    situation = memory.situations[moment(memory, scans_ago)]
    return nearest(memory.points, memory.counts[STORED], situation, memory.weights, memory.found, memory.distances)
