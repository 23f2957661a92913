"""The `ace` gun: asks its members, stacks their opinions, and fires where a hit is likeliest."""

from pathlib import Path

import numpy as np
from pydantic import Field

from ...config import settings as config
from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...royale.rules import bullet_speed
from ..gun import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS, Aims, Floats, Game, Gun
from ..scene import Rows, Scene
from .bins import BINS
from .dense import Singles
from .evidence import Evidence
from .features import DIARY, INPUTS, SITUATION, describe, note_fates
from .learner import Learner, LearnerSettings
from .model import SHIPPED, Model, load_model
from .precedents import PLACE, TRAIL_LENGTH, Precedents, extend_trail
from .stack import BODILY, CONTEXT, EVIDENCE, MEMBERS, ORBITAL, Stack, combine, consult_networks

PLATEAU = 0.9
"""The aim is the centre of the bins round the best one that have this share of its chance."""
TICKS_PER_TRIAL_GAP, LONGEST_TRIAL_GAP = 150, 40
"""Members are tried on every real shot, and on virtual ones that begin thick and thin out."""


class AceSettings(config.Settings):
    model: str = Field("", description="a file from `gunrack fit ace`, in place of the shipped one")
    steady: LearnerSettings = LearnerSettings(rate=3e-5, real_rate=2e-4)
    quick: LearnerSettings = LearnerSettings(rate=4e-4, real_rate=7e-4)


