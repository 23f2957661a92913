"""A model of the rest of a duel's round, if both tanks go on firing as they do now."""

import math
from typing import Any, NamedTuple

from ..royale.geometry import escape_angle
from ..royale.jit import jit
from ..royale.rules import (
    BULLET_KILL_BONUS,
    LAST_SURVIVOR_POINTS,
    SURVIVAL_POINTS,
    TANK_RADIUS,
    bullet_damage,
    bullet_reward,
    bullet_speed,
)
from ..world.shots import shot_period, stake

SURVIVOR_POINTS = SURVIVAL_POINTS + LAST_SURVIVOR_POINTS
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


class Duel(NamedTuple):
    their_power: float  # 0 if the enemy holds its fire
    distance: float
    cooling_rate: float
    share: float  # ours of the game's score so far, from 0 to 1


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
def _fire(power: float, skill: float, duel: Duel) -> _Fire:
    shots = 1 / shot_period(power, duel.cooling_rate) if power else 0.0
    rate = min(skill * chance_width(power, duel.distance), SURE_HIT_RATE)
    return _Fire(
        shots * (power - rate * bullet_reward(power)),
        shots * rate * bullet_damage(power),
        shots * rate * (1 - rate) * stake(power) ** 2,
        shots * rate * stake(power),
    )


@jit
def _worth(us: Side, them: Side, power: float, duel: Duel) -> float:
    """What the rest of the round adds to our share of the score, if we fire at `power` throughout."""
    ours = _fire(power, us.skill, duel)
    theirs = _fire(duel.their_power, them.skill * (1.0 if power else UNSHADED_DANGER), duel)
    our_drain, their_drain = IDLE_DRAIN + ours.spent + theirs.dealt, IDLE_DRAIN + theirs.spent + ours.dealt
    turns = 1 / max(our_drain / max(us.energy, 0.01), their_drain / max(them.energy, 0.01), 1e-5)
    lead = us.energy - them.energy + turns * (their_drain - our_drain)
    variance = turns * (ours.variance + theirs.variance) + (RATE_DOUBT * turns) ** 2 * (ours.swing**2 + theirs.swing**2)
    winning = (1 + math.erf(lead / math.sqrt(2 * variance + 1e-6))) / 2
    dealt, taken = us.round_damage + turns * ours.dealt, them.round_damage + turns * theirs.dealt
    our_score = dealt + winning * (SURVIVOR_POINTS + BULLET_KILL_BONUS * dealt)
    their_score = taken + (1 - winning) * (SURVIVOR_POINTS + BULLET_KILL_BONUS * taken)
    return (1 - duel.share) * our_score - duel.share * their_score


@jit
def _after_hit(shooter: Side, victim: Side, power: float) -> tuple[Side, Side]:
    damage = min(bullet_damage(power), max(victim.energy, 0.0))
    return (
        Side(shooter.energy + bullet_reward(power), shooter.skill, shooter.round_damage + damage),
        Side(victim.energy - damage, victim.skill, victim.round_damage),
    )


@jit
def best_shot(ours: Any, theirs: Any, circumstances: Any) -> tuple[float, float]:
    """The best power, perhaps 0, and how many of the enemy's hits on us one of its hits is worth.

    It takes two `Side`s and a `Duel` as plain tuples, which Python hands to a kernel several times as fast.
    """
    us, them, duel = Side(*ours), Side(*theirs), Duel(*circumstances)
    best, most = 0.0, -math.inf
    for power in POWERS:
        worth = _worth(us, them, power, duel)
        if worth > most:
            best, most = power, worth
    gainer, loser = _after_hit(us, them, best)
    gain = _worth(gainer, loser, best, duel) - most
    gainer, loser = _after_hit(them, us, duel.their_power)
    harm = most - _worth(loser, gainer, best, duel)
    return best, max(gain, 1e-3) / max(harm, 1e-3)
