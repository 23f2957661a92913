"""Keeps what `ace` knows of each tick until that tick's waves have passed."""

import numpy as np

from ...learn.models import Model
from ...royale.jit import jit
from ...world.records import Rows, Singles
from ...world.scene import Scene
from .evidence import Evidence
from .features import BULLET, FOLLOWED_BULLETS, HISTORY, SITUATION, describe, note_bullet, note_fates

REWEIGHED_BULLETS = 3
"""A surfer that is hit thinks again about the waves in flight, of which there are seldom more."""


class FeatureLog:
    def __init__(self, model: Model, slots: int) -> None:
        self.situations = np.zeros((slots, SITUATION), np.float32)
        self.evidence = Evidence(model["evidence_encoder"], model["evidence_fading"], model["evidence_blur"])
        self._say = model["evidence_say"]
        self._history = np.zeros(1, HISTORY)
        self._bullets = np.zeros(FOLLOWED_BULLETS, BULLET)
        self._slots, self._dangers = self._bullets["slot"], self._bullets["dangers"]
        self._newest = 0

    def observe(self, scene: Scene) -> tuple[int, int]:
        """Describe this tick. Returns its slot, and that of a real bullet that is first seen now, or -1."""
        arrays = self._history, self._bullets, scene.state, scene.track, scene.at_launch, self.situations
        slot, place = _describe_unless_fired(arrays)
        if place < 0:
            return slot, -1
        self._newest = place
        self._weigh(place)
        describe(*arrays)
        return slot, int(self._slots[place])

    def learn_shots(self, scene: Scene, waves: Rows) -> None:
        note_fates(self._history, scene.state, waves)
        if self.evidence.learn(self.situations, waves):
            for age in range(REWEIGHED_BULLETS):
                self._weigh(self._newest - age)

    def _weigh(self, place: int) -> None:
        self._dangers[place] = self._say @ self.evidence.votes(self.situations[self._slots[place]])


@jit
def _describe_unless_fired(arrays: tuple[Rows, Rows, Rows, Rows, Rows, Singles]) -> tuple[int, int]:
    """Returns the slot, and the place of a new bullet, whose dangers must be weighed before the tick is described."""
    histories, bullets, state, _, at_launch, _ = arrays
    place = -1 if state[0].since_shot else note_bullet(histories, bullets, state, at_launch)
    if place < 0:
        describe(*arrays)
    return state[0].slot, place
