"""A plain true surfer: it dodges the nearest wave, by one histogram of where it has been hit."""

import math
from typing import NamedTuple

import numpy as np

from ..bot.steering import clear_of_walls, head_for, smooth_walls
from ..royale.events import BulletHitBotEvent, BulletState, ScannedBotEvent
from ..royale.geometry import bearing, escape_angle, length, relative_angle
from ..royale.jit import jit
from ..royale.messages import BotState, GameStartedEventForBot, TickEventForBot
from ..royale.rules import (
    MAX_POWER,
    MIN_POWER,
    bullet_reward,
    bullet_speed,
    limit,
    max_body_turn,
    next_position,
    next_speed,
)
from .partner import Partner

BINS = 47
MEMORY = 0.9
"""What each new hit leaves of the earlier ones."""
STICK = 140.0
WANTED_DISTANCE = 450.0
MAX_ATTACK_DEGREES = 25.0
POWER_TOLERANCE = 1e-6

Tank = tuple[float, float, float, float]
"""x, y, direction and speed."""
Arena = tuple[float, float]


class Wave(NamedTuple):
    x: float
    y: float
    speed: float
    turn: int  # in which its radius was 0
    bearing: float  # of the surfer, when the shot was aimed
    spin: float  # the way that it was going round


class Surfer(Partner):
    """Surfs waves, and fires a guess-factor gun."""

    name = "surfer"
    gun = "guess-factor"

    def start_game(self, start: GameStartedEventForBot) -> None:
        super().start_game(start)
        self._my_id = start.my_id
        self._danger = np.zeros(BINS)
        _add_hit(self._danger, BINS // 2)
        self._spin = 1.0

    def drive(self, tick: TickEventForBot) -> tuple[float, float]:
        me, target = tick.bot_state, self.tracker.target
        if self.tracker.new_round:
            self._waves: list[Wave] = []
            self._seen: ScannedBotEvent | None = None
            self._past = [me, me]
        if target and target.turn_number == tick.turn_number:
            self._detect_shot(target)
        self._note_hits(tick)
        self._past = [self._past[1], me]

        def turns_left(wave: Wave) -> float:
            return length(me.x - wave.x, me.y - wave.y) / wave.speed - (tick.turn_number - wave.turn)

        self._waves = [wave for wave in self._waves if turns_left(wave) > -2]
        tank = me.x, me.y, me.direction, me.speed
        centre = (target.x, target.y) if target else self.centre
        if coming := [wave for wave in self._waves if turns_left(wave) > 1]:
            wave = min(coming, key=turns_left)
            centre = wave.x, wave.y
            self._spin = _safer_spin(tank, tuple(wave), tick.turn_number, self._danger, self._spin, self.arena)
        return _circle(tank, centre, self._spin, self.arena)

    def _detect_shot(self, scan: ScannedBotEvent) -> None:
        last, self._seen = self._seen, scan
        if last and (last.scanned_bot_id, last.turn_number) == (scan.scanned_bot_id, scan.turn_number - 1):
            drop = self._expected_energy - scan.energy
            if MIN_POWER - POWER_TOLERANCE <= drop <= MAX_POWER + POWER_TOLERANCE:
                self._waves.append(_wave_from(last, bullet_speed(drop), self._past[0]))
        self._expected_energy: float = scan.energy

    def _note_hits(self, tick: TickEventForBot) -> None:
        for event in tick.events:
            if type(event) is BulletHitBotEvent and self._seen:
                if event.victim_id == self._seen.scanned_bot_id:
                    self._expected_energy -= event.damage
                elif event.victim_id == self._my_id and event.bullet.owner_id == self._seen.scanned_bot_id:
                    self._expected_energy += bullet_reward(event.bullet.power)
                    self._learn(event.bullet, tick.turn_number)

    def _learn(self, bullet: BulletState, turn: int) -> None:
        for wave in self._waves:
            if abs(length(bullet.x - wave.x, bullet.y - wave.y) - (turn - wave.turn) * wave.speed) < 2 * wave.speed:
                _add_hit(self._danger, _bin(tuple(wave), bullet.direction))
                self._waves.remove(wave)
                return


def _wave_from(shooter: ScannedBotEvent, speed: float, me: BotState) -> Wave:
    line_of_sight = bearing(shooter.x, shooter.y, me.x, me.y)
    lateral_speed = me.speed * math.sin(math.radians(me.direction - line_of_sight))
    return Wave(shooter.x, shooter.y, speed, shooter.turn_number, line_of_sight, math.copysign(1.0, lateral_speed))


@jit
def _bin(wave: tuple, angle: float) -> int:
    _, _, speed, _, line_of_sight, spin = wave
    guess_factor = limit(spin * relative_angle(angle - line_of_sight) / escape_angle(speed), 1.0)
    return round((guess_factor + 1) / 2 * (BINS - 1))


@jit
def _add_hit(danger: np.ndarray, hit_bin: int) -> None:
    for index in range(BINS):
        danger[index] = MEMORY * danger[index] + 1 / (1 + (index - hit_bin) ** 2)


@jit
def _circle(tank: Tank, centre: tuple[float, float], spin: float, arena: Arena) -> tuple[float, float]:
    x, y, direction, speed = tank
    inwards = limit(90 * (length(x - centre[0], y - centre[1]) / WANTED_DISTANCE - 1), MAX_ATTACK_DEGREES)
    wish = math.radians(bearing(centre[0], centre[1], x, y) + spin * (90 + inwards))
    step_x, step_y = smooth_walls(x, y, (math.cos(wish), math.sin(wish)), spin, STICK, arena)
    target_speed, turn = head_for(direction, bearing(0.0, 0.0, step_x, step_y))
    return clear_of_walls(x, y, direction, speed, target_speed, arena), turn


@jit
def _danger_of(tank: Tank, wave: tuple, turn: int, danger: np.ndarray, spin: float, arena: Arena) -> float:
    x, y, direction, speed = tank
    wave_x, wave_y, wave_speed, wave_turn, _, _ = wave
    while (turn + 1 - wave_turn) * wave_speed < length(x - wave_x, y - wave_y):
        target_speed, turn_rate = _circle((x, y, direction, speed), (wave_x, wave_y), spin, arena)
        x, y = next_position(x, y, direction, speed, target_speed, arena[0], arena[1])
        speed = next_speed(speed, target_speed)
        direction += limit(turn_rate, max_body_turn(speed))
        turn += 1
    return danger[_bin(wave, bearing(wave_x, wave_y, x, y))]


@jit
def _safer_spin(tank: Tank, wave: tuple, turn: int, danger: np.ndarray, spin: float, arena: Arena) -> float:
    onwards = _danger_of(tank, wave, turn, danger, spin, arena)
    return -spin if _danger_of(tank, wave, turn, danger, -spin, arena) < onwards else spin
