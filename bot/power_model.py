"""What each state of a duel's round is worth if every later shot has the best power, by dynamic programming.

A state is the two tanks' energy. Their sum only falls, so the table is filled from small sums up. A row is one sum,
and its columns are our lead, from all the energy being the enemy's to all being ours. Columns are closest where
the two are level, since a small lead decides a round in which both hold their fire.
"""

import math

import numpy as np

from ..royale.geometry import escape_angle
from ..royale.jit import jit
from ..royale.rules import (
    BULLET_KILL_BONUS,
    INACTIVITY_DAMAGE,
    TANK_RADIUS,
    bullet_damage,
    bullet_reward,
    bullet_speed,
)
from ..world.records import Point, Row, Rows
from ..world.shots import shot_period, stake

USUAL_KILL_BONUS = 10.0
POWERS = (0.0, 0.1, 0.25, 0.49, 0.99, 1.49, 1.99, 2.49, 2.99)
"""Just under each half, a gun is cool one turn sooner."""
SURE_HIT_RATE = 0.9
LEAST_DRAIN = 1e-4
SLOWEST_FIRE = 1 / 20
"""A wave is in range of only so many of our shots, however seldom the enemy fires."""
PASSIVE_COVER, ACTIVE_COVER, MOST_COVER = 0.12, 0.36, 0.55
"""The share of an enemy shot's chance that one of ours shades: if aimed to hit, if aimed to shade, and all at most."""
SUMS, LEADS, GROWTH, FINEST_ENERGY = 58, 65, 1 + 1 / 16, 8.0
"""The sum of row n is FINEST_ENERGY * (GROWTH ** n - 1), so rows are closest where a round is nearly over."""
LEVELS = 7
"""The enemy's choice of power is learnt for so many levels of our lead and of its energy."""
LEADING, OTHER_SIDE_WEIGHT = 3, 0.03
"""The first level at which we lead, and how little the enemy's ways when ahead say of its ways when behind."""

DUEL = np.dtype(
    [
        *[(name, "f8") for name in ("our_skill", "their_skill")],  # hit rates over `chance_width`
        ("distance", "f8"),  # the usual one
        ("cooling_rate", "f8"),
        ("share", "f8"),  # ours of the game's score, from 0 to 1
        ("patience", "f8"),  # turns without a hit, after which the server drains both tanks
        ("survivor_points", "f8"),
        ("habits", "f8", (LEVELS, LEVELS, 3)),  # turns, the enemy's shots and their power, by those levels
        ("worth", "f8", (SUMS, LEADS)),
    ],
    align=True,
)
Fire = tuple[float, float, float]
"""Shots a turn, their power, and the share that hit."""


@jit
def chance_width(power: float, distance: float) -> float:
    """The hit rate of a blind shot: a tank's width over the angles that it can reach."""
    return min(math.degrees(TANK_RADIUS / max(distance, TANK_RADIUS)) / escape_angle(bullet_speed(power)), 1.0)


@jit
def _level(energy: float) -> int:
    return min(int(math.sqrt(max(energy, 0.0)) * 0.7), LEVELS - 1)


@jit
def _lead_level(lead: float) -> int:
    return (lead > -20) + (lead > -6) + (lead > 0) + (lead > 6) + (lead > 20) + (lead > 45)


@jit
def note_turn(duels: Rows, ours: float, theirs: float, power: float) -> None:
    """`power` is that of the enemy's shot in this turn, or 0."""
    habit = duels[0].habits[_lead_level(ours - theirs), _level(theirs)]
    for place, amount in enumerate((1.0, 1.0 if power else 0.0, power)):
        habit[place] += amount


