"""One shooter's view of one target, and the waves between them. Each enemy has two: ours at it, and its at us."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from ..royale.events import BulletFiredEvent, BulletHitBotEvent, BulletHitBulletEvent, Event
from ..royale.jit import bind, jit
from ..royale.messages import BotState, GameSetup
from ..royale.rules import DISABLED_BELOW_ENERGY, MAX_POWER, bullet_speed, turns_to_cool
from .records import Floats, Rows
from .scene import Scene, look_from
from .waves import (
    FLIGHT,
    HIT_TARGET,
    MET_BULLET,
    WAVE,
    add_bullet,
    drop_all,
    end_bullet,
    fix_origin,
    follow,
    start_waves,
)

Five = tuple[float, float, float, float, float]
Arrays = tuple[Rows, Rows, Rows, Rows, Rows]
"""A manager's `flight`, `waves` and `passing`, and its scene's `state` and `track`."""
UNSEEN = (math.nan,) * 5


class Sighting(Protocol):
    """A scan, or a tank's state."""

    x: float
    y: float
    direction: float
    speed: float
    energy: float


def slot_count(setup: GameSetup) -> int:
    """More than the turns for which any wave flies."""
    return math.ceil(math.hypot(setup.arena_width, setup.arena_height) / bullet_speed(MAX_POWER)) + 4


class WaveManager:
    """Each tick, call `note_bullets` and `observe`; then, if the target was seen, `launch`."""

    def __init__(self, setup: GameSetup, powers: Sequence[float]) -> None:
        width, height = float(setup.arena_width), float(setup.arena_height)
        self.powers = np.array(powers, float)
        self.slots = slot_count(setup)
        self.scene = Scene(width, height, self.slots)
        self.waves: Rows = np.zeros((self.slots, len(powers) + 1), WAVE)
        """By slot and power bin; the last column holds real bullets."""
        self.flight: Rows = np.zeros(1, FLIGHT)
        self.passing: Rows = np.zeros((2, self.slots * len(powers)), WAVE)
        self._passed = functools.cache(lambda virtual, real, rows=self.passing: (rows[0, :virtual], rows[1, :real]))
        self.passed, self.passed_shots = self._passed(0, 0)
        """The virtual waves, and the real ones, that passed in the last `observe`."""
        self.arrays: Arrays = self.flight, self.waves, self.passing, self.scene.state, self.scene.track
        self.launch = bind(launch_from, self.arrays, self.scene.at_launch, self.powers)
        """Given the shooter's next x and y, it finishes the scene and starts a wave for each power."""
        self._move, self._note_shot = (
            bind(move_waves, self.arrays, setup.gun_cooling_rate),
            bind(_note_shot, self.arrays),
        )
        self._end_bullet = bind(end_bullet, self.flight, self.waves)

    def note_bullets(self, events: Iterable[Event], shooter_id: int, target_id: int) -> None:
        """Follow the shooter's real bullets. The events may be a bot's or an observer's."""
        for event in events:
            if type(event) is BulletFiredEvent:
                if (bullet := event.bullet).owner_id == shooter_id:
                    self._note_shot(event.turn_number, bullet.bullet_id, bullet.power, bullet.direction)
            elif type(event) is BulletHitBotEvent:
                if event.bullet.owner_id == shooter_id and event.victim_id == target_id:
                    self._end_bullet(event.bullet.bullet_id, HIT_TARGET)
            elif type(event) is BulletHitBulletEvent:
                for bullet in (event.bullet, event.hit_bullet):
                    if bullet.owner_id == shooter_id:
                        self._end_bullet(bullet.bullet_id, MET_BULLET)

    def observe(self, round_number: int, turn: int, shooter: BotState, target: Sighting | None) -> None:
        seen = (target.x, target.y, target.direction, target.speed, target.energy) if target else UNSEEN
        own = shooter.x, shooter.y, shooter.energy, shooter.gun_heat
        self.passed, self.passed_shots = self._passed(*self._move(round_number, turn, own, seen))


@jit
def _note_shot(arrays: Arrays, turn: int, bullet_id: int, power: float, direction: float) -> None:
    flights, waves, _, state, _ = arrays
    state[0].shot_power, state[0].since_shot = power, state[0].turn - turn  # 0 once the waves move on
    add_bullet(flights[0], waves, turn, bullet_id, power, direction)


@jit
def move_waves(
    arrays: Arrays,
    cooling_rate: float,
    round_number: int,
    turn: int,
    own: tuple[float, float, float, float],
    seen: Five,
) -> tuple[int, int]:
    """Returns how many virtual and real waves passed."""
    flights, waves, passing, state, track = arrays
    flight, scene = flights[0], state[0]
    if round_number != scene.round or turn <= scene.turn:
        drop_all(flight, waves)
        scene.run, scene.since_shot, scene.turn = 0, 0, turn
    scene.since_shot += turn - scene.turn
    scene.round, scene.turn = round_number, turn
    shooter_x, shooter_y, scene.shooter_energy, gun_heat = own
    scene.turns_to_shot = turns_to_cool(gun_heat, cooling_rate)
    fix_origin(flight, waves, turn, shooter_x, shooter_y)
    flight.passed = flight.passed_shots = 0
    x, y, direction, speed, energy = seen
    if not math.isnan(x):
        scene.target_energy = energy
        speed = 0.0 if energy < DISABLED_BELOW_ENERGY else speed  # a disabled tank shows its last speed, but stays put
        follow(flight, waves, passing, scene, track, (x, y, direction, speed))
    return flight.passed, flight.passed_shots


@jit
def launch_from(arrays: Arrays, at_launch: Rows, powers: Floats, x: float, y: float) -> None:
    flights, waves, _, state, _ = arrays
    scene = state[0]
    look_from(scene, x, y)
    start_waves(flights[0], waves, scene, powers)
    at_launch[scene.slot] = scene
