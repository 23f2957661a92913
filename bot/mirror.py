"""The answer to a tank that copies our movement through the arena's centre: we know where it will be before it does."""

import numpy as np

from ..guns.scene import Rows
from ..royale.geometry import bearing, length
from ..royale.jit import jit
from ..royale.messages import GameSetup

LAGS = 16
MEMORY_TURNS = 100
MIRRORS_WITHIN_PIXELS = 45.0
STRANGER_PIXELS = 200.0


class MirrorWatch:
    def __init__(self, setup: GameSetup) -> None:
        self._arena = float(setup.arena_width), float(setup.arena_height)
        self._reflections = np.zeros((LAGS, 2))
        self._errors = np.full(LAGS, STRANGER_PIXELS)
        self.mirrored = False

    def observe(self, turn: int, x: float, y: float, enemy_x: float, enemy_y: float) -> None:
        reflection = self._arena[0] - x, self._arena[1] - y
        self.mirrored = _compare(self._reflections, self._errors, turn, reflection, (enemy_x, enemy_y))

    def aim(self, path: Rows, bullet_speed: float) -> float:
        """At where the mirror will be if we keep to `path`, for a bullet that leaves from its next waypoint."""
        lag, (width, height) = int(self._errors.argmin()), self._arena
        x, y = path["x"], path["y"]
        distances = np.hypot(width - x - x[1], height - y - y[1])
        reached = distances <= (np.arange(len(path)) + lag - 0.5) * bullet_speed
        index = reached.argmax() if reached.any() else -1
        return bearing(x[1], y[1], width - x[index], height - y[index])


@jit
def _compare(
    reflections: np.ndarray, errors: np.ndarray, turn: int, reflection: tuple[float, float], enemy: tuple[float, float]
) -> bool:
    reflections[turn % LAGS, 0], reflections[turn % LAGS, 1] = reflection
    least = np.inf
    for lag in range(LAGS):
        if turn > 4 * LAGS:  # a mirror first has to get there
            error = length(
                reflections[(turn - lag) % LAGS, 0] - enemy[0], reflections[(turn - lag) % LAGS, 1] - enemy[1]
            )
            errors[lag] += (min(error, STRANGER_PIXELS) - errors[lag]) / MEMORY_TURNS
        least = min(least, errors[lag])
    return least < MIRRORS_WITHIN_PIXELS
