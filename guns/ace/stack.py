"""Weighs the members' opinions of each bin into one chance, trusting each by its record on this target.

A fitted network does most of it. A trim, a logistic regression kept up by Newton steps, corrects it for the target.
"""

import math

import numpy as np
from pydantic import Field

from ...config import settings as config
from ...learn.dense import dense
from ...learn.factors import hit_factors
from ...royale.jit import jit, jit_vectorised
from ...world.records import Rows, Singles, reserve
from .bins import BINS, EVIDENCE, LEARNER, chance_of, cover, scale
from .evidence import VIEWS
from .features import INPUT_NAMES

NETWORKS = 2
MEMBERS = EVIDENCE + VIEWS
UNITS = 16
GATES = MEMBERS + 2 * UNITS + 1
"""What the context sets: a weight for each member and hidden unit, each unit's bias, and the logit's."""
STACKED, CONSTANT, CHANCE = MEMBERS, MEMBERS + 1, MEMBERS + 2
"""A ballot has a row of bins for each member's vote, then the network's, a row of ones, and the final chances."""
TRIMS = CHANCE

RECORD_WINDOWS = (300, 20, 60)
RECORD_SCALES = (0.05, 0.15, 0.3)
RECORDS = len(RECORD_WINDOWS)
"""A member's records: how much more often it hit than the learner expected, of old and lately; and how often."""
USUAL_HIT_RATE = 0.2
CIRCUMSTANCES = tuple(
    INPUT_NAMES.index(name)
    for name in (
        "distance",
        "speed",
        "flight",
        "firing",
        "from_shot",
        "usual_speed_changes",
        "usual_turn_changes",
        "our_hit_rate",
    )
)
"""The inputs that are part of the context."""
CONTEXT = 3 + len(CIRCUMSTANCES) + RECORDS * MEMBERS

TRUST = np.dtype(
    [
        ("trials", "i8"),
        ("records", "f8", (RECORDS, MEMBERS)),
        ("stiffness", "f8"),
        ("retention", "f8"),
        ("trim", "f8", (TRIMS,)),
        ("curvature", "f8", (TRIMS, TRIMS)),  # the trim solves (curvature + stiffness) x trim = pull
        ("pull", "f8", (TRIMS,)),
    ],
    align=True,
)


class TrimSettings(config.Settings):
    stiffness: float = Field(100, ge=1, description="how hard the trim is held at 0")
    memory: float = Field(1500, ge=10, description="the number of real shots over which the trim forgets")


class Stack:
    def __init__(self, settings: TrimSettings, mixing: Singles, gating: Singles, slots: int, rows: int) -> None:
        self.contexts = np.zeros((rows, CONTEXT), np.float32)
        self.ballots = np.ones((rows, CHANCE + 1, BINS), np.float32)
        self.trial_bins = np.full(slots, -1)
        """By slot, the power bin of the wave on which the members are being tried, or -1."""
        self._trials = reserve((slots, MEMBERS + CHANCE + 1, BINS), np.float32)
        self._fitted = mixing, gating
        self._trust = np.zeros(1, TRUST)
        self._trust["stiffness"], self._trust["retention"] = settings.stiffness, 1 - 1 / settings.memory
        self._work = np.zeros((2, max(BINS, GATES)), np.float32)

    def combine(self, ticks: int, nearest_distance: float, inputs: Singles, opinions: Singles) -> None:
        """Fill a row of `contexts` and `ballots` for each of `opinions`."""
        _fill_contexts(self._trust, ticks, nearest_distance, inputs, self.contexts)
        _vote(self._fitted, self._trust, self._work, self.contexts, opinions, self.ballots)

    def begin_trial(self, slot: int, power_bin: int, opinions: Singles) -> None:
        """Keep the first row of the last `combine` until its wave passes."""
        self.trial_bins[slot] = power_bin
        self._trials[slot, :MEMBERS], self._trials[slot, MEMBERS:] = opinions[0], self.ballots[0]

    def learn(self, waves: Rows) -> None:
        _judge(self._trust, self.trial_bins, self._trials, self._work, waves)


@jit
def _fill_contexts(trusts: Rows, ticks: int, nearest_distance: float, inputs: Singles, contexts: Singles) -> None:
    for row in range(len(contexts)):
        contexts[row, 0] = math.log(min(ticks, 30_000) + 30) / 2 - 4
        contexts[row, 1] = 200 / (ticks + 100)
        contexts[row, 2] = math.log(nearest_distance + 0.3) - 1
        for place, source in enumerate(CIRCUMSTANCES):
            contexts[row, 3 + place] = inputs[row, source]
        for kind in range(RECORDS):
            for member in range(MEMBERS):
                record = trusts[0].records[kind, member]
                contexts[row, CONTEXT - (RECORDS - kind) * MEMBERS + member] = (
                    2 * record / (abs(record) + RECORD_SCALES[kind])
                )


