"""Paths: a list of orders for the coming turns, and exactly where the rules say that they lead."""

import math

import numpy as np

from ...royale.geometry import length
from ...royale.jit import jit
from ...royale.rules import (
    BRAKING,
    MAX_SPEED,
    drives_towards,
    inside_walls,
    limit,
    max_body_turn,
    next_speed,
    stop_at_walls,
    tanks_touch,
)
from ...world.records import Point, Row, Rows, record_type
from ..steering import smooth_walls
from .cover import COVER_FIELDS
from .crowd import CROWD_FIELDS

SHORTEST, LONGEST = 24, 64

WAYPOINT = record_type(
    [
        ("spin", "f8"),  # the order: 1 circles the enemy counter-clockwise, -1 clockwise
        ("pace", "f8"),  # its speed; a halted tank still lines up
        ("outward", "f8"),  # sine of its lean away from the enemy
        ("stick", "f8"),
        ("x", "f8"),  # the tank, as the order finds it
        ("y", "f8"),
        ("heading_x", "f8"),
        ("heading_y", "f8"),
        ("speed", "f8"),
        ("target_speed", "f8"),  # the intent that carries out the order
        ("turn_rate", "f8"),
        *[(f"enemy_{name}", "f8") for name in ("x", "y", "heading_x", "heading_y", "speed")],
        ("bumps", "i8"),  # a running count of the tanks' collisions
    ]
)

FIELD = np.dtype(
    [
        ("width", "f8"),
        ("height", "f8"),
        ("chased", "?"),  # whether the enemy is expected to drive at us, or else to keep its course and speed
        ("enemy_skill", "f8"),  # its gun's, where 1 is a blind one's
        ("gun", "i8"),  # the plain gun that it is likeliest to have
        ("foresight", "f8"),  # the weight of that gun's shots to come
        ("bullet_speed", "f8"),
        ("aim_chances", "f8", (LONGEST,)),  # that it aims a shot at each waypoint
        ("dead_stop", "?"),
        ("horizon", "i8"),  # turns planned
        ("nearness_cost", "f8"),
        ("corner_cost", "f8"),
        ("wall_cost", "f8"),
        ("aggression", "f8"),
        ("eagerness", "f8"),  # the share of the cost of nearness that our own hits make up for
        ("braked_speed", "f8"),  # what a server without the dead stop would leave of the speed that we asked to lose
        ("later_wave_weight", "f8"),
        ("threats", "i8"),  # how many are in use
        *CROWD_FIELDS,
        *COVER_FIELDS,
    ],
    align=True,
)


@jit
def _brake(field: Row, speed: float) -> float:
    """The target speed that slows a tank most."""
    return 0.0 if field.dead_stop or abs(speed) <= BRAKING else speed - math.copysign(BRAKING, speed)


@jit
def _turned(heading_x: float, heading_y: float, wish_x: float, wish_y: float, speed: float) -> tuple[float, ...]:
    """A turn towards a unit vector, in radians, and the heading after it."""
    # The sine of the angle to turn through stands in for the angle: any turn will do, so long as we know which.
    turn = limit(heading_x * wish_y - heading_y * wish_x, math.radians(max_body_turn(speed)))
    square = turn * turn
    cosine = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))  # to 1e-10, within 10 degrees
    sine = turn * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040))))
    return turn, heading_x * cosine - heading_y * sine, heading_x * sine + heading_y * cosine


@jit
def _moved(field: Row, x: float, y: float, heading: Point, speed: float) -> tuple[float, float, float]:
    """Where a step takes a tank, and its speed there."""
    to_x, to_y = x + heading[0] * speed, y + heading[1] * speed
    if inside_walls(to_x, to_y, field.width, field.height):
        return to_x, to_y, speed
    to_x, to_y = stop_at_walls(x, y, to_x, to_y, field.width, field.height)
    return to_x, to_y, 0.0


@jit
def _step_enemy(field: Row, here: Row, there: Row, to_us_x: float, to_us_y: float) -> None:
    heading_x, heading_y, speed = here.enemy_heading_x, here.enemy_heading_y, here.enemy_speed
    there.enemy_heading_x, there.enemy_heading_y = heading_x, heading_y
    if field.chased:
        gear = 1.0 if to_us_x * heading_x + to_us_y * heading_y >= 0 else -1.0
        speed = next_speed(speed, gear * MAX_SPEED)
        _, there.enemy_heading_x, there.enemy_heading_y = _turned(
            heading_x, heading_y, gear * to_us_x, gear * to_us_y, speed
        )
    there.enemy_x, there.enemy_y, there.enemy_speed = _moved(
        field, here.enemy_x, here.enemy_y, (heading_x, heading_y), speed
    )


@jit
def _collide(here: Row, there: Row) -> None:
    """Tanks that touch go back to where they were, and one that drove towards the other stops."""
    out_x, out_y = there.x - there.enemy_x, there.y - there.enemy_y
    there.bumps = here.bumps
    if tanks_touch(out_x, out_y):
        there.bumps += 1
        there.x, there.y, there.enemy_x, there.enemy_y = here.x, here.y, here.enemy_x, here.enemy_y
        if drives_towards((there.heading_x, there.heading_y), there.speed, -out_x, -out_y):
            there.speed = 0.0
        if drives_towards((there.enemy_heading_x, there.enemy_heading_y), there.enemy_speed, out_x, out_y):
            there.enemy_speed = 0.0


@jit
def _step(field: Row, here: Row, there: Row) -> None:
    out_x, out_y = here.x - here.enemy_x, here.y - here.enemy_y
    scale = 1 / max(length(out_x, out_y), 1e-9)
    outward, across = here.outward * scale, here.spin * math.sqrt(1 - here.outward * here.outward) * scale
    wish = outward * out_x - across * out_y, outward * out_y + across * out_x
    wish_x, wish_y = smooth_walls(here.x, here.y, wish, here.spin, here.stick, (field.width, field.height))
    gear = 1.0 if wish_x * here.heading_x + wish_y * here.heading_y >= 0 else -1.0
    target = gear * here.pace
    if target == 0 or (target * here.speed < 0 and abs(here.speed) > BRAKING):
        target = _brake(field, here.speed)
    speed = next_speed(here.speed, target)
    run = speed if field.dead_stop else speed * (1 + abs(speed) / (2 * BRAKING))
    if not inside_walls(
        here.x + here.heading_x * run * 1.001, here.y + here.heading_y * run * 1.001, field.width, field.height
    ):
        target = _brake(field, here.speed)
        speed = next_speed(here.speed, target)
    turn, there.heading_x, there.heading_y = _turned(
        here.heading_x, here.heading_y, gear * wish_x, gear * wish_y, speed
    )
    here.target_speed, here.turn_rate = target, math.degrees(turn)
    there.x, there.y, there.speed = _moved(field, here.x, here.y, (here.heading_x, here.heading_y), speed)
    _step_enemy(field, here, there, out_x * scale, out_y * scale)
    _collide(here, there)


@jit
def drive(field: Row, path: Rows, start: int) -> None:
    """Follow the orders from waypoint `start` to the horizon."""
    for index in range(start, field.horizon):
        _step(field, path[index], path[index + 1])
