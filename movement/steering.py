"""Turning a wish to go somewhere into an intent that meets no wall."""

import math

from ..royale.geometry import bearing, relative_angle
from ..royale.jit import jit
from ..royale.rules import BRAKING, MAX_SPEED, TANK_RADIUS, inside_walls, next_speed, project
from ..world.records import Point

WALL_MARGIN = TANK_RADIUS + 2.0

State = tuple[float, float, float, float]
"""A tank's x, y, direction and speed."""


@jit
def smooth_walls(
    x: float, y: float, wish: tuple[float, float], spin: float, stick: float, arena: tuple[float, float]
) -> tuple[float, float]:
    """The unit vector `wish`, turned until a stick held out along it clears the walls. `spin` 1 turns it left."""
    step_x, step_y = wish
    for _ in range(2):  # in a corner, clearing one wall meets the other
        room_x = (arena[0] - WALL_MARGIN - x if step_x > 0 else x - WALL_MARGIN) / stick
        if abs(step_x) > room_x:
            side = math.copysign(1.0, step_x)
            step_x, step_y = side * room_x, side * spin * math.sqrt(max(1 - room_x * room_x, 0.0))
        room_y = (arena[1] - WALL_MARGIN - y if step_y > 0 else y - WALL_MARGIN) / stick
        if abs(step_y) <= room_y:
            break
        side = math.copysign(1.0, step_y)
        step_x, step_y = -side * spin * math.sqrt(max(1 - room_y * room_y, 0.0)), side * room_y
    return step_x, step_y


@jit
def head_for(direction: float, wanted_direction: float) -> tuple[float, float]:
    """The target speed and turn rate that travel along `wanted_direction`, backwards if that is less of a turn."""
    turn = relative_angle(wanted_direction - direction)
    return (MAX_SPEED, turn) if abs(turn) <= 90 else (-MAX_SPEED, relative_angle(turn + 180))


@jit
def clear_of_walls(
    x: float, y: float, direction: float, speed: float, target_speed: float, arena: tuple[float, float]
) -> float:
    """`target_speed`, or a brake if after it the tank could no longer brake short of the wall ahead."""
    then = next_speed(speed, target_speed)
    braking_distance = then * then / (2 * BRAKING) + abs(then) / 2
    stop_x, stop_y = project(x, y, direction, math.copysign(max(braking_distance, abs(then)), then))
    if inside_walls(stop_x, stop_y, arena[0], arena[1]):
        return target_speed
    return math.copysign(max(abs(speed) - BRAKING, 0.0), speed)


@jit
def course_round(tank: State, centre: Point, spin: float, inwards: float, stick: float, arena: Point) -> Point:
    """The unit vector that circles `centre`, leaning `inwards` degrees, with the walls smoothed."""
    wish = math.radians(bearing(centre[0], centre[1], tank[0], tank[1]) + spin * (90 + inwards))
    return smooth_walls(tank[0], tank[1], (math.cos(wish), math.sin(wish)), spin, stick, arena)


@jit
def drive_towards(tank: State, step_x: float, step_y: float, arena: Point) -> tuple[float, float]:
    """The target speed and turn rate that travel along a vector, and brake for walls."""
    x, y, direction, speed = tank
    target_speed, turn = head_for(direction, bearing(0.0, 0.0, step_x, step_y))
    return clear_of_walls(x, y, direction, speed, target_speed, arena), turn


@jit
def drive_round(tank: State, centre: Point, spin: float, inwards: float, stick: float, arena: Point) -> Point:
    step_x, step_y = course_round(tank, centre, spin, inwards, stick, arena)
    return drive_towards(tank, step_x, step_y, arena)
