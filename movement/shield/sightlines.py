"""The exact line along which an enemy's gun fires at a tank that stands still."""

import numpy as np

from ...royale.geometry import bearing, escape_angle, relative_angle
from ...world.enemy_waves import EnemyWaves
from ...world.records import Floats

LEAST_DOUBT_PIXELS, NOISY_PIXELS, WRONG_PIXELS = 0.03, 0.08, 1.0
ERROR_MEMORY = 0.8


class Sightlines:
    """There are three rules: straight at us from where the gun aimed, where it fired, and where it expected to."""

    def __init__(self, waves: EnemyWaves) -> None:
        self.stray = 0.0
        """The guess factor of the last bullet that fitted no rule. A gun with bins strays by the same bin again."""
        self._waves = waves
        self._errors = np.array([0.1, 0.11, 0.12])
        """Each rule's recent error, in pixels."""
        self._biases = np.zeros(3)
        """In degrees: some guns add a hair to every aim."""

    @property
    def rule(self) -> int:
        return int(self._errors.argmin())

    @property
    def doubt(self) -> float:
        """How many pixels a bullet may be from its line."""
        return float(LEAST_DOUBT_PIXELS + 3 * self._errors.min())

    def line(self, slot: int, strayed: bool) -> float:
        factor = self.stray if strayed else 0.0
        return float(self._lines(slot)[self.rule] + factor * escape_angle(self._waves.shots[slot]["bullet_speed"]))

    def is_noisy(self, rule: int) -> bool:
        return bool(self._errors[rule] > NOISY_PIXELS)

    def distrust(self, rule: int) -> None:
        self._errors[rule] += (1 - ERROR_MEMORY) * WRONG_PIXELS

    def learn(self, slot: int, direction: float) -> bool:
        """From a bullet that has shown its direction. Returns whether it fitted a rule."""
        wave = self._waves.shots[slot]
        misses = np.array([relative_angle(direction - line) for line in self._lines(slot)])
        errors = np.radians(abs(misses)) * wave["distance"]
        if errors.min() >= WRONG_PIXELS:
            self.stray = misses[self.rule] / escape_angle(wave["bullet_speed"])
            return False
        self._errors += (1 - ERROR_MEMORY) * (np.minimum(errors, WRONG_PIXELS) - self._errors)
        self._biases[errors.argmin()] += misses[errors.argmin()]
        return True

    def _lines(self, slot: int) -> Floats:
        wave, scene = self._waves.shots[slot], self._waves.scene.at_launch[slot]
        us = scene["target_x"], scene["target_y"]
        aims = bearing(*self._waves.aimed_from[slot], *us), bearing(wave["x"], wave["y"], *us), wave["bearing"]
        return self._biases + aims
