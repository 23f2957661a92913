"""What the three guns share: a machine, its inputs, and a way to look inside."""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ..gun import Game, Gun
from ..scene import Rows, Scene
from .inputs import Thresholds, new_senses
from .machine import INCLUDE_PLANE, MachineSettings, new_machine

SHUFFLE_POOL = 1 << 16


class MachineGunSettings(MachineSettings):
    inputs: Thresholds = Field(description="the thresholds at which each reading is cut")
    shuffle_labels: bool = Field(False, description="the control: learn each result with a random sample's inputs")


class MachineGun(Gun):
    """A gun around one Tsetlin machine. It keeps each wave's literals, and `train`s on them when the wave passes."""

    def __init__(self, settings: MachineGunSettings, game: Game, meanings: list[tuple[str, str]]) -> None:
        super().__init__(settings, game)
        self.meanings = meanings
        """For each bank, what a vote for and a vote against say of the target."""
        self.senses = new_senses(settings.inputs, game)
        self.machine = new_machine(settings, len(self.senses.inputs), len(meanings), game.rng)
        self._pool = np.zeros((SHUFFLE_POOL * settings.shuffle_labels, self.senses.literals.shape[2]), np.uint64)
        self._pooled = 0

    def learn(self, scene: Scene, waves: Rows) -> None:
        if len(self._pool):
            self._swap_inputs(waves)
        self.train(waves)

    def train(self, waves: Rows) -> None:
        raise NotImplementedError

    def clause_sizes(self) -> NDArray[np.int64]:
        """The number of literals in each clause, by bank and clause; 0 for an empty one."""
        return np.asarray(np.bitwise_count(self.machine.automata[:, INCLUDE_PLANE]).sum(axis=1, dtype=np.int64))

    def _swap_inputs(self, waves: Rows) -> None:
        """Results come one at a time, so the nearest thing to a shuffle is a draw from the samples so far."""
        passed = waves["slot"], waves["bin"]
        self._pool[(self._pooled + np.arange(len(waves))) % SHUFFLE_POOL] = self.senses.literals[passed]
        self._pooled += len(waves)
        drawn = self.game.rng.integers(min(self._pooled, SHUFFLE_POOL), size=len(waves))
        self.senses.literals[passed] = self._pool[drawn]
