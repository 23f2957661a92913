"""Guns that aim by a fixed rule, and how likely it is that the enemy has each. One bullet can all but prove it."""

import math

from ...guns.circular import circular_meeting
from ...guns.lead import angle_to
from ...guns.linear import linear_meeting
from ...learn.factors import factor_of
from ...learn.lanes import clear
from ...royale.geometry import bearing, escape_angle, relative_angle
from ...royale.jit import jit
from ...royale.rules import limit
from ...world.records import Floats, Row, Singles
from .model import BINS, add_danger, bin_of

PLAIN_GUN_NAMES = "head-on", "head-on before moving", "sideways lead", "linear", "circular"
PLAIN_GUNS = len(PLAIN_GUN_NAMES)
HEAD_ON, HEAD_ON_BEFORE_MOVING, SIDEWAYS_LEAD, LINEAR, CIRCULAR = range(PLAIN_GUNS)
FIRST_BELIEF = (0.04, 0.04, 0.04, 0.14, 0.04, 0.7)
"""The last is for any other gun, which the network foretells."""
LEAST_BELIEF = 1e-4
LEAST_NETWORK_SHARE = 0.1
STRAY_SHOTS = 0.03
"""The share of a plain gun's shots that leave before it has swung round."""
AIM_DOUBT_PIXELS = 4.0


@jit
def plain_aim(gun: int, scene: Row, bullet_speed: float, aimed_from: tuple[float, float]) -> float:
    if gun == HEAD_ON_BEFORE_MOVING:
        return bearing(aimed_from[0], aimed_from[1], scene.target_x, scene.target_y)
    if gun == SIDEWAYS_LEAD:
        return float(scene.bearing + math.degrees(math.asin(limit(scene.lateral_speed / bullet_speed, 1.0))))
    if gun == LINEAR:
        return angle_to(scene, linear_meeting(scene, bullet_speed))
    if gun == CIRCULAR:
        return angle_to(scene, circular_meeting(scene, bullet_speed))
    return float(scene.bearing)


@jit
def plain_factor(gun: int, scene: Row, wave: Row, aimed_from: tuple[float, float]) -> float:
    return factor_of(wave, relative_angle(plain_aim(gun, scene, wave.bullet_speed, aimed_from) - scene.bearing))


@jit
def foretell(
    belief: Floats, scene: Row, wave: Row, aimed_from: tuple[float, float], by_gun: Singles, chances: Singles
) -> None:
    """Fill the plain guns' rows of `by_gun`, whose last row is the network's, and `chances` with the mixture."""
    doubt = math.degrees(AIM_DOUBT_PIXELS / scene.distance) / escape_angle(wave.bullet_speed)
    for index in range(BINS):
        chances[index] = by_gun[PLAIN_GUNS, index] * max(belief[PLAIN_GUNS], LEAST_NETWORK_SHARE)
    for gun in range(PLAIN_GUNS):
        own = by_gun[gun]
        clear(own)
        add_danger(own, plain_factor(gun, scene, wave, aimed_from), doubt, 1.0)
        total = 1e-9
        for index in range(BINS):
            total += own[index]
        for index in range(BINS):
            own[index] += STRAY_SHOTS * (total * by_gun[PLAIN_GUNS, index] - own[index])
            own[index] /= total
            chances[index] += belief[gun] * own[index]


@jit
def _settle(belief: Floats) -> None:
    total = 0.0
    for gun in range(len(belief)):
        total += belief[gun]
    for gun in range(len(belief)):
        belief[gun] = max(belief[gun] / max(total, 1e-300), LEAST_BELIEF)


@jit
def weigh_shot(belief: Floats, by_gun: Singles, factor: float) -> None:
    """A bullet has shown its angle."""
    for gun in range(len(belief)):
        belief[gun] *= by_gun[gun, bin_of(factor)]
    _settle(belief)


@jit
def weigh_miss(belief: Floats, by_gun: Singles, tested: Singles) -> None:
    """A wave has passed, and its bullet was not in the share `tested` of any bin."""
    for gun in range(len(belief)):
        unseen = 0.0
        for index in range(BINS):
            unseen += by_gun[gun, index] * (1 - tested[index])
        belief[gun] *= unseen
    _settle(belief)
