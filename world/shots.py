"""Infers an enemy's shots from the energy that nothing else accounts for.

That is exact in a duel with a locked radar, but for a shot in the very turn that its tank meets a wall. In melee a
shot falls somewhere between two scans, and a hit that we did not see can hide it.
"""

from typing import NamedTuple

import numpy as np

from ..royale.jit import jit
from ..royale.messages import GameSetup
from ..royale.rules import (
    MAX_POWER,
    MAX_SPEED,
    MIN_POWER,
    START_GUN_HEAT,
    TANK_RADIUS,
    bullet_damage,
    bullet_reward,
    cooled,
    heat_after_shot,
    next_speed,
    turns_to_cool,
    wall_damage,
)
from .records import Row, Rows, record_type
from .wave_manager import Five

ROUNDING = 1e-6
LONGEST_DELAY = 10
FIRST_GUESS_AT_POWER = 1.9
LONGEST_GAP = 16
"""Turns between two scans, beyond which a change in energy says nothing of use."""
HIDDEN_SHOT_CHANCE = 0.6

ACCOUNT = record_type(
    [
        *[(name, "f8") for name in ("width", "height", "cooling_rate")],
        ("turn", "i8"),
        ("gun_heat", "f8"),  # in melee, the least that it can be
        ("cool_turns", "i8"),  # for which it has held a shot that it could have fired
        ("delays", "f8", (LONGEST_DELAY + 1,)),  # how many shots it held for each number of turns, over a prior
        ("shots", "i8"),
        ("power", "f8"),  # of its last shot
        ("seen_turn", "i8"),  # its last scan in this round, or 0
        *[(f"seen_{name}", "f8") for name in ("x", "y", "speed", "energy")],
        ("change", "f8"),  # in its energy since then, from causes that we know
    ]
)


class Shot(NamedTuple):
    power: float  # 0 for none
    earliest: int  # the first turn in which it may have left
    certainty: float


def new_account(setup: GameSetup) -> Rows:
    accounts = np.zeros(1, ACCOUNT)
    accounts[["width", "height", "cooling_rate"]] = setup.arena_width, setup.arena_height, setup.gun_cooling_rate
    accounts["power"], accounts["delays"] = FIRST_GUESS_AT_POWER, [0.4**delay for delay in range(LONGEST_DELAY + 1)]
    return accounts


@jit
def shot_period(power: float, cooling_rate: float) -> int:
    """Turns from one shot to the next, for a gun that fires as soon as it is cool."""
    return 1 + turns_to_cool(heat_after_shot(power), cooling_rate)


@jit
def detect_shot(account: Row, turn: int, enemy: Five, seen: bool, changes: tuple[float, float], melee: bool) -> Shot:
    """`changes` are this turn's in its energy, before and after the scan. `account.turn` is 0 in a new round."""
    if account.turn == 0:
        account.gun_heat, account.seen_turn = START_GUN_HEAT, 0
    for _ in range(turn - account.turn - 1):
        account.gun_heat = cooled(account.gun_heat, account.cooling_rate)
    account.change += changes[0]
    x, y, _, speed, energy = enemy
    shot = Shot(0.0, turn, 1.0)
    if seen and account.seen_turn and turn - account.seen_turn <= (LONGEST_GAP if melee else 1):
        loss = account.seen_energy + account.change - energy
        power = _power_in(account, loss, x, y, speed)
        shot = _in_melee(account, turn, loss, power) if melee else Shot(power, turn, 1.0)
    if shot.power and shot.certainty == 1:
        account.shots += 1
        account.delays[min(account.cool_turns, LONGEST_DELAY)] += not melee
        account.power, account.gun_heat, account.cool_turns = shot.power, heat_after_shot(shot.power), 0
        for _ in range(turn - shot.earliest):
            account.gun_heat = cooled(account.gun_heat, account.cooling_rate)
    else:
        account.cool_turns = account.cool_turns + 1 if account.gun_heat == 0 else 0
        account.gun_heat = cooled(account.gun_heat, account.cooling_rate)
    if seen:
        account.seen_turn, account.seen_x, account.seen_y, account.seen_speed = turn, x, y, speed
        account.seen_energy, account.change = energy, 0.0
    account.turn = turn
    account.change += changes[1]
    return shot


@jit
def _power_in(account: Row, loss: float, x: float, y: float, speed: float) -> float:
    if loss < MIN_POWER - ROUNDING:
        return 0.0
    at_wall = min(min(x, account.width - x), min(y, account.height - y)) < TANK_RADIUS + ROUNDING
    if speed == 0 and account.seen_speed != 0 and at_wall:
        if account.gun_heat > 0:
            return 0.0
        # Its speed at the wall is not shown: it was speeding up, holding its speed or braking.
        before, crash_alone = abs(account.seen_speed), False
        for wanted in (MAX_SPEED, before, ROUNDING):
            crash = wall_damage(next_speed(before, wanted))
            if account.shots and abs(loss - crash - account.power) < ROUNDING:
                return account.power
            crash_alone |= abs(loss - crash) < ROUNDING
        loss -= wall_damage(next_speed(before, MAX_SPEED))
        if crash_alone or loss < MIN_POWER - ROUNDING:
            return 0.0
    return min(max(loss, MIN_POWER), MAX_POWER)


@jit
def _in_melee(account: Row, turn: int, loss: float, power: float) -> Shot:
    earliest = max(account.seen_turn + 1, turn - account.cool_turns)
    if account.gun_heat > 0:
        return Shot(0.0, turn, 1.0)
    if loss > MAX_POWER + ROUNDING or loss < -ROUNDING:  # it was hit, or hit somebody
        return Shot(account.power, earliest, HIDDEN_SHOT_CHANCE)
    return Shot(power, earliest, 1.0)


@jit
def stake(power: float) -> float:
    """How far a hit moves the difference in energy."""
    return bullet_damage(power) + bullet_reward(power)