@jit_vectorised
def _vote(
    fitted: tuple[Singles, Singles],
    trusts: Rows,
    work: Singles,
    contexts: Singles,
    opinions: Singles,
    ballots: Singles,
) -> None:
    (mixing, gating), gates, logits = fitted, work[0], work[1]
    for row in range(len(opinions)):
        ballot = ballots[row]
        dense(contexts[row], gating, gates, np.bool_(False))
        for index in range(BINS):
            logits[index] = gates[GATES - 1]
        for member in range(MEMBERS):
            for index in range(BINS):
                vote = opinions[row, member, index]
                if member < NETWORKS:
                    vote = vote / np.float32(2) + np.float32(1)
                elif member < EVIDENCE:
                    vote = np.float32(2) * math.sqrt(vote + np.float32(0.01)) - np.float32(0.6)
                ballot[member, index] = vote
                logits[index] += gates[member] * vote
        for unit in range(UNITS):
            for index in range(BINS):
                total = gates[MEMBERS + UNITS + unit]
                for member in range(MEMBERS):
                    total += mixing[member, unit] * ballot[member, index]
                logits[index] += gates[MEMBERS + unit] * max(total, np.float32(0))
        for index in range(BINS):
            ballot[STACKED, index] = logits[index] / 2 + 1
        for member in range(TRIMS):
            trim = np.float32(trusts[0].trim[member])
            for index in range(BINS):
                logits[index] += trim * ballot[member, index]
        for index in range(BINS):
            ballot[CHANCE, index] = chance_of(logits[index])


@jit_vectorised
def _dot(one: Singles, other: Singles) -> float:
    total = np.float32(0)
    for index in range(BINS):
        total += one[index] * other[index]
    return float(np.float64(total))


@jit
def _judge(trusts: Rows, trial_bins: np.ndarray, trials: Singles, work: Singles, waves: Rows) -> None:
    for wave in waves:
        if trial_bins[wave.slot] == wave.bin:
            low, high = hit_factors(wave)
            scale(work[0], 0.0)
            cover(work[0], low, high, 1.0)
            _keep_records(trusts, trials[wave.slot], work[0])
            _adjust_trim(trusts, trials[wave.slot, MEMBERS:], work[0], work[1])


@jit
def _keep_records(trusts: Rows, trial: Singles, hits: Singles) -> None:
    """Turns every opinion of the `trial` into chances on the way."""
    trust = trusts[0]
    trust.trials += 1
    for index in range(BINS):
        for member in range(NETWORKS):
            trial[member, index] = chance_of(trial[member, index])
        for member in range(EVIDENCE, MEMBERS):
            trial[member, index] = math.exp(2 * trial[member, index] - 2)
    for member in range(MEMBERS):
        total, hit = 0.1 + _dot(trial[member], trial[MEMBERS + CONSTANT]), _dot(trial[member], hits)
        surplus = hit - _dot(trial[member], trial[LEARNER])
        for kind, value in enumerate((surplus, surplus, hit - USUAL_HIT_RATE * total)):
            window = min(trust.trials + 3, RECORD_WINDOWS[kind])
            trust.records[kind, member] += (value / total - trust.records[kind, member]) / window


@jit
def _adjust_trim(trusts: Rows, ballot: Singles, hits: Singles, weighted: Singles) -> None:
    trust = trusts[0]
    trim, curvature, pull = trust.trim, trust.curvature, trust.pull
    for one in range(TRIMS):
        for index in range(BINS):
            weighted[index] = ballot[one, index] * ballot[CHANCE, index] * (1 - ballot[CHANCE, index])
        pull[one] = trust.retention * pull[one] + _dot(ballot[one], hits) - _dot(ballot[one], ballot[CHANCE])
        for other in range(TRIMS):
            bend = _dot(weighted, ballot[other])
            curvature[one, other] = trust.retention * curvature[one, other] + bend
            pull[one] += bend * trim[other]
    for _ in range(4):  # Gauss-Seidel sweeps, which start from the last solution and so need not finish
        for one in range(TRIMS):
            rest = pull[one] - trust.stiffness * trim[one]
            for other in range(TRIMS):
                rest -= curvature[one, other] * trim[other]
            trim[one] += rest / (curvature[one, one] + trust.stiffness)
