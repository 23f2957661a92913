"""Weighs the members' opinions of each bin into one chance, trusting each by its record on this target.

A fitted network does most of it. A trim, a logistic regression kept up by Newton steps, corrects it for the target.
"""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from ...config import settings as config
from ...learn.dense import dense
from ...learn.factors import hit_factors
from ...learn.lanes import LANES, clear, exp, larger, load, spread, sqrt, store, total
from ...royale.jit import jit
from ...world.records import Row, Rows, Singles, reserve
from .bins import BINS, EVIDENCE, LEARNER, chance_of, cover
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


class Stack(NamedTuple):
    mixing: Singles
    gating: Singles
    contexts: Singles
    ballots: Singles
    trial_bins: np.ndarray
    """By slot, the power bin of the wave on which the members are being tried, or -1."""
    trials: Singles
    trust: Rows
    work: Singles


def new_stack(settings: TrimSettings, mixing: Singles, gating: Singles, slots: int, rows: int) -> Stack:
    trust = np.zeros(1, TRUST)
    trust["stiffness"], trust["retention"] = settings.stiffness, 1 - 1 / settings.memory
    tables = np.zeros((rows, CONTEXT), np.float32), np.ones((rows, CHANCE + 1, BINS), np.float32)
    trials = np.full(slots, -1), reserve((slots, MEMBERS + CHANCE + 1, BINS), np.float32)
    return Stack(mixing, gating, *tables, *trials, trust, np.zeros((2, max(BINS, GATES)), np.float32))


@jit
def combine(stack: Stack, ticks: int, nearest_distance: float, inputs: Singles, opinions: Singles) -> None:
    """Fill a row of `contexts` and `ballots` for each of `opinions`."""
    for row in range(len(opinions)):
        _fill_context(stack.trust[0], ticks, nearest_distance, inputs[row], stack.contexts[row])
        dense(stack.contexts[row], stack.gating, stack.work[0], False)
        for first in range(0, BINS, LANES):
            _vote(stack.mixing, stack.work[0], stack.trust[0], opinions[row], stack.ballots[row], first)


@jit
def begin_trial(stack: Stack, slot: int, power_bin: int, opinions: Singles) -> None:
    """Keep the first row of the last `combine` until its wave passes."""
    stack.trial_bins[slot] = power_bin
    for row in range(MEMBERS + CHANCE + 1):
        kept = opinions[0, row] if row < MEMBERS else stack.ballots[0, row - MEMBERS]
        for first in range(0, BINS, LANES):
            store(stack.trials[slot, row], first, load(kept, first))


@jit
def _fill_context(trust: Row, ticks: int, nearest_distance: float, inputs: Singles, context: Singles) -> None:
    context[0] = math.log(min(ticks, 30_000) + 30) / 2 - 4
    context[1] = 200 / (ticks + 100)
    context[2] = math.log(nearest_distance + 0.3) - 1
    for place, source in enumerate(CIRCUMSTANCES):
        context[3 + place] = inputs[source]
    for kind in range(RECORDS):
        for member in range(MEMBERS):
            record = trust.records[kind, member]
            context[CONTEXT - (RECORDS - kind) * MEMBERS + member] = 2 * record / (abs(record) + RECORD_SCALES[kind])


@jit
def _vote(mixing: Singles, gates: Singles, trust: Row, opinions: Singles, ballot: Singles, first: int) -> None:
    """For the lanes of bins from `first` on."""
    logits = spread(gates[GATES - 1])
    for member in range(MEMBERS):
        vote = load(opinions[member], first)
        if member < NETWORKS:
            vote = vote * 0.5 + 1
        elif member < EVIDENCE:
            vote = 2 * sqrt(vote + 0.01) - 0.6
        store(ballot[member], first, vote)
        logits += gates[member] * vote
    for unit in range(UNITS):
        sums = spread(gates[MEMBERS + UNITS + unit])
        for member in range(MEMBERS):
            sums += mixing[member, unit] * load(ballot[member], first)
        logits += gates[MEMBERS + unit] * larger(sums, 0)
    store(ballot[STACKED], first, logits * 0.5 + 1)
    for member in range(TRIMS):
        logits += trust.trim[member] * load(ballot[member], first)
    store(ballot[CHANCE], first, chance_of(logits))


@jit
def _dot(one: Singles, other: Singles) -> float:
    sums = spread(0)
    for first in range(0, BINS, LANES):
        sums += load(one, first) * load(other, first)
    return float(np.float64(total(sums)))


@jit
def judge_trials(stack: Stack, waves: Rows) -> None:
    hits = stack.work[0]
    for wave in waves:
        if stack.trial_bins[wave.slot] == wave.bin:
            low, high = hit_factors(wave)
            clear(hits)
            cover(hits, low, high, 1.0)
            _keep_records(stack.trust, stack.trials[wave.slot], hits)
            _adjust_trim(stack.trust, stack.trials[wave.slot][MEMBERS:], hits, stack.work[1])


@jit
def _keep_records(trusts: Rows, trial: Singles, hits: Singles) -> None:
    """Turns every opinion of the `trial` into chances on the way."""
    trust = trusts[0]
    trust.trials += 1
    for first in range(0, BINS, LANES):
        for member in range(NETWORKS):
            store(trial[member], first, chance_of(load(trial[member], first)))
        for member in range(EVIDENCE, MEMBERS):
            store(trial[member], first, exp(2 * load(trial[member], first) - 2))
    for member in range(MEMBERS):
        mass, hit = 0.1 + _dot(trial[member], trial[MEMBERS + CONSTANT]), _dot(trial[member], hits)
        surplus = hit - _dot(trial[member], trial[LEARNER])
        for kind, value in enumerate((surplus, surplus, hit - USUAL_HIT_RATE * mass)):
            window = min(trust.trials + 3, RECORD_WINDOWS[kind])
            trust.records[kind, member] += (value / mass - trust.records[kind, member]) / window


@jit
def _adjust_trim(trusts: Rows, ballot: Singles, hits: Singles, weighted: Singles) -> None:
    trust = trusts[0]
    trim, curvature, pull = trust.trim, trust.curvature, trust.pull
    for one in range(TRIMS):
        for first in range(0, BINS, LANES):
            chances = load(ballot[CHANCE], first)
            store(weighted, first, load(ballot[one], first) * chances * (1 - chances))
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
