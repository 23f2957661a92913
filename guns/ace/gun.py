"""The `ace` gun: asks its members, stacks their opinions, and fires where a hit is likeliest."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from ...config import settings as config
from ...learn.lanes import LANES, clear, first_highest, load, store
from ...learn.models import Model
from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...royale.rules import bullet_speed
from ...world.records import Floats, Row, Rows, Singles
from ...world.scene import Scene
from ..gun import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS, Aims, Game, KernelCall, compiled
from .bins import BINS, CURVED, EVIDENCE, STRAIGHT, cover, half_width, scale
from .evidence import Evidence, weigh
from .feature_log import FeatureGun, FeatureLog, log_shots, log_tick
from .features import CIRCULAR, INPUTS, LINEAR, describe_shot
from .learner import Learner, LearnerSettings, learn, new_learner, predict_each
from .model import ACE
from .play_it_forward import Replays, add_situations, extend_trail, new_replays, play_forward
from .stack import CHANCE, MEMBERS, NETWORKS, Stack, TrimSettings, begin_trial, combine, judge_trials, new_stack

PLATEAU = 0.9
"""The aim is the centre of the bins round the best one that have this share of its chance."""
TICKS_PER_TRIAL_GAP, LONGEST_TRIAL_GAP = 100, 200
"""Members are tried on every real shot, and on virtual ones that begin thick and thin out."""
TRIALS_DRAWN = 4096
"""The power bins of so many virtual trials are drawn at the start, and then used again."""
CLOCK = np.dtype(
    [
        *[(name, "i8") for name in ("ticks", "trials", "next_trial")],
        ("degrees", "f8"),  # of guess factor 1, for the last aim
        ("chances", "f4", (BINS,)),  # and its chances
    ]
)


class AceSettings(config.Settings):
    model: Annotated[str, AfterValidator(ACE.checked)] = Field(
        "", description="a file from `gunrack fit ace`, in place of the shipped one"
    )
    learner: LearnerSettings = LearnerSettings()
    trim: TrimSettings = TrimSettings()


class Members(NamedTuple):
    features: FeatureLog
    evidence: Evidence
    learner: Learner
    replays: Replays
    stack: Stack
    inputs: Singles
    opinions: Singles
    """These two have a row for each of `speeds`, the bullets' that were last consulted about."""
    speeds: Floats
    clock: Rows


class Ace(FeatureGun):
    """Its confidence is the chance that the shot hits."""

    name = "ace"
    Settings = AceSettings
    has_distribution = True

    def __init__(self, settings: AceSettings, game: Game, model: Model | None = None) -> None:
        super().__init__(settings, game, model := model or ACE.load(settings.model))
        learner = new_learner(settings.learner, (model["prior_0"], model["prior_1"], model["prior_2"]), game.rng)
        replays, rows = new_replays((model["precedents_0"], model["precedents_1"])), len(game.powers) + 1
        self.stack = new_stack(settings.trim, model["mixing"], model["gating"], game.slots, rows)
        self.opinions = np.zeros((rows, MEMBERS, BINS), np.float32)
        tables = np.zeros((rows, INPUTS), np.float32), self.opinions, np.zeros(rows), np.zeros(1, CLOCK)
        self._members = Members(self.features, self.evidence, learner, replays, self.stack, *tables)
        self._trials = game.rng.integers(len(game.powers), size=TRIALS_DRAWN), np.array(game.powers, float)

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return _observe, self._members, *self._trials, scene.state, scene.track, scene.at_launch

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, self._members, scene.state, aims.rows, aims.distribution

    @compiled
    def learn(self, scene: Scene, waves: Rows) -> KernelCall:
        return _learn, self._members, scene.state, scene.at_launch, waves, 0, len(waves)

    @compiled
    def learn_shots(self, scene: Scene, waves: Rows) -> KernelCall:
        return _learn, self._members, scene.state, scene.at_launch, waves, 1, len(waves)

    def shot_chances(self, offsets: Floats) -> Floats:
        _to_chances(self._members.clock, chances := np.array(offsets, float))
        return chances

    def consult(self, scene: Scene, slot: int, speeds: Floats) -> None:
        """Fill `opinions` and the stack's ballots for bullets of these speeds, aimed in the tick filed under `slot`."""
        self._members.speeds[: len(speeds)] = speeds
        _consult(self._members, scene.at_launch[slot], len(speeds))


