"""Exact prediction and wall smoothing, for a movement in plain Python."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ..royale.geometry import absolute_angle
from ..royale.jit import jit
from ..royale.messages import BotState
from ..royale.rules import TANK_RADIUS, limit, max_body_turn, next_speed, project, stop_at_walls
from ..world.records import Point, Row
from ..world.waves import wave_radius
from ..world.world import World
from .steering import State, drive_round

STICK = 140.0
"""How far ahead a wall is noticed, in pixels."""
LONGEST_PREDICTION = 500


class Pose(NamedTuple):
    x: float
    y: float
    direction: float
    speed: float


def next_pose(world: World, pose: Pose | BotState, target_speed: float, turn_rate: float) -> Pose:
    """Where an intent takes a tank that meets no other, by the server's own rules."""
    tank = float(pose.x), float(pose.y), float(pose.direction), float(pose.speed)
    return Pose(*_step(tank, float(target_speed), float(turn_rate), world.arena))


def circle(world: World, pose: Pose | BotState, centre: Any, spin: float, outward: float = 0.0) -> tuple[float, float]:
    """The target speed and turn rate that go round `centre` (anything with `x` and `y`) and slide along the walls.

    `spin` is 1 for counter-clockwise and -1 for clockwise. `outward` leans the course away by so many degrees.
    """
    tank = float(pose.x), float(pose.y), float(pose.direction), float(pose.speed)
    return drive_round(tank, (float(centre.x), float(centre.y)), float(spin), -float(outward), STICK, world.arena)


def predict(world: World, steer: Callable[[Pose], tuple[float, float]], wave: Row) -> list[Pose]:
    """Our poses from now until `wave` has passed, if `steer` gives each turn's target speed and turn rate."""
    me, x, y, speed = world.me, float(wave.x), float(wave.y), float(wave.bullet_speed)
    path, radius = [Pose(me.x, me.y, me.direction, me.speed)], wave_radius(wave, world.turn)
    while radius <= math.hypot(path[-1].x - x, path[-1].y - y) + TANK_RADIUS and len(path) < LONGEST_PREDICTION:
        path.append(next_pose(world, path[-1], *steer(path[-1])))
        radius += speed
    return path


@jit
def _step(tank: State, target_speed: float, turn_rate: float, arena: Point) -> State:
    x, y, direction, speed = tank
    speed = next_speed(speed, target_speed)
    free_x, free_y = project(x, y, direction, speed)
    x, y = stop_at_walls(x, y, free_x, free_y, arena[0], arena[1])
    direction = absolute_angle(direction + limit(turn_rate, max_body_turn(speed)))
    return x, y, direction, speed if (x, y) == (free_x, free_y) else 0.0
