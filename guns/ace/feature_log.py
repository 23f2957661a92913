"""Keeps what `ace` knows of each tick until that tick's waves have passed."""

from typing import NamedTuple

import numpy as np

from ...learn.dense import add_inputs
from ...learn.lanes import clear
from ...learn.models import Model
from ...royale.jit import jit
from ...world.records import Rows, Singles
from ...world.scene import Scene
from ..gun import Game, Gun, KernelCall, compiled
from .evidence import Evidence, add_evidence, new_evidence, weigh
from .features import BULLET, FOLLOWED_BULLETS, HISTORY, SITUATION, describe, note_bullet, note_fates

REWEIGHED_BULLETS = 3
"""A surfer that is hit thinks again about the waves in flight, of which there are seldom more."""


class FeatureLog(NamedTuple):
    situations: Singles
    """By slot."""
    history: Rows
    bullets: Rows
    say: Singles
    """Each view's, in the two kinds of danger on a bullet's wave."""


class FeatureGun(Gun):
    """The part of `ace` that describes ticks, which is all that fitting its networks needs."""

    def __init__(self, settings: object, game: Game, model: Model) -> None:
        super().__init__(settings, game)
        situations, bullets = np.zeros((game.slots, SITUATION), np.float32), np.zeros(FOLLOWED_BULLETS, BULLET)
        self.features = FeatureLog(situations, np.zeros(1, HISTORY), bullets, model["evidence_say"])
        self.evidence = new_evidence(model)

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return log_tick, self.features, self.evidence, scene.state, scene.track, scene.at_launch

    @compiled
    def learn_shots(self, scene: Scene, waves: Rows) -> KernelCall:
        return log_shots, self.features, self.evidence, scene.state, waves, len(waves)


@jit
def log_tick(log: FeatureLog, evidence: Evidence, state: Rows, track: Rows, at_launch: Rows) -> int:
    """Describe this tick. Returns the slot of a real bullet that is first seen now, or -1."""
    place = -1 if state[0].since_shot else note_bullet(log.history, log.bullets, state, at_launch)
    if place >= 0:
        _weigh_bullet(log, evidence, place)
    describe(log.history, log.bullets, state, track, at_launch, log.situations)
    return log.bullets[place].slot if place >= 0 else -1


@jit
def log_shots(log: FeatureLog, evidence: Evidence, state: Rows, passing: Rows, count: int) -> None:
    shots = passing[:count]
    note_fates(log.history, state, shots)
    if add_evidence(evidence, log.situations, shots):
        for age in range(REWEIGHED_BULLETS):
            _weigh_bullet(log, evidence, (max(log.history[0].shots - 1, 0) - age) % FOLLOWED_BULLETS)


@jit
def _weigh_bullet(log: FeatureLog, evidence: Evidence, place: int) -> None:
    bullet = log.bullets[place]
    weigh(evidence, log.situations[bullet.slot])
    for kind in range(len(log.say)):
        clear(bullet.dangers[kind])
        add_inputs(log.say[kind], evidence.votes, bullet.dangers[kind], bullet.dangers[kind], False)
