"""The `ace` gun: asks its members, stacks their opinions, and fires where a hit is likeliest."""

import numpy as np
from pydantic import Field, field_validator

from ...config import settings as config
from ...learn.models import Model
from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...royale.rules import bullet_speed
from ...world.records import Floats, Rows, Singles
from ...world.scene import Scene
from ..gun import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS, Aims, Game, Gun
from .bins import BINS, CURVED, EVIDENCE, STRAIGHT, cover, half_width, scale
from .feature_log import FeatureLog
from .features import CIRCULAR, INPUTS, LINEAR, describe_shot
from .learner import Layers, Learner, LearnerSettings, predict_each
from .model import ACE
from .play_it_forward import PlayItForward
from .stack import CHANCE, MEMBERS, NETWORKS, Stack, TrimSettings

PLATEAU = 0.9
"""The aim is the centre of the bins round the best one that have this share of its chance."""
TICKS_PER_TRIAL_GAP, LONGEST_TRIAL_GAP = 100, 200
"""Members are tried on every real shot, and on virtual ones that begin thick and thin out."""


class AceSettings(config.Settings):
    model: str = Field("", description="a file from `gunrack fit ace`, in place of the shipped one")
    learner: LearnerSettings = LearnerSettings()
    trim: TrimSettings = TrimSettings()

    @field_validator("model")
    @classmethod
    def _loads(cls, model: str) -> str:
        return ACE.checked(model)


class Ace(Gun):
    """Its confidence is the chance that the shot hits."""

    name = "ace"
    Settings = AceSettings
    has_distribution = True

    def __init__(self, settings: AceSettings, game: Game, model: Model | None = None) -> None:
        super().__init__(settings, game)
        model = model or ACE.load(settings.model)
        prior = model["prior_0"], model["prior_1"], model["prior_2"]
        self._features = FeatureLog(model, game.slots)
        self._learner = Learner(settings.learner, prior, game.rng)
        self._networks = prior, self._learner.layers
        self._replays = PlayItForward((model["precedents_0"], model["precedents_1"]))
        rows = len(game.powers) + 1
        self.stack = Stack(settings.trim, model["mixing"], model["gating"], game.slots, rows)
        self._ticks = self._next_trial = self._slot = 0
        self._speeds = np.array([bullet_speed(power) for power in game.powers])
        self._shot_chances, self._shot_degrees = np.zeros(BINS, np.float32), 1.0
        self._inputs = np.zeros((rows, INPUTS), np.float32)
        self.opinions = np.zeros((rows, MEMBERS, BINS), np.float32)
        """A row for each speed of the last `consult`."""

    def observe(self, scene: Scene) -> None:
        slot, shot_slot = self._features.observe(scene)
        self._replays.observe(scene)
        self._ticks, self._slot = self._ticks + 1, slot
        self.stack.trial_bins[slot] = -1
        if shot_slot >= 0:
            self._try_members(scene, shot_slot, len(self._speeds), bullet_speed(scene.shot_power))
        elif self._ticks >= self._next_trial:
            self._next_trial = self._ticks + min(1 + self._ticks // TICKS_PER_TRIAL_GAP, LONGEST_TRIAL_GAP)
            power_bin = int(self.game.rng.integers(len(self._speeds)))
            self._try_members(scene, slot, power_bin, self._speeds[power_bin])

    def aim(self, scene: Scene, aims: Aims) -> None:
        self.consult(scene, self._slot, aims.bullet_speed.copy())
        self._shot_degrees = _aim(scene.state, self.stack.ballots, aims.rows, aims.distribution, self._shot_chances)

    def learn(self, scene: Scene, waves: Rows) -> None:
        self._learner.learn(scene.at_launch, self._features.situations, waves, 0)
        self._replays.learn(scene.at_launch, self._features.situations, waves)
        self.stack.learn(waves)

    def learn_shots(self, scene: Scene, waves: Rows) -> None:
        self._features.learn_shots(scene, waves)
        self._learner.learn(scene.at_launch, self._features.situations, waves, 1)
        self.stack.learn(waves)

    def shot_chances(self, offsets: Floats) -> Floats:
        _to_chances(self._shot_chances, chances := offsets / self._shot_degrees)
        return chances

    def consult(self, scene: Scene, slot: int, speeds: Floats) -> None:
        """Fill the stack's ballots for bullets of these speeds, aimed in the tick filed under `slot`."""
        opinions, situation = self.opinions[: len(speeds)], self._features.situations[slot]
        then, votes = scene.at_launch[slot : slot + 1], self._features.evidence.votes(situation)
        _consult(then, situation, speeds, self._networks, self._learner.units, votes, self._inputs, opinions)
        nearest_distance = self._replays.fill_opinions(then, situation, speeds, opinions)
        self.stack.combine(self._ticks, nearest_distance, self._inputs, opinions)

    def _try_members(self, scene: Scene, slot: int, power_bin: int, speed: float) -> None:
        self.consult(scene, slot, np.array([speed]))
        self.stack.begin_trial(slot, power_bin, self.opinions)


@jit
def _consult(
    then: Rows,
    situation: Singles,
    speeds: Floats,
    networks: tuple[Layers, Layers],
    units: Singles,
    votes: Singles,
    inputs: Singles,
    opinions: Singles,
) -> None:
    """Fill in the inputs for each speed, and all opinions but those of play-it-forward."""
    for row in range(len(speeds)):
        describe_shot(then[0], situation, speeds[row], inputs[row])
    for member in range(NETWORKS):
        predict_each(networks[member], inputs[: len(speeds)], units, opinions, member)
    for row in range(len(speeds)):
        half = half_width(then[0].distance, escape_angle(speeds[row]))
        for member, factor in ((STRAIGHT, inputs[row, LINEAR]), (CURVED, inputs[row, CIRCULAR])):
            scale(opinions[row, member], 0.0)
            cover(opinions[row, member], factor - half, factor + half, 1.0)
        for view in range(len(votes)):
            for index in range(BINS):
                opinions[row, EVIDENCE + view, index] = votes[view, index]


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
def _to_chances(chances: Singles, factors: Floats) -> None:
    for index in range(len(factors)):
        factors[index] = _chance_at(chances, factors[index])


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
def _aim(state: Rows, ballots: Singles, aims: Rows, distributions: Singles, last_chances: Singles) -> float:
    """Returns the offset, in degrees, of guess factor 1 for the last row, whose chances it keeps."""
    degrees = 1.0
    for row, aim in enumerate(aims):
        chances = ballots[row, CHANCE]
        degrees, factor = state[0].orbit * escape_angle(aim.bullet_speed), _best_factor(chances)
        aim.angle, aim.confidence, aim.weight = state[0].bearing + factor * degrees, _chance_at(chances, factor), 1
        peak = 1e-30
        for index in range(distributions.shape[1]):
            offset = (index + 0.5 - DISTRIBUTION_BINS / 2) * DISTRIBUTION_BIN_DEGREES
            distributions[row, index] = _chance_at(chances, offset / degrees)
            peak = max(peak, distributions[row, index])
        for index in range(distributions.shape[1]):
            distributions[row, index] *= aim.confidence / peak
    for index in range(BINS):
        last_chances[index] = ballots[len(aims) - 1, CHANCE, index]
    return degrees
