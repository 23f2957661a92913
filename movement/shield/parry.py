"""Finds when and how a tank that stands still can shoot down a bullet whose line it can guess."""

import math
from typing import NamedTuple

import numpy as np

from ...royale.geometry import bearing, length, relative_angle
from ...royale.jit import jit
from ...royale.rules import MAX_GUN_TURN, MIN_POWER, TANK_RADIUS, bullet_speed, project
from ...world.records import Floats, Point, Row
from ...world.shadows import new_bullet, shadow

SIDESTEPS = np.array([0, 1e-7, 3e-6, 1e-4, 3e-3, 0.08, 1, 3, 10])
"""In pixels. From right on a bullet's line, ours could not cross it. The further aside and the later it leaves, the
wider its shadow; but a learning gun that sees a step scatters its later shots by as much."""
SIDESTEP_COSTS = np.array([0, 0.02, 0.04, 0.06, 0.08, 0.12, 0.2, 0.28, 0.38])
"""Where 1 is a miss."""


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
    chance: float  # 0 if there is no way
    sidestep: float  # pixels forwards
    start: int
    turn: int  # of our shot
    angle: float
    meeting: int  # the turn in which the bullets meet
    shadow: Point


@jit
def steps_for(pixels: float) -> int:
    """The turns that it takes to drive so far from rest."""
    return math.ceil(math.sqrt(2 * abs(pixels) + 0.25) - 0.5)


def sidestep_speeds(pixels: float) -> list[float]:
    """Target speeds that go out so far and come back exactly."""
    out = [math.copysign(min(speed, abs(pixels)), pixels) for speed in range(1, steps_for(pixels) + 1)]
    return [*out, 0.0, *(-speed for speed in out), 0.0] if out else [0.0]


@jit
def arrival(wave: Row, x: float, y: float) -> int:
    """The first turn in which the wave's bullet could touch a tank at (x, y)."""
    return int(wave.turn + math.ceil((length(x - wave.x, y - wave.y) - TANK_RADIUS - 1) / wave.bullet_speed))


@jit
def _intercept(wave: Row, line: float, x: float, y: float, turn: int) -> tuple[float, int, Point]:
    """A shot from (x, y) in `turn` at a bullet at the offset `line`: its angle, when they meet, and its shadow."""
    speed, distance = bullet_speed(MIN_POWER), length(x - wave.x, y - wave.y)
    for meeting in range(turn, arrival(wave, x, y)):
        theirs = distance - (meeting - wave.turn - 1) * wave.bullet_speed
        ours = (meeting - turn + 1) * speed
        nearest, furthest = max(ours, theirs - wave.bullet_speed), min(ours + speed, theirs)
        if nearest < furthest:
            to_x, to_y = project(wave.x, wave.y, wave.bearing + line, distance - (nearest + furthest) / 2)
            angle = bearing(x, y, to_x, to_y)
            return angle, meeting, shadow(new_bullet(x, y, angle, speed, turn), wave)
    return 0.0, 0, (np.inf, -np.inf)


@jit
def _shaded(guesses: Floats, low: float, high: float) -> float:
    chance = 0.0
    for guess in guesses:
        chance += guess[2] * max(min(guess[0] + guess[1], high) - max(guess[0] - guess[1], low), 0.0) / (2 * guess[1])
    return chance


@jit
def plan_parry(wave: Row, lines: Floats, guesses: Floats, us: Stance) -> Interception:
    """The best way to meet a bullet, given what `Sightlines.guesses` says of it."""
    best, most = Interception(0.0, 0.0, 0, 0, 0.0, 0, (0.0, 0.0)), -np.inf
    last_turn = arrival(wave, us.x, us.y)
    for turn in range(us.first_shot, last_turn):
        for size, pixels in enumerate(SIDESTEPS):
            steps = steps_for(pixels)
            start, back = turn - 1 - max(steps, 1), turn + steps
            seen_moving = steps > 0 and (us.their_aim - start - 1) % us.their_period < 2 * steps + 2
            # An early shot leaves time for a second try, and for the next bullet.
            cost = us.haste * (turn - us.turn) + SIDESTEP_COSTS[size] + 0.7 * seen_moving + 0.1 * (back > last_turn + 1)
            if start < us.turn or 1 - cost <= most:
                continue
            for sidestep in (us.way * pixels, -us.way * pixels):
                x, y = project(us.x, us.y, us.direction, sidestep)
                for line in lines:
                    angle, meeting, shade = _intercept(wave, line, x, y, turn)
                    in_reach = abs(relative_angle(angle - us.gun_direction)) < MAX_GUN_TURN * (turn - 1 - us.turn)
                    chance = _shaded(guesses, shade[0], shade[1])
                    if in_reach and chance > 0 and chance - cost > most + 1e-3:
                        best, most = Interception(chance, sidestep, start, turn, angle, meeting, shade), chance - cost
    return best
