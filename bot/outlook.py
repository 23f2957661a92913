"""A model of the rest of a duel's round, if both tanks go on firing as they do now."""

import math
from typing import NamedTuple

from ..royale.geometry import escape_angle
from ..royale.jit import jit
from ..royale.rules import TANK_RADIUS, bullet_damage, bullet_reward, bullet_speed, heat_after_shot, turns_to_cool

SURVIVOR_POINTS = 60.0
BULLET_KILL_BONUS = 0.2
POWERS = (0.0, 0.1, 0.15, 0.22, 0.33, 0.49, 0.7, 0.99, 1.25, 1.49, 1.75, 1.99, 2.25, 2.49, 2.99)
"""Just under each half, a gun is cool one turn sooner."""
SURE_HIT_RATE = 0.9
UNSHADED_DANGER = 1.25
"""How much more often we are hit with no bullets of our own in the air."""
RATE_DOUBT = 0.1
"""The relative error of either hit rate."""
IDLE_DRAIN = 0.002
"""Stands in for the inactivity rule, so that a round without shots has an end."""


class Side(NamedTuple):
    energy: float
    skill: float  # its hit rate over `chance_width`
    round_damage: float  # dealt so far


class _Fire(NamedTuple):
    """What one side's fire does in a turn."""

    spent: float
    dealt: float
    variance: float  # of the lead in energy
    swing: float  # of that lead, by hits


@jit
def chance_width(power: float, distance: float) -> float:
    """The hit rate of a blind shot: a tank's width over the angles that it can reach."""
    return min(math.degrees(TANK_RADIUS / max(distance, TANK_RADIUS)) / escape_angle(bullet_speed(power)), 1.0)


@jit
def _fire(power: float, skill: float, distance: float, cooling_rate: float) -> _Fire:
    shots = 1 / (1 + turns_to_cool(heat_after_shot(power), cooling_rate)) if power else 0.0
    rate = min(skill * chance_width(power, distance), SURE_HIT_RATE)
    stake = bullet_damage(power) + bullet_reward(power)
    return _Fire(
        shots * (power - rate * bullet_reward(power)),
        shots * rate * bullet_damage(power),
        shots * rate * (1 - rate) * stake**2,
        shots * rate * stake,
    )


@jit
def best_power(us: Side, them: Side, their_power: float, distance: float, cooling_rate: float, share: float) -> float:
    """The power, perhaps 0, that adds most to our `share` of the game's score so far."""
    best, most = 0.0, -math.inf
    for power in POWERS:
        ours = _fire(power, us.skill, distance, cooling_rate)
        theirs = _fire(their_power, them.skill * (1.0 if power else UNSHADED_DANGER), distance, cooling_rate)
        our_drain, their_drain = IDLE_DRAIN + ours.spent + theirs.dealt, IDLE_DRAIN + theirs.spent + ours.dealt
        turns = 1 / max(our_drain / max(us.energy, 0.01), their_drain / max(them.energy, 0.01), 1e-5)
        lead = us.energy - them.energy + turns * (their_drain - our_drain)
        variance = turns * (ours.variance + theirs.variance) + (RATE_DOUBT * turns) ** 2 * (
            ours.swing**2 + theirs.swing**2
        )
        winning = (1 + math.erf(lead / math.sqrt(2 * variance + 1e-6))) / 2
        dealt, taken = turns * ours.dealt, turns * theirs.dealt
        our_score = dealt + winning * (SURVIVOR_POINTS + BULLET_KILL_BONUS * (us.round_damage + dealt))
        their_score = taken + (1 - winning) * (SURVIVOR_POINTS + BULLET_KILL_BONUS * (them.round_damage + taken))
        worth = (1 - share) * our_score - share * their_score
        if worth > most:
            best, most = power, worth
    return best
