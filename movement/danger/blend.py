"""Our danger model: many guesses at the enemy's aim, blended by a fitted network and mixed with the plain guns'."""

from typing import Any

import numpy as np

from ...learn.factors import factor_of
from ...learn.lanes import clear
from ...royale.jit import bind, jit
from ...world.records import Floats, Point, Row, Rows, Singles, reserve
from ...world.scene import Scene
from ...world.tanks import Enemy
from ...world.waves import WAVE
from ...world.world import World
from ..settings import SurfSettings
from .estimators import CURVES, DODGES, ESTIMATORS, SHAPES, SHOTS, VISITS, Memory, draw_curves, new_memories, remember
from .model import BINS, Danger
from .network import DANGER, FORGETTING, INPUTS, RECORD, Network, blend, fill_context, note_shot, note_test
from .plain_guns import FIRST_BELIEF, LEAST_BELIEF, PLAIN_GUNS, foretell, weigh_miss, weigh_shot
from .situation import FEATURES, FROM_SHOT, describe

SHOTS_A_CLOCK_UNIT = 100


def curves_in_use(priors: bool, flattener: bool) -> np.ndarray:
    """1 or 0 for each curve."""
    learned = np.repeat([flattener or estimator.memory == SHOTS for estimator in ESTIMATORS], 2)
    return np.append(np.full(SHAPES, priors), learned).astype(np.float32)


class Blend(Danger):
    name = "blend"
    belief: Floats

    def __init__(self, settings: SurfSettings, world: World, enemy: Enemy) -> None:
        super().__init__(settings, world, np.random.default_rng(0), enemy)
        self._waves, slots = enemy.incoming, enemy.incoming.slots
        self.curves = reserve((slots, CURVES, BINS), np.float32)
        self.contexts = np.zeros((slots, INPUTS), np.float32)
        """By slot, these two are what the network was given."""
        self.belief = np.array(FIRST_BELIEF)
        if not settings.priors:
            self.belief[:PLAIN_GUNS] = LEAST_BELIEF
        self._records = np.zeros((len(FORGETTING), CURVES + 1), RECORD)
        self._situations = np.zeros((slots, len(FEATURES)), np.float32)
        self._chances = np.zeros(BINS, np.float32)
        self._chances_by_gun = reserve((slots, PLAIN_GUNS + 1, BINS), np.float32)
        self._memories, scene, judged = new_memories(), self._waves.scene, np.zeros(1, WAVE)
        self._judged = judged.view(np.uint8).data
        fitted = Network(**DANGER.load(settings.model)), curves_in_use(settings.priors, settings.flattener)
        known = self._memories, self._records, self.belief, self._situations
        outputs = self.curves, self.contexts, self._chances_by_gun, self._chances
        self._judge = bind(_judge, fitted, known, scene.at_launch, judged, outputs)
        self._describe = bind(_describe, scene.state, scene.at_launch, scene.track, self._situations)
        self._remember_visits, self._remember_dodge = (
            bind(_remember, self._memories[kind], self._situations, waves)
            for kind, waves in ((VISITS, self._waves.passing[0]), (DODGES, judged))
        )

    def observe(self, scene: Scene) -> None:
        self._describe(self._waves.power, self._waves.fired)

    def chances(self, wave: Row) -> Singles:
        self._judged[:] = wave.tobytes()
        self._judge(self._waves.aimed_from[wave["slot"]])
        return self._chances

    def learn_bullet(self, wave: Row, factor: float) -> None:
        slot = wave["slot"]
        remember(self._memories[SHOTS], self._situations[slot], factor)
        note_shot(self._records, self.curves[slot], factor)
        weigh_shot(self.belief, self._chances_by_gun[slot], factor)

    def learn(self, waves: Rows) -> None:
        if self.world.turn % 2:  # one wave is much like the next
            self._remember_visits(len(waves))

    def learn_shot(self, wave: Row, tested: Singles | None, missed: bool) -> None:
        slot = wave["slot"]
        self._judged[:] = wave.tobytes()
        self._remember_dodge(1)
        if tested is not None:
            self.skill = note_test(self._records, self.curves[slot], tested)
            if missed:
                weigh_miss(self.belief, self._chances_by_gun[slot], tested)


@jit
def _describe(state: Rows, at_launch: Rows, track: Rows, situations: Singles, power: float, shots: int) -> None:
    scene = state[0]
    describe(scene, at_launch[scene.slot - 1], track, power, shots / SHOTS_A_CLOCK_UNIT, situations[scene.slot])


@jit
def _judge(fitted: Any, known: Any, at_launch: Rows, waves: Rows, outputs: Any, aimed_from: Point) -> None:
    (network, in_use), (memories, records, belief, situations), wave = fitted, known, waves[0]
    scene, situation, chances = at_launch[wave.slot], situations[wave.slot], outputs[3]
    curves, context, by_gun = outputs[0][wave.slot], outputs[1][wave.slot], outputs[2][wave.slot]
    situation[FROM_SHOT] = 0
    draw_curves(memories, scene, wave, aimed_from, situation, curves)
    for curve in range(CURVES):
        if not in_use[curve]:
            clear(curves[curve])
    fill_context(context, records, memories, situation, wave)
    blend(network, context, curves, by_gun[PLAIN_GUNS])
    foretell(belief, scene, wave, aimed_from, by_gun, chances)


@jit
def _remember(memory: Memory, situations: Singles, waves: Rows, count: int) -> None:
    for wave in waves[:count]:
        remember(memory, situations[wave.slot], factor_of(wave, (wave.low + wave.high) / 2))
