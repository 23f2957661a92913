"""The first release's tutorial gun."""

import numpy as np

from gunrack.guns import Gun, Settings, escape_angle

FACTORS = np.linspace(-1, 1, 41)  # -1 is a full-speed reversal, 0 head-on, 1 full speed ahead


class HabitSettings(Settings):
    fading: float = 0.99


class Habit(Gun):
    name = "habit"
    Settings = HabitSettings

    def __init__(self, settings, game):
        super().__init__(settings, game)
        self.hits = np.zeros((9, len(FACTORS)))  # a row for each sideways speed, 0 to 8
        self.speed_at_launch = np.zeros(game.slots, dtype=int)

    def observe(self, scene):
        self.speed_at_launch[scene.slot] = round(abs(scene.lateral_speed))

    def aim(self, scene, aims):
        hits = self.hits[self.speed_at_launch[scene.slot]]
        factor = FACTORS[hits.argmax()] if hits.any() else 0
        for row, bullet_speed in enumerate(aims.bullet_speed):
            aims.angle[row] = scene.bearing + scene.orbit * factor * escape_angle(bullet_speed)
        aims.confidence[:] = hits.max()

    def learn(self, scene, waves):
        for wave in waves:
            offsets = wave["orbit"] * FACTORS * escape_angle(wave["bullet_speed"])
            would_hit = (wave["low"] <= offsets) & (offsets <= wave["high"])
            hits = self.hits[self.speed_at_launch[wave["slot"]]]
            hits += (1 - self.settings.fading) * (would_hit - hits)