@jit
def _their_fire(duel: Row, lead_level: int, their_level: int, distance: float) -> Fire:
    """What it has done in such a state, and a little of what it has done in others."""
    turns, shots, power = 0.05, 0.05 / 14, 0.1 / 14
    for lead in range(LEVELS):
        for level in range(LEVELS):
            habit = duel.habits[lead, level]
            weight = 1 / ((1 + 3 * (lead - lead_level) ** 2) * (1 + 3 * (level - their_level) ** 2))
            weight *= 1.0 if (lead < LEADING) == (lead_level < LEADING) else OTHER_SIDE_WEIGHT
            turns, shots, power = turns + weight * habit[0], shots + weight * habit[1], power + weight * habit[2]
    power /= shots
    return shots / turns, power, min(duel.their_skill * chance_width(power, distance), SURE_HIT_RATE)


@jit
def _our_fire(duel: Row, power: float, skill: float, distance: float) -> Fire:
    shots = 1 / shot_period(power, duel.cooling_rate) if power else 0.0
    return shots, power, min(skill * chance_width(power, distance), SURE_HIT_RATE)


@jit
def aiming_share(power: float, their_power: float) -> float:
    """How far a shot is aimed to hit rather than to shade, which goes by what each side's hit is worth."""
    return power / (power + their_power / 4)


@jit
def unshaded(power: float, their_power: float, shots_for_each: float) -> float:
    """The share of an enemy shot's chance that is left by so many of ours."""
    cover = ACTIVE_COVER + (PASSIVE_COVER - ACTIVE_COVER) * aiming_share(power, their_power)
    return 1 - min(cover * shots_for_each, MOST_COVER)


@jit
def _in_row(duel: Row, row: int, total: float, lead: float) -> float:
    place = (math.copysign(math.sqrt(abs(lead) / max(total, 1e-9)), lead) + 1) * (LEADS - 1) / 2
    place = max(0.0, min(LEADS - 1.000001, place))
    column = int(place)
    return duel.worth[row, column] + (duel.worth[row, column + 1] - duel.worth[row, column]) * (place - column)


@jit
def _worth(duel: Row, total: float, lead: float) -> float:
    place = min(math.log(1 + max(total, 0.0) / FINEST_ENERGY) / math.log(GROWTH), SUMS - 1.000001)
    below = _in_row(duel, int(place), total, lead)
    return below + (_in_row(duel, int(place) + 1, total, lead) - below) * (place - int(place))


@jit
def _points(duel: Row, dealt: float, taken: float) -> float:
    """A point of ours adds to our share as the enemy's share, and a point of its takes away as ours."""
    return (1 - duel.share) * (1 + BULLET_KILL_BONUS * duel.share) * dealt - duel.share * taken


@jit
def _exchange(duel: Row, row: int, sums: Point, lead: float, ours: Fire, theirs: Fire) -> Point:
    """The worth of firing so until the sum falls from the first of `sums` to the second, `row`'s; and those turns."""
    their_rate = theirs[2] * unshaded(ours[1], theirs[1], ours[0] / max(theirs[0], SLOWEST_FIRE))
    our_hits, their_hits = ours[0] * ours[2], theirs[0] * their_rate
    dealt, taken = our_hits * bullet_damage(ours[1]), their_hits * bullet_damage(theirs[1])
    idle = LEAST_DRAIN + INACTIVITY_DAMAGE / (1 + duel.patience * (our_hits + their_hits) / 3) ** 4
    our_drain = idle + ours[0] * ours[1] - our_hits * bullet_reward(ours[1]) + taken
    their_drain = idle + theirs[0] * theirs[1] - their_hits * bullet_reward(theirs[1]) + dealt
    turns = (sums[0] - sums[1]) / (our_drain + their_drain)
    lasting = min(turns, (sums[0] + lead) / 2 / max(our_drain, 1e-9), (sums[0] - lead) / 2 / max(their_drain, 1e-9))
    lead += turns * (theirs[0] * theirs[1] - ours[0] * ours[1])
    # Each side's hits are one jump or none, with the mean and the variance of the real count.
    our_hits, their_hits = our_hits * turns, their_hits * turns
    our_scale, their_scale = our_hits + 1 - ours[2], their_hits + 1 - their_rate
    worth = lasting * _points(duel, dealt, taken)
    for we_hit in range(2):
        for they_hit in range(2):
            chance = (our_hits if we_hit else our_scale - our_hits) * (
                their_hits if they_hit else their_scale - their_hits
            )
            jump = we_hit * our_scale * stake(ours[1]) - they_hit * their_scale * stake(theirs[1])
            worth += chance / (our_scale * their_scale) * _in_row(duel, row, sums[1], lead + jump)
    return worth, turns


