"""Finds when and how a tank that stands still can shoot down a bullet whose line it knows."""

import math
from typing import NamedTuple

import numpy as np

from ...royale.geometry import bearing, length, relative_angle
from ...royale.jit import jit
from ...royale.rules import MAX_GUN_TURN, MIN_POWER, TANK_RADIUS, bullet_speed, project
from ...world.records import Row
from ...world.shadows import new_bullet, shadow

SIDESTEPS = tuple((*range(1, steps + 1), 0, *range(-1, -steps - 1, -1), 0) if steps else (0,) for steps in range(5))
"""Target speeds that go out for so many steps and come back exactly.

From right on a bullet's line, ours could not cross it. The further aside and the later it leaves, the wider its shadow.
"""
STEP_COUNTS = len(SIDESTEPS)


class Stance(NamedTuple):
    turn: int
    x: float
    y: float
    direction: float
    gun_direction: float
    first_shot: int  # the first turn in which our gun can fire
    their_aim: int  # the next turn in which the enemy will aim
    their_period: int
    way: float  # to step, where both will do
    haste: float  # what each turn of waiting costs, where 1 is a miss


class Interception(NamedTuple):
    sidestep: int  # -1 if there is no way
    way: float  # 1 to step forwards
    start: int
    turn: int  # of our shot
    angle: float
    meeting: int  # the turn in which the bullets meet


@jit
def arrival(wave: Row, x: float, y: float) -> int:
    """The first turn in which the wave's bullet could touch a tank at (x, y)."""
    return int(wave.turn + math.ceil((length(x - wave.x, y - wave.y) - TANK_RADIUS - 1) / wave.bullet_speed))


@jit
def _intercept(wave: Row, line: float, x: float, y: float, turn: int) -> tuple[float, int, float]:
    """A shot from (x, y) in `turn` at a bullet flying along `line`: its angle, when they meet, and pixels to spare."""
    speed, distance = bullet_speed(MIN_POWER), length(x - wave.x, y - wave.y)
    for meeting in range(turn, arrival(wave, x, y)):
        theirs = distance - (meeting - wave.turn - 1) * wave.bullet_speed
        ours = (meeting - turn + 1) * speed
        nearest, furthest = max(ours, theirs - wave.bullet_speed), min(ours + speed, theirs)
        if nearest < furthest:
            to_x, to_y = project(wave.x, wave.y, line, distance - (nearest + furthest) / 2)
            angle = bearing(x, y, to_x, to_y)
            low, high = shadow(new_bullet(x, y, angle, speed, turn), wave)
            offset = relative_angle(line - wave.bearing)
            return angle, meeting, math.radians(min(offset - low, high - offset)) * distance
    return 0.0, 0, 0.0


@jit
def plan_parry(wave: Row, line: float, doubt: float, us: Stance) -> Interception:
    """The best way to meet a bullet that flies within `doubt` pixels of `line`."""
    best, most = Interception(-1, 0.0, 0, 0, 0.0, 0), -np.inf
    last_turn = arrival(wave, us.x, us.y)
    for turn in range(us.first_shot, last_turn):
        for steps in range(STEP_COUNTS):
            start, back = turn - 1 - max(steps, 1), turn + steps
            seen_moving = steps > 0 and (us.their_aim - start - 1) % us.their_period < 2 * steps + 2
            for way in (us.way, -us.way):
                x, y = project(us.x, us.y, us.direction, way * steps * (steps + 1) / 2)
                angle, meeting, spare = _intercept(wave, line, x, y, turn)
                in_reach = abs(relative_angle(angle - us.gun_direction)) < MAX_GUN_TURN * (turn - 1 - us.turn)
                merit = min(spare / doubt, 1.0) + 0.15 * spare / (spare + doubt + 0.1)
                # An early shot leaves time for the next bullet, and a learning gun notices a long step.
                merit -= us.haste * (turn - us.turn) + 0.03 * steps + 0.7 * seen_moving + 0.1 * (back > last_turn + 1)
                if start >= us.turn and spare > 0 and in_reach and merit > most:
                    best, most = Interception(steps, way, start, turn, angle, meeting), merit
    return best
