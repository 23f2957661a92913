"""Courses, wall smoothing and exact prediction, for a movement in plain Python."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..royale.geometry import absolute_angle, bearing, length
from ..royale.jit import jit
from ..royale.messages import BotState
from ..royale.rules import BRAKING, MAX_SPEED, TANK_RADIUS, limit, max_body_turn, next_speed, project, stop_at_walls
from ..world.records import Floats, Point, Row
from ..world.waves import wave_radius
from ..world.world import World
from . import steering
from .plan import Plan
from .steering import State, drive_round, drive_towards

STICK = 140.0
"""How far ahead a wall is noticed, in pixels."""
LONGEST_PREDICTION = 1000
ARRIVED_PIXELS = 0.5

Order = tuple[float, float]
"""One turn's target speed and turn rate."""
Route = tuple[float, float, float, float, float]
"""A compiled course: x, y, spin, degrees outward and top speed. A spin of 0 goes to the point, not round it."""


class Pose(NamedTuple):
    x: float
    y: float
    direction: float
    speed: float


class Poses:
    """A sequence of `Pose`, which stays an array until Python looks at one."""

    __slots__ = ("_rows",)

    def __init__(self, rows: Floats) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int | slice) -> Any:
        return Poses(self._rows[index]) if isinstance(index, slice) else Pose(*self._rows[index].tolist())

    def __iter__(self) -> Iterator[Pose]:
        return map(Pose._make, self._rows.tolist())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._rows, dtype, copy=copy)


class _Compiled:
    route: Route

    def __call__(self, world: World, pose: Pose | BotState) -> Order:
        return _order(_state(pose), self.route, world.arena)


class Circle(_Compiled):
    """The course round `centre` (anything with `x` and `y`), which slides along the walls.

    `spin` is 1 for counter-clockwise and -1 for clockwise. `outward` leans the course away by so many degrees.
    """

    def __init__(self, centre: Any, spin: float, outward: float = 0.0, speed: float = MAX_SPEED) -> None:
        if spin not in (1, -1) or not speed >= 0:
            raise ValueError(f"a Circle needs a spin of 1 or -1 and a speed of 0 or more, not {spin} and {speed}")
        self.route = float(centre.x), float(centre.y), float(spin), float(outward), float(speed)


class GoTo(_Compiled):
    """The course to a point, forwards or backwards, which stops there."""

    def __init__(self, x: float, y: float) -> None:
        self.route = float(x), float(y), 0.0, 0.0, MAX_SPEED


def next_waves(world: World) -> list[Row]:
    """Every enemy's waves that may yet hit us, the first to arrive first."""
    x, y, turn = world.me.x, world.me.y, world.turn
    waves = [wave for enemy in world.enemies.values() for wave in enemy.waves]
    return sorted(waves, key=lambda wave: _turns_to_reach(wave, turn, x, y))


def predict(world: World, course: Callable[[World, Pose], Order], until: Row | int = 1) -> Plan:
    """The plan that follows `course`. Its path runs from now until a wave has passed, or for so many turns."""
    if isinstance(until, int | np.integer):
        end = 0.0, 0.0, -math.inf, 0.0, min(int(until), LONGEST_PREDICTION)
    else:
        end = *_front(until, world.turn), LONGEST_PREDICTION
    if isinstance(course, _Compiled):
        first, rows = _drive(_state(world.me), course.route, end, world.arena)
        return Plan(*first, Poses(rows))
    poses, orders = [Pose(*_state(world.me))], list[Order]()
    while not (orders and _has_ended(end, len(orders), *poses[-1][:2])):
        orders.append(course(world, poses[-1]))
        poses.append(next_pose(world, poses[-1], *orders[-1]))
    return Plan(*orders[0], Poses(np.array(poses)))


def next_pose(world: World, pose: Pose | BotState, target_speed: float, turn_rate: float) -> Pose:
    """Where an intent takes a tank that meets no other, by the server's own rules."""
    return Pose(*_step(_state(pose), float(target_speed), float(turn_rate), world.arena))


def smooth_walls(world: World, pose: Pose | BotState, direction: float, spin: float, stick: float = STICK) -> float:
    """`direction`, turned just until the point `stick` pixels ahead is clear of the walls. `spin` 1 turns it left."""
    wish = project(0.0, 0.0, float(direction), 1.0)
    step = steering.smooth_walls(float(pose.x), float(pose.y), wish, float(spin), float(stick), world.arena)
    return bearing(0.0, 0.0, *step)


def drive(world: World, pose: Pose | BotState, direction: float) -> Order:
    """Travel in `direction` at full speed, backwards if that is less of a turn, and brake for a wall."""
    return drive_towards(_state(pose), *project(0.0, 0.0, float(direction), 1.0), world.arena)


def _state(pose: Pose | BotState) -> State:
    return float(pose.x), float(pose.y), float(pose.direction), float(pose.speed)


End = tuple[float, float, float, float, int]
"""A wave's x, y, radius and speed, and the most turns to drive."""


@jit
def _front(wave: Row, turn: int) -> tuple[float, float, float, float]:
    return wave.x, wave.y, wave_radius(wave, turn), wave.bullet_speed


@jit
def _turns_to_reach(wave: Row, turn: int, x: float, y: float) -> float:
    return (length(x - wave.x, y - wave.y) - wave_radius(wave, turn)) / wave.bullet_speed


@jit
def _has_ended(end: End, turns: int, x: float, y: float) -> bool:
    from_x, from_y, radius, speed, most_turns = end
    return turns >= most_turns or radius + turns * speed > length(x - from_x, y - from_y) + TANK_RADIUS


@jit
def _order(tank: State, route: Route, arena: Point) -> Order:
    x, y, spin, outward, top_speed = route
    if spin:
        speed, turn = drive_round(tank, (x, y), spin, -outward, STICK, arena)
        return limit(speed, top_speed), turn
    distance = length(x - tank[0], y - tank[1])
    if distance < ARRIVED_PIXELS:
        return 0.0, 0.0
    speed, turn = drive_towards(tank, x - tank[0], y - tank[1], arena)
    ahead = distance * math.cos(math.radians(turn))
    return limit(speed, min(ahead, math.sqrt(1 + 2 * BRAKING * ahead) - 1)), turn  # what can be braked in `ahead`


@jit
def _step(tank: State, target_speed: float, turn_rate: float, arena: Point) -> State:
    x, y, direction, speed = tank
    speed = next_speed(speed, target_speed)
    free_x, free_y = project(x, y, direction, speed)
    x, y = stop_at_walls(x, y, free_x, free_y, arena[0], arena[1])
    direction = absolute_angle(direction + limit(turn_rate, max_body_turn(speed)))
    return x, y, direction, speed if (x, y) == (free_x, free_y) else 0.0


@jit
def _drive(tank: State, route: Route, end: End, arena: Point) -> tuple[Order, Floats]:
    rows, turns, first = np.empty((LONGEST_PREDICTION + 1, 4)), 0, _order(tank, route, arena)
    while True:
        rows[turns, 0], rows[turns, 1], rows[turns, 2], rows[turns, 3] = tank
        if turns and _has_ended(end, turns, tank[0], tank[1]):
            return first, rows[: turns + 1]
        speed, turn = _order(tank, route, arena)
        tank, turns = _step(tank, speed, turn, arena), turns + 1
