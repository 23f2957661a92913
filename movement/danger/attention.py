"""Whom an enemy shoots at in melee, and what that makes of the danger on its wave."""

import math

from ...learn.factors import factor_of
from ...royale.geometry import bearing, escape_angle, length, relative_angle
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS
from ...world.records import Row, Rows, Singles
from ...world.tanks import ENEMY, MATE
from .model import BIN_WIDTH, BINS, FACTORS, add_danger

NEARNESS_POWER = 4
"""An enemy is taken to choose among the other tanks in proportion to 1 / distance to this power."""
STRAY_SPREAD = 1.3
"""How far from another tank a shot at it may go, in guess factors."""
BLUR_PIXELS, BLUR_PIXELS_A_TURN = 8.0, 6.0
"""An aim in melee rests on an old scan, and our wave on a guess at when and from where it was fired."""


@jit
def pull(distance: float) -> float:
    return (100 / max(distance, TANK_RADIUS)) ** NEARNESS_POWER


@jit
def _is_rival(tank: Row, shooter: int, two_sides: bool) -> bool:
    """Whether `shooter` may aim at this tank instead of ours. With `two_sides`, only our mates are."""
    return bool(tank.id != shooter and (tank.side == MATE or (tank.side == ENEMY and not two_sides)))


@jit
def rivals_pull(crowd: Rows, shooter: int, x: float, y: float, two_sides: bool) -> float:
    """How strongly other tanks than ours draw the fire of an enemy at (x, y)."""
    total = 0.0
    for tank in crowd:
        if _is_rival(tank, shooter, two_sides):
            total += pull(length(tank.x - x, tank.y - y))
    return total


@jit
def attention(ours: float, rivals: float, interest: float) -> float:
    """The chance that we are its target. `interest` is that chance when other tanks are much nearer to it."""
    return interest + (1 - interest) * ours / (ours + rivals)


@jit
def mix_melee(wave: Row, crowd: Rows, two_sides: bool, interest: float, chances: Singles, meant: Singles) -> float:
    """Turn the `chances` of a shot at us into those of a shot at anybody. Returns the chance that it is at us.

    `meant` gets that chance for a bullet that is found in each bin.
    """
    rivals = rivals_pull(crowd, wave.shooter, wave.x, wave.y, two_sides)
    at_us, degrees = attention(pull(wave.distance), rivals, interest), escape_angle(wave.bullet_speed)
    blur = math.degrees((BLUR_PIXELS + BLUR_PIXELS_A_TURN * wave.doubt) / max(wave.distance, TANK_RADIUS)) / degrees
    radius, sharp = max(2 * blur, 1.5 * BIN_WIDTH), meant
    for index in range(BINS):
        sharp[index], chances[index] = chances[index], 0
    for index in range(BINS):
        add_danger(chances, FACTORS[index], radius, wave.certainty * at_us * sharp[index] * _bump_height(radius))
    for index in range(BINS):
        meant[index] = chances[index]
    for tank in crowd:
        if _is_rival(tank, wave.shooter, two_sides):
            share = (1 - at_us) * pull(length(tank.x - wave.x, tank.y - wave.y)) / rivals
            factor = factor_of(wave, relative_angle(bearing(wave.x, wave.y, tank.x, tank.y) - wave.bearing))
            add_danger(chances, factor, STRAY_SPREAD, wave.certainty * share * _bump_height(STRAY_SPREAD))
    for index in range(BINS):
        meant[index] /= chances[index] + 1e-12
    return at_us


@jit
def _bump_height(radius: float) -> float:
    """Of a bump whose bins add up to 1."""
    return 15 / 16 * BIN_WIDTH / radius
