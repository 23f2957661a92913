"""Infers an opponent's shots from the energy that nothing else accounts for."""

from collections.abc import Iterable

import numpy as np

from ..royale.events import BotHitBotEvent, BulletHitBotEvent, Event, ScannedBotEvent
from ..royale.jit import jit
from ..royale.messages import GameSetup
from ..royale.rules import (
    COLLISION_DAMAGE,
    INACTIVITY_DAMAGE,
    MAX_POWER,
    MAX_SPEED,
    MIN_POWER,
    START_GUN_HEAT,
    TANK_RADIUS,
    bullet_reward,
    cooled,
    heat_after_shot,
    next_speed,
    turns_to_cool,
    wall_damage,
)

ROUNDING = 1e-6
LONGEST_DELAY = 10


@jit
def shot_period(power: float, cooling_rate: float) -> int:
    """Turns from one shot to the next, for a gun that fires as soon as it is cool."""
    return 1 + turns_to_cool(heat_after_shot(power), cooling_rate)


class ShotDetector:
    """Exact in a duel with a locked radar, but for a shot in the very turn that its tank meets a wall."""

    def __init__(self, setup: GameSetup, opponent: int) -> None:
        self.gun_heat = START_GUN_HEAT
        self.cool_turns = 0
        """For which the opponent has held a shot that it could have fired."""
        self.delays = np.array([0.4**delay for delay in range(LONGEST_DELAY + 1)])
        """How many of its shots were held for each number of turns, over a prior of little delay."""
        self._setup = setup
        self._opponent = opponent
        self._round = self._turn = self._idle_turns = 0
        self._last: ScannedBotEvent | None = None
        self._unscanned_change = self._usual_power = 0.0

    def observe(self, round_number: int, turn: int, events: Iterable[Event], scan: ScannedBotEvent | None) -> float:
        """The power of the bullet that the opponent fired in this turn, or 0."""
        if round_number != self._round:
            self._round, self._turn, self._idle_turns, self._last = round_number, 0, 0, None
            self.gun_heat = START_GUN_HEAT
        for _ in range(turn - self._turn - 1):
            self.gun_heat = cooled(self.gun_heat, self._setup.gun_cooling_rate)
            self._idle_turns += 1
        # A scan comes after the turn's collisions, but before its hits and its inactivity.
        before_scan, after_scan = self._unscanned_change, 0.0
        for event in events:
            if type(event) is BulletHitBotEvent:
                self._idle_turns = 0
                if event.victim_id == self._opponent:
                    after_scan -= event.damage
                elif event.bullet.owner_id == self._opponent:
                    after_scan += bullet_reward(event.bullet.power)
            elif type(event) is BotHitBotEvent and event.victim_id == self._opponent:
                before_scan -= COLLISION_DAMAGE
        if self._idle_turns > self._setup.max_inactivity_turns:
            after_scan -= INACTIVITY_DAMAGE
        self._idle_turns += 1

        power = 0.0
        if scan and self._last and self._turn == turn - 1:
            power = self._shot_in(self._last.energy + before_scan - scan.energy, self._last, scan)
        if power:
            self._usual_power = power
            self.delays[min(self.cool_turns, LONGEST_DELAY)] += 1
        self.cool_turns = self.cool_turns + 1 if self.gun_heat == 0 and not power else 0
        self.gun_heat = heat_after_shot(power) if power else cooled(self.gun_heat, self._setup.gun_cooling_rate)
        self._turn, self._last, self._unscanned_change = turn, scan, after_scan
        return power

    def _shot_in(self, loss: float, last: ScannedBotEvent, scan: ScannedBotEvent) -> float:
        if loss < MIN_POWER - ROUNDING:
            return 0.0
        if scan.speed == 0 and last.speed != 0 and self._at_wall(scan):
            if self.gun_heat > 0:
                return 0.0
            # Its speed at the wall is not shown: it was speeding up, holding its speed or braking.
            speed = abs(last.speed)
            crashes = [wall_damage(next_speed(speed, wanted)) for wanted in (MAX_SPEED, speed, ROUNDING)]
            if self._usual_power and any(abs(loss - crash - self._usual_power) < ROUNDING for crash in crashes):
                return self._usual_power
            if any(abs(loss - crash) < ROUNDING for crash in crashes) or loss - crashes[0] < MIN_POWER - ROUNDING:
                return 0.0
            loss -= crashes[0]
        return min(max(loss, MIN_POWER), MAX_POWER)

    def _at_wall(self, scan: ScannedBotEvent) -> bool:
        room = min(scan.x, scan.y, self._setup.arena_width - scan.x, self._setup.arena_height - scan.y)
        return room < TANK_RADIUS + ROUNDING
