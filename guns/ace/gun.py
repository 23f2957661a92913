"""The `ace` gun."""

import numpy as np

from ...royale.geometry import escape_angle
from ..gun import Aims, Game, Gun
from ..scene import Rows, Scene

FACTORS = np.linspace(-1, 1, 65)


class Ace(Gun):
    """Fires at the guess factor that would have hit most often at this lateral speed."""

    name = "ace"

    def __init__(self, settings: object, game: Game) -> None:
        super().__init__(settings, game)
        self._chances = np.zeros((9, len(FACTORS)))

    def aim(self, scene: Scene, aims: Aims) -> None:
        chances = self._chances[round(abs(scene.lateral_speed))]
        aims.angle[:] = scene.bearing + scene.orbit * FACTORS[chances.argmax()] * np.degrees(
            np.arcsin(8 / aims.bullet_speed)
        )
        aims.confidence[:] = chances.max()

    def learn(self, scene: Scene, waves: Rows) -> None:
        wave = waves[0]
        offsets = FACTORS * wave["orbit"] * escape_angle(wave["bullet_speed"])
        chances = self._chances[round(abs(scene.at_launch[wave["slot"]]["lateral_speed"]))]
        chances += 0.01 * (((wave["low"] <= offsets) & (offsets <= wave["high"])) - chances)
