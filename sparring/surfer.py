"""A plain true surfer: it dodges the nearest wave, by one histogram of where it has been hit."""

import math
from typing import NamedTuple

import numpy as np

from ..movement.steering import State, drive_round
from ..royale.events import BulletHitBotEvent, BulletState
from ..royale.geometry import bearing, escape_angle, length, relative_angle
from ..royale.jit import jit
from ..royale.messages import BotState, GameStartedEventForBot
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
from ..world.records import Point
from ..world.tanks import Enemy
from ..world.world import World
from .partner import Partner

BINS = 47
MEMORY = 0.9
"""What each new hit leaves of the earlier ones."""
STICK = 140.0
WANTED_DISTANCE = 450.0
MAX_ATTACK_DEGREES = 25.0
POWER_TOLERANCE = 1e-6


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
        self._danger = np.zeros(BINS)
        _add_hit(self._danger, BINS // 2)
        self._spin = 1.0

    def drive(self, world: World) -> tuple[float, float]:
        me, target = world.me, world.target
        if world.new_round:
            self._waves: list[Wave] = []
            self._seen: tuple[int, int, float, float] | None = None  # id, turn, x, y
            self._past = [me, me]
        if target and target.turn == world.turn:
            self._detect_shot(target)
        for hit in world.hits:
            self._note_hit(hit, world.turn)
        self._past = [self._past[1], me]
        nearest, soonest = None, math.inf
        for wave in self._waves.copy():
            turns_left = math.hypot(me.x - wave.x, me.y - wave.y) / wave.speed - (world.turn - wave.turn)
            if turns_left <= -2:
                self._waves.remove(wave)
            elif 1 < turns_left < soonest:
                nearest, soonest = wave, turns_left
        tank = me.x, me.y, me.direction, me.speed
        centre = (target.x, target.y) if target else world.centre
        if nearest:
            centre = nearest.x, nearest.y
            self._spin = _safer_spin(tank, tuple(nearest), world.turn, self._danger, self._spin, world.arena)
        return _circle(tank, centre, self._spin, world.arena)

    def _detect_shot(self, target: Enemy) -> None:
        last, self._seen = self._seen, (target.id, target.turn, target.x, target.y)
        if last and last[:2] == (target.id, target.turn - 1):
            drop = self._expected_energy - target.energy
            if MIN_POWER - POWER_TOLERANCE <= drop <= MAX_POWER + POWER_TOLERANCE:
                self._waves.append(_wave_from(*last[1:], bullet_speed(drop), self._past[0]))
        self._expected_energy: float = target.energy

    def _note_hit(self, hit: BulletHitBotEvent, turn: int) -> None:
        if self._seen and hit.victim_id == self._seen[0]:
            self._expected_energy -= hit.damage
        elif self._seen and hit.bullet.owner_id == self._seen[0]:
            self._expected_energy += bullet_reward(hit.bullet.power)
            self._learn(hit.bullet, turn)

    def _learn(self, bullet: BulletState, turn: int) -> None:
        for wave in self._waves:
            if abs(length(bullet.x - wave.x, bullet.y - wave.y) - (turn - wave.turn) * wave.speed) < 2 * wave.speed:
                _add_hit(self._danger, _bin(tuple(wave), bullet.direction))
                self._waves.remove(wave)
                return


def _wave_from(turn: int, x: float, y: float, speed: float, me: BotState) -> Wave:
    line_of_sight = bearing(x, y, me.x, me.y)
    lateral_speed = me.speed * math.sin(math.radians(me.direction - line_of_sight))
    return Wave(x, y, speed, turn, line_of_sight, math.copysign(1.0, lateral_speed))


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
def _circle(tank: State, centre: tuple[float, float], spin: float, arena: Point) -> tuple[float, float]:
    x, y = tank[:2]
    inwards = limit(90 * (length(x - centre[0], y - centre[1]) / WANTED_DISTANCE - 1), MAX_ATTACK_DEGREES)
    return drive_round(tank, centre, spin, inwards, STICK, arena)


@jit
def _danger_of(tank: State, wave: tuple, turn: int, danger: np.ndarray, spin: float, arena: Point) -> float:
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
def _safer_spin(tank: State, wave: tuple, turn: int, danger: np.ndarray, spin: float, arena: Point) -> float:
    onwards = _danger_of(tank, wave, turn, danger, spin, arena)
    return -spin if _danger_of(tank, wave, turn, danger, -spin, arena) < onwards else spin