class Ace(Gun):
    """Its confidence is the chance that the shot hits."""

    name = "ace"
    Settings = AceSettings
    has_distribution = True

    def __init__(self, settings: AceSettings, game: Game, model: Model | None = None) -> None:
        super().__init__(settings, game)
        model = model or load_model(Path(settings.model or SHIPPED))
        prior = model["prior_0"], model["prior_1"], model["prior_2"]
        self._steady, self._quick = (Learner(pace, prior, game.rng) for pace in (settings.steady, settings.quick))
        self._networks = prior, self._steady.layers, self._quick.layers
        self._orbital = Precedents((model["orbital_0"], model["orbital_1"]), True, 32768, 96)
        self._bodily = Precedents((model["bodily_0"], model["bodily_1"]), False, 8192, 24)
        self._evidence = Evidence(model["evidence_encoder"], model["evidence_fading"], model["evidence_blur"])
        self._stack = Stack(model["mixing"], model["gating"], game.slots)
        self._diary = np.zeros(1, DIARY)
        self._situations = np.zeros((game.slots, SITUATION), np.float32)
        self._trail = np.zeros(TRAIL_LENGTH, PLACE)
        self._step, self._ticks, self._next_trial = -1, 0, 0
        self._speeds = np.array([bullet_speed(power) for power in game.powers])
        self._shot_chances, self._shot_degrees = np.zeros(BINS, np.float32), 1.0
        rows = len(game.powers) + 1
        self._inputs = np.zeros((rows, INPUTS), np.float32)
        self.opinions = np.zeros((rows, MEMBERS, BINS), np.float32)
        self.contexts = np.zeros((rows, CONTEXT), np.float32)
        self.chances = np.zeros((rows, BINS), np.float32)
        """These three have a row for each speed of the last `consult`."""

    def observe(self, scene: Scene) -> None:
        slot, shot_slot, self._step = _observe(
            self._diary, scene.state, scene.track, scene.at_launch, self._situations, self._trail, self._step
        )
        self._ticks += 1
        self._stack.trial_bins[slot] = -1
        if shot_slot >= 0:
            self._try_members(scene, shot_slot, len(self._speeds), bullet_speed(scene.shot_power))
        elif self._ticks >= self._next_trial:
            self._next_trial = self._ticks + min(1 + self._ticks // TICKS_PER_TRIAL_GAP, LONGEST_TRIAL_GAP)
            power_bin = int(self.game.rng.integers(len(self._speeds)))
            self._try_members(scene, slot, power_bin, self._speeds[power_bin])

    def aim(self, scene: Scene, aims: Aims) -> None:
        self.consult(scene, int(scene.slot), aims.bullet_speed.copy())
        self._shot_degrees = _aim(scene.state, self.chances, aims.rows, aims.distribution, self._shot_chances)

    def learn(self, scene: Scene, waves: Rows) -> None:
        self._steady.learn(scene.at_launch, self._situations, waves, 0)
        self._quick.learn(scene.at_launch, self._situations, waves, 0)
        self._orbital.learn(scene.at_launch, self._situations, waves)
        self._bodily.learn(scene.at_launch, self._situations, waves)
        self._stack.learn(waves)

    def learn_shots(self, scene: Scene, waves: Rows) -> None:
        note_fates(self._diary, scene.state, waves)
        self._steady.learn(scene.at_launch, self._situations, waves, 1)
        self._quick.learn(scene.at_launch, self._situations, waves, 1)
        self._evidence.learn(self._situations, waves)
        self._stack.learn(waves)

    def shot_chances(self, offsets: Floats) -> Floats:
        return _chances_at(self._shot_chances, offsets / self._shot_degrees)

    def consult(self, scene: Scene, slot: int, speeds: Floats) -> None:
        """Work out `chances` for bullets of these speeds, aimed in the tick filed under `slot`."""
        opinions, stack = self.opinions[: len(speeds)], self._stack
        then, situation = scene.at_launch[slot : slot + 1], self._situations[slot]
        consult_networks(
            scene.at_launch, self._situations, slot, speeds, self._networks, self._quick.units, self._inputs, opinions
        )
        seen = (
            float(self._ticks),
            self._orbital.opine(then, situation, self._trail, speeds, opinions, ORBITAL),
            self._bodily.opine(then, situation, self._trail, speeds, opinions, BODILY),
        )
        self._evidence.opine(situation, opinions, EVIDENCE)
        combine(
            stack.mixing,
            stack.gating,
            stack.records,
            stack.work,
            seen,
            self._inputs,
            opinions,
            self.contexts,
            self.chances,
        )

    def _try_members(self, scene: Scene, slot: int, power_bin: int, speed: float) -> None:
        self.consult(scene, slot, np.array([speed]))
        self._stack.trial_bins[slot], self._stack.trials[slot] = power_bin, self.opinions[0]


@jit
def _observe(
    diary: Rows, state: Rows, track: Rows, at_launch: Rows, situations: Singles, trail: Rows, last_step: int
) -> tuple[int, int, int]:
    shot_slot = describe(diary, state, track, at_launch, situations)
    return state[0].slot, shot_slot, extend_trail(trail, state, track, last_step)


@jit
def _chance_at(chances: Singles, factor: float) -> float:
    """Between the bins' centres by a straight line, and falling to 0 beyond the last."""
    place = (factor + 1) * BINS / 2 + 0.5
    if not 0 < place < BINS + 1:
        return 0.0
    above = int(place)
    part = place - above
    return (chances[above - 1] * (1 - part) if above else 0.0) + (chances[above] * part if above < BINS else 0.0)


@jit
def _chances_at(chances: Singles, factors: Floats) -> Floats:
    for index in range(len(factors)):
        factors[index] = _chance_at(chances, factors[index])
    return factors


@jit
def _best_factor(chances: Singles) -> float:
    best = 0
    for index in range(BINS):
        if chances[index] > chances[best]:
            best = index
    floor = PLATEAU * chances[best]
    while best > 0 and chances[best - 1] > floor:
        best -= 1
    total, moment = 1e-30, 0.0
    while best < BINS and chances[best] > floor:
        total, moment = total + chances[best] - floor, moment + (chances[best] - floor) * (best + 0.5)
        best += 1
    return moment / total * 2 / BINS - 1


@jit
def _aim(state: Rows, chances: Singles, aims: Rows, distributions: Singles, last_chances: Singles) -> float:
    """Returns the offset, in degrees, of guess factor 1 for the last row, whose chances it keeps."""
    degrees = 1.0
    for row, aim in enumerate(aims):
        degrees, factor = state[0].orbit * escape_angle(aim.bullet_speed), _best_factor(chances[row])
        aim.angle, aim.confidence, aim.weight = state[0].bearing + factor * degrees, _chance_at(chances[row], factor), 1
        peak = 1e-30
        for index in range(distributions.shape[1]):
            offset = (index + 0.5 - DISTRIBUTION_BINS / 2) * DISTRIBUTION_BIN_DEGREES
            distributions[row, index] = _chance_at(chances[row], offset / degrees)
            peak = max(peak, distributions[row, index])
        for index in range(distributions.shape[1]):
            distributions[row, index] *= aim.confidence / peak
    for index in range(BINS):
        last_chances[index] = chances[len(aims) - 1, index]
    return degrees
