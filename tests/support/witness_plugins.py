"""One plug-in of each kind. In a real game each notes its setting in the file WITNESS, and fails if that is below 0."""

import os
from pathlib import Path

import numpy as np

from gunrack.bot import Firepower, Radar, Settings
from gunrack.movement import FACTORS, Circle, Danger, Movement, predict


class Value(Settings):
    value: int = 0


class Witness:
    Settings = Value
    noted = False

    def note(self):
        assert self.settings.value >= 0, "told to fail"
        if not self.noted and self.world.setup.gun_cooling_rate == 0.1:  # warm-up games cool faster
            self.noted = True
            with Path(os.environ["WITNESS"]).open("a") as file:
                print(f"{self.name}={self.settings.value}", file=file)


class Legs(Witness, Movement):
    def plan(self, world):
        self.note()
        return predict(world, Circle(world.target or world.me, 1))


class Fear(Witness, Danger):
    def chances(self, wave):
        self.note()
        return np.ones_like(FACTORS)


class Punch(Witness, Firepower):
    def choose(self, world, target):
        self.note()
        return 3


class Eyes(Witness, Radar):
    def turn(self, world, origin):
        self.note()
        return -45 if world.scanned and world.me.radar_sweep > 0 else 45