@jit
def _step(duel: Row, row: int, sums: Point, lead: float, ours: Fire, theirs: Fire) -> Point:
    """If we hold our fire, an enemy that leads may do so too, and let the server drain both tanks."""
    usual = _exchange(duel, row, sums, lead, ours, theirs)
    if lead < 0 and not ours[0]:
        waiting = _exchange(duel, row, sums, lead, ours, (0.0, theirs[1], theirs[2]))
        return waiting if waiting[0] < usual[0] else usual
    return usual


@jit
def solve(duels: Rows, energy: float) -> None:
    """Fill the table for sums up to `energy`."""
    duel, ours, theirs = duels[0], np.empty((len(POWERS), 3)), np.empty((LEVELS, LEVELS, 3))
    for index, power in enumerate(POWERS):
        ours[index, 0], ours[index, 1], ours[index, 2] = _our_fire(duel, power, duel.our_skill, duel.distance)
    for lead_level in range(LEVELS):
        for their_level in range(LEVELS):
            out = theirs[lead_level, their_level]
            out[0], out[1], out[2] = _their_fire(duel, lead_level, their_level, duel.distance)
    won, lost = (1 - duel.share) * duel.survivor_points, -duel.share * (duel.survivor_points + USUAL_KILL_BONUS)
    below = 0.0
    for row in range(SUMS):
        total = FINEST_ENERGY * (GROWTH**row - 1)
        for column in range(LEADS):
            root = 2 * column / (LEADS - 1) - 1
            lead = total * root * abs(root)
            best = lost + (won - lost) * column / (LEADS - 1)
            if row and 0 < column < LEADS - 1:
                habit, best = theirs[_lead_level(lead), _level((total - lead) / 2)], -np.inf
                for option in ours:
                    fire = option[0], option[1], option[2]
                    if fire[1] < (total + lead) / 2:
                        against = habit[0], habit[1], habit[2]
                        best = max(best, _step(duel, row - 1, (total, below), lead, fire, against)[0])
            duel.worth[row, column] = best
        if below > energy:
            return
        below = total


@jit
def best_shot(duels: Rows, ours: float, theirs: float, distance: float, luck: float) -> tuple[float, float]:
    """The best power, perhaps 0, and how many of the enemy's hits on us a hit with it is worth.

    `luck` is this shot's chance over the usual one.
    """
    duel, total, lead = duels[0], ours + theirs, ours - theirs
    row = max(min(int(math.log(1 + total / FINEST_ENERGY) / math.log(GROWTH) - 0.5), SUMS - 1), 0)
    sums = total, FINEST_ENERGY * (GROWTH**row - 1)
    against, usual = _their_fire(duel, _lead_level(lead), _level(theirs), distance), -np.inf
    for power in POWERS:
        if power < ours:
            fire = _our_fire(duel, power, duel.our_skill, distance)
            usual = max(usual, _step(duel, row, sums, lead, fire, against)[0])
    best, most = 0.0, -np.inf
    for power in POWERS:
        if power < ours:
            fire = _our_fire(duel, power, duel.our_skill * luck, distance)
            worth, turns = _step(duel, row, sums, lead, fire, against)
            if (worth - usual) / turns > most:
                best, most = power, (worth - usual) / turns
    now, damage, their_damage = _worth(duel, total, lead), bullet_damage(best), bullet_damage(against[1])
    gain = _worth(duel, total, lead + stake(best)) - now + _points(duel, min(damage, theirs), 0.0)
    harm = now - _worth(duel, total, lead - stake(against[1])) - _points(duel, 0.0, min(their_damage, ours))
    return best, max(gain, 1e-3) / max(harm, 1e-3)
