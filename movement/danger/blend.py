"""Our danger model: many guesses at the enemy's aim, blended by a fitted network and mixed with the plain guns'."""

from typing import Any

import numpy as np

from ...learn.factors import factor_of
from ...royale.jit import jit
from ...royale.rules import bullet_speed
from ...world.records import Floats, Point, Row, Rows, Singles, reserve
from ...world.scene import Scene
from ...world.tanks import Enemy
from ...world.world import World
from ..settings import SurfSettings
from .estimators import CURVES, DODGES, ESTIMATORS, SHAPES, SHOTS, VISITS, Memory, draw_curves, new_memories, remember
from .model import BINS, Danger
from .network import CONTEXT, DANGER, FORGETTING, RECORD, Network, blend, fill_context, note_shot, note_test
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
        self.contexts = np.zeros((slots, CONTEXT), np.float32)
        """By slot, these two are what the network was given."""
        self.belief = np.array(FIRST_BELIEF)
        if not settings.priors:
            self.belief[:PLAIN_GUNS] = LEAST_BELIEF
        self._records = np.zeros((len(FORGETTING), CURVES + 1), RECORD)
        self._situations = np.zeros((slots, len(FEATURES)), np.float32)
        self._chances = np.zeros(BINS, np.float32)
        self._chances_by_gun = reserve((slots, PLAIN_GUNS + 1, BINS), np.float32)
        # Plain tuples, which Python hands to a kernel several times as fast as named ones.
        self._memories: Any = tuple(map(tuple, new_memories()))
        self._fitted = tuple(DANGER.load(settings.model).values()), curves_in_use(settings.priors, settings.flattener)

    def observe(self, scene: Scene) -> None:
        _describe(scene.state, scene.track, self._situations, self._waves.power, self._waves.fired)

    def chances(self, wave: Row) -> Singles:
        slot, waves = int(wave["slot"]), self._waves
        known = self._memories, self._records, self.belief, self._situations[slot]
        outputs = self.curves[slot], self.contexts[slot], self._chances_by_gun[slot], self._chances
        _judge(self._fitted, known, waves.scene.at_launch, wave, waves.aimed_from[slot], outputs)
        return self._chances

    def learn_bullet(self, wave: Row, factor: float) -> None:
        slot = wave["slot"]
        remember(Memory(*self._memories[SHOTS]), self._situations[slot], factor)
        note_shot(self._records, self.curves[slot], factor)
        weigh_shot(self.belief, self._chances_by_gun[slot], factor)

    def learn(self, waves: Rows) -> None:
        if self.world.turn % 2:  # one wave is much like the next
            _remember_passed(self._memories[VISITS], self._situations, waves)

    def learn_shot(self, wave: Row, tested: Singles | None, missed: bool) -> None:
        slot = wave["slot"]
        _remember_visit(self._memories[DODGES], self._situations, wave)
        if tested is not None:
            self.skill = note_test(self._records, self.curves[slot], tested)
            if missed:
                weigh_miss(self.belief, self._chances_by_gun[slot], tested)


@jit
def _describe(state: Rows, track: Rows, situations: Singles, power: float, shots: int) -> None:
    describe(state[0], track, bullet_speed(power), shots / SHOTS_A_CLOCK_UNIT, situations[state[0].slot])


@jit
def _judge(fitted: Any, known: Any, at_launch: Rows, wave: Row, aimed_from: Point, outputs: Any) -> None:
    (layers, in_use), (arrays, records, belief, situation), (curves, context, by_gun, chances) = fitted, known, outputs
    scene, memories = at_launch[wave.slot], (Memory(*arrays[0]), Memory(*arrays[1]), Memory(*arrays[2]))
    situation[FROM_SHOT] = 0
    draw_curves(memories, scene, wave, aimed_from, situation, curves)
    for curve in range(CURVES):
        for index in range(0 if in_use[curve] else BINS):
            curves[curve, index] = 0
    fill_context(context, records, memories, situation, wave)
    blend(Network(*layers), context, curves, by_gun[PLAIN_GUNS])
    foretell(belief, scene, wave, aimed_from, by_gun, chances)


@jit
def _remember_visit(memory: Any, situations: Singles, wave: Row) -> None:
    remember(Memory(*memory), situations[wave.slot], factor_of(wave, (wave.low + wave.high) / 2))


@jit
def _remember_passed(memory: Any, situations: Singles, passed: Rows) -> None:
    for wave in passed:
        _remember_visit(memory, situations, wave)
