"""A small danger model: the enemy will fire where it has fired before, when we were moving as fast."""

import numpy as np

from gunrack.movement import FACTORS, Danger, Scene, Settings


class HitsSettings(Settings):
    width: float = 0.08  # of the bump round each bullet, in guess factors
    fading: float = 0.95  # what the earlier bullets keep of their weight when another shows


class PastHits(Danger):
    name = "past-hits"
    Settings = HitsSettings

    def start(self) -> None:
        self.bullets = np.zeros((3, len(FACTORS)))  # a row each for slow, middling and fast
        self.row_of: dict[int, int] = {}

    def observe(self, scene: Scene) -> None:
        self.row_of[scene.slot] = int(abs(scene.lateral_speed) // 3)

    def chances(self, wave) -> np.ndarray:
        return 0.2 + self.bullets.sum(axis=0) / 3 + self.bullets[self.row_of[wave.slot]]

    def learn_bullet(self, wave, factor: float) -> None:
        self.bullets *= self.settings.fading
        self.bullets[self.row_of[wave.slot]] += np.exp(-0.5 * ((FACTORS - factor) / self.settings.width) ** 2)