@jit
def _observe(
    members: Members, trial_bins: np.ndarray, powers: Floats, state: Rows, track: Rows, at_launch: Rows
) -> None:
    clock, replays, slot = members.clock[0], members.replays, state[0].slot
    tried = log_tick(members.features, members.evidence, state, track, at_launch)
    replays.counts[1] = extend_trail(replays.trail, state, track, replays.counts[1])
    clock.ticks += 1
    members.stack.trial_bins[slot] = -1
    power_bin, power = len(powers), state[0].shot_power
    if tried < 0 and clock.ticks >= clock.next_trial:
        clock.next_trial = clock.ticks + min(1 + clock.ticks // TICKS_PER_TRIAL_GAP, LONGEST_TRIAL_GAP)
        tried, power_bin = slot, trial_bins[clock.trials % TRIALS_DRAWN]
        power, clock.trials = powers[power_bin], clock.trials + 1
    if tried >= 0:
        members.speeds[0] = bullet_speed(power)
        _consult(members, at_launch[tried], 1)
        begin_trial(members.stack, tried, power_bin, members.opinions)


@jit
def _learn(members: Members, state: Rows, at_launch: Rows, passing: Rows, real: int, count: int) -> None:
    waves = passing[:count]
    if real:
        log_shots(members.features, members.evidence, state, waves, count)
    else:
        add_situations(members.replays, at_launch, members.features.situations, waves)
    learn(members.learner, at_launch, members.features.situations, waves, real)
    judge_trials(members.stack, waves)


@jit
def _consult(members: Members, scene: Row, rows: int) -> None:
    features, evidence, learner, replays, stack, inputs, opinions, speeds, clock = members
    situation = features.situations[scene.slot]
    weigh(evidence, situation)
    for row in range(rows):
        describe_shot(scene, situation, speeds[row], inputs[row])
        half = half_width(scene.distance, escape_angle(speeds[row]))
        for member, factor in ((STRAIGHT, inputs[row, LINEAR]), (CURVED, inputs[row, CIRCULAR])):
            clear(opinions[row, member])
            cover(opinions[row, member], factor - half, factor + half, 1.0)
        for view in range(len(evidence.votes)):
            for first in range(0, BINS, LANES):
                store(opinions[row, EVIDENCE + view], first, load(evidence.votes[view], first))
    for member in range(NETWORKS):
        predict_each(learner.layers if member else learner.prior, inputs[:rows], learner.units, opinions, member)
    nearest_distance = play_forward(replays, scene, situation, speeds[:rows], opinions)
    combine(stack, clock[0].ticks, nearest_distance, inputs, opinions[:rows])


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
def _to_chances(clock: Rows, offsets: Floats) -> None:
    for index in range(len(offsets)):
        offsets[index] = _chance_at(clock[0].chances, offsets[index] / clock[0].degrees)


@jit
def _best_factor(chances: Singles) -> float:
    best = first_highest(chances)
    floor = PLATEAU * chances[best]
    while best > 0 and chances[best - 1] > floor:
        best -= 1
    total, moment = 1e-30, 0.0
    while best < BINS and chances[best] > floor:
        total, moment = total + chances[best] - floor, moment + (chances[best] - floor) * (best + 0.5)
        best += 1
    return moment / total * 2 / BINS - 1


@jit
def _aim(members: Members, state: Rows, aims: Rows, distributions: Singles) -> None:
    for start in range(0, len(aims), len(members.speeds)):
        end = min(start + len(members.speeds), len(aims))
        for row in range(start, end):
            members.speeds[row - start] = aims[row].bullet_speed
        _consult(members, state[0], end - start)
        for row in range(start, end):
            _aim_at_best(
                members.clock[0], state[0], members.stack.ballots[row - start, CHANCE], aims[row], distributions[row]
            )


@jit
def _aim_at_best(clock: Row, scene: Row, chances: Singles, aim: Row, distribution: Singles) -> None:
    clock.degrees, factor = scene.orbit * escape_angle(aim.bullet_speed), _best_factor(chances)
    aim.angle, aim.confidence, aim.weight = scene.bearing + factor * clock.degrees, _chance_at(chances, factor), 1
    for index in range(BINS):
        clock.chances[index] = chances[index]
    if len(distribution):
        for index in range(len(distribution)):
            offset = (index + 0.5 - DISTRIBUTION_BINS / 2) * DISTRIBUTION_BIN_DEGREES
            distribution[index] = _chance_at(chances, offset / clock.degrees)
        scale(distribution, aim.confidence / max(distribution[first_highest(distribution)], 1e-30))
