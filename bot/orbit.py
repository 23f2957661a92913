"""Circling the target and reversing at random: cheap movement for gun experiments."""

import math

import numpy as np
from pydantic import Field

from ..config.settings import Settings
from ..royale.geometry import bearing, length
from ..royale.jit import jit
from ..royale.messages import GameSetup, TickEventForBot
from ..royale.rules import limit
from .steering import clear_of_walls, head_for, smooth_walls
from .tracker import Tracker

STICK = 130.0
MAX_ATTACK_DEGREES = 40.0
CORNERED_COSINE = 0.6


class OrbitSettings(Settings):
    distance: float = Field(400.0, gt=0)
    shortest_leg: int = Field(8, ge=1, description="turns between reversals")
    longest_leg: int = Field(45, ge=1)


class Orbit:
    def __init__(self, settings: OrbitSettings, setup: GameSetup, rng: np.random.Generator) -> None:
        self._settings = settings
        self._arena = float(setup.arena_width), float(setup.arena_height)
        self._rng = rng
        self._spin = 1.0
        self._turns_left = 0

    def drive(self, tick: TickEventForBot, tracker: Tracker) -> tuple[float, float]:
        """This turn's target speed and turn rate."""
        me, target, settings = tick.bot_state, tracker.target, self._settings
        self._turns_left -= 1
        if self._turns_left <= 0:
            self._spin = -self._spin
            self._turns_left = round(
                settings.shortest_leg + self._rng.random() * (settings.longest_leg - settings.shortest_leg)
            )
        centre = (target.x, target.y) if target else (self._arena[0] / 2, self._arena[1] / 2)
        speed, turn, self._spin = _orbit(
            (me.x, me.y, me.direction, me.speed), centre, settings.distance, self._spin, self._arena
        )
        return speed, turn


@jit
def _orbit(
    me: tuple[float, float, float, float],
    centre: tuple[float, float],
    wanted_distance: float,
    spin: float,
    arena: tuple[float, float],
) -> tuple[float, float, float]:
    x, y, direction, speed = me
    distance = max(length(x - centre[0], y - centre[1]), 1.0)
    inwards = limit(90 * (distance - wanted_distance) / wanted_distance, MAX_ATTACK_DEGREES)
    step_x = step_y = 0.0
    for way in (spin, -spin, spin):  # turn back from a wall that would send us at the target, unless both would
        spin = way
        wish = math.radians(bearing(centre[0], centre[1], x, y) + spin * (90 + inwards))
        step_x, step_y = smooth_walls(x, y, (math.cos(wish), math.sin(wish)), spin, STICK, arena)
        if (
            distance > wanted_distance / 2
            or step_x * (centre[0] - x) + step_y * (centre[1] - y) < CORNERED_COSINE * distance
        ):
            break
    target_speed, turn = head_for(direction, bearing(0.0, 0.0, step_x, step_y))
    return clear_of_walls(x, y, direction, speed, target_speed, arena), turn, spin
