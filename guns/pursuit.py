"""One shooter's view of one target, and the waves between them. The bot's movement has one too, reversed."""

import math
from typing import Protocol

import numpy as np

from ..royale.jit import jit
from ..royale.messages import GameSetup
from ..royale.rules import DISABLED_BELOW_ENERGY, MAX_POWER, bullet_speed, turns_to_cool
from .scene import Rows, Scene, look_from
from .waves import FLIGHT, WAVE, add_bullet, drop_all, end_bullet, fix_origin, follow, launch

Five = tuple[float, float, float, float, float]
_UNSEEN = (math.nan,) * 5


class Sighting(Protocol):
    """A scan, or a tank's state."""

    x: float
    y: float
    direction: float
    speed: float
    energy: float


class Pursuit:
    def __init__(self, setup: GameSetup, bins: int) -> None:
        width, height = float(setup.arena_width), float(setup.arena_height)
        self.slots = math.ceil(math.hypot(width, height) / bullet_speed(MAX_POWER)) + 4
        self.scene = Scene(width, height, self.slots)
        self.waves: Rows = np.zeros((self.slots, bins + 1), WAVE)
        """By slot and power bin; the last column holds real bullets."""
        self.flight: Rows = np.zeros(1, FLIGHT)
        self.passing: Rows = np.zeros((2, self.slots * bins), WAVE)
        """The virtual waves, and the real ones, that passed in the last `observe`."""
        self._cooling_rate = setup.gun_cooling_rate

    def observe(
        self, round_number: int, turn: int, shooter: Sighting, gun_heat: float, target: Sighting | None
    ) -> tuple[int, int]:
        """Resolve waves. Returns how many are in each row of `passing`."""
        seen = (target.x, target.y, target.direction, target.speed, target.energy) if target else _UNSEEN
        own = (shooter.x, shooter.y, shooter.energy, gun_heat, self._cooling_rate)
        scene = self.scene
        return _observe(
            self.flight, self.waves, self.passing, scene.state, scene.track, (round_number, turn), own, seen
        )

    def launch(self, powers: np.ndarray, next_x: float, next_y: float) -> None:
        """Finish the scene from the shooter's next position, and start a wave for each power."""
        _launch(self.flight, self.waves, self.scene.state, self.scene.at_launch, powers, next_x, next_y)

    def add_bullet(self, turn: int, bullet_id: int, power: float, direction: float) -> int:
        """Before `observe`: a real bullet left in this turn. Returns its slot, or -1 if no wave was aimed for it."""
        self.scene.record["shot_power"], self.scene.record["since_shot"] = power, -1
        return add_bullet(self.flight, self.waves, turn, bullet_id, power, direction)

    def end_bullet(self, bullet_id: int, fate: int) -> None:
        end_bullet(self.flight, self.waves, bullet_id, fate)


@jit
def _observe(
    flights: Rows, waves: Rows, passing: Rows, state: Rows, track: Rows, when: tuple[int, int], own: Five, seen: Five
) -> tuple[int, int]:
    flight, scene = flights[0], state[0]
    round_number, turn = when
    if round_number != scene.round or turn <= scene.turn:
        drop_all(flight, waves)
        scene.run, scene.since_shot, scene.turn = 0, 0, turn
    scene.since_shot += turn - scene.turn
    scene.round, scene.turn = round_number, turn
    shooter_x, shooter_y, scene.shooter_energy, gun_heat, cooling_rate = own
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
def _launch(flights: Rows, waves: Rows, state: Rows, at_launch: Rows, powers: np.ndarray, x: float, y: float) -> None:
    scene = state[0]
    look_from(scene, x, y)
    launch(flights[0], waves, scene, powers)
    at_launch[scene.slot] = scene
