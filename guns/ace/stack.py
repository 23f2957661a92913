"""Weighs the members' opinions of each bin into one logit, trusting each as far as its record on this target warrants."""

import math

import numpy as np

from ...royale.geometry import escape_angle
from ...royale.jit import jit, jit_vectorised
from ..scene import Rows
from .bins import BINS, chance_of, cover, half_width, hit_factors, scale
from .dense import Singles, dense
from .evidence import VIEWS
from .features import CIRCULAR, HABITS, LINEAR, SHOOTER, SITUATION, describe_shot
from .learner import Layers, predict

NETWORKS = 3
PRIOR, STEADY, QUICK, ORBITAL, BODILY, STRAIGHT, CURVED, EVIDENCE = 0, 1, 2, 3, 5, 7, 8, 9
MEMBERS = EVIDENCE + VIEWS
"""The networks give logits and all others chances. Each kind of precedent has a broad and a sharp opinion."""
UNITS = 16
RECORDS = 3
CIRCUMSTANCES = 12
CONTEXT = CIRCUMSTANCES + RECORDS * MEMBERS
GATES = MEMBERS + 2 * UNITS + 1
"""What the context sets: a weight for each member and hidden unit, each unit's bias, and the logit's."""

RECORD_WINDOWS = (300, 20, 60)
RECORD_SCALES = (0.05, 0.15, 0.3)
"""A member's records: how much more often than the steady learner expected it hit, lately and of old; and how often."""


class Stack:
    def __init__(self, mixing: Singles, gating: Singles, slots: int) -> None:
        self.mixing, self.gating = mixing, gating
        self.records = np.zeros((RECORDS + 1, MEMBERS))
        """The last row counts the trials."""
        self.trial_bins = np.full(slots, -1)
        """By slot, the power bin of the wave on which the members are being tried, if any."""
        self.trials = np.zeros((slots, MEMBERS, BINS), np.float32)
        self.work = np.zeros((MEMBERS + 3, max(BINS, GATES)), np.float32)

    def learn(self, waves: Rows) -> None:
        _judge(self.records, self.trial_bins, self.trials, self.work, waves)


@jit
def consult_networks(
    at_launch: Rows,
    situations: Singles,
    slot: int,
    speeds: np.ndarray,
    networks: tuple[Layers, Layers, Layers],
    units: Singles,
    inputs: Singles,
    opinions: Singles,
) -> None:
    """Fill in the inputs for each speed, and the opinions that follow from them alone."""
    scene = at_launch[slot]
    for row in range(len(speeds)):
        describe_shot(scene, situations[slot], speeds[row], inputs[row])
        for member in range(NETWORKS):
            predict(networks[member], inputs[row], units, opinions[row, member])
        half = half_width(scene.distance, escape_angle(speeds[row]))
        for member, factor in ((STRAIGHT, inputs[row, LINEAR]), (CURVED, inputs[row, CIRCULAR])):
            scale(opinions[row, member], 0.0)
            cover(opinions[row, member], factor - half, factor + half, 1.0)


@jit
def _judge(records: np.ndarray, trial_bins: np.ndarray, trials: Singles, work: Singles, waves: Rows) -> None:
    for wave in waves:
        if trial_bins[wave.slot] != wave.bin:
            continue
        opinions, hits = trials[wave.slot], work[0]
        low, high = hit_factors(wave)
        scale(hits, 0.0)
        cover(hits, low, high, 1.0)
        for index in range(BINS):
            for member in range(NETWORKS):
                opinions[member, index] = chance_of(opinions[member, index])
        for member in range(MEMBERS):
            total, hit, expected = 0.1, 0.0, 0.0
            for index in range(BINS):
                total += opinions[member, index]
                hit += opinions[member, index] * hits[index]
                expected += opinions[member, index] * opinions[STEADY, index]
            records[RECORDS, member] += 1
            for kind, value in enumerate((hit - expected, hit - expected, hit - 0.2 * total)):
                window = min(records[RECORDS, member] + 3, RECORD_WINDOWS[kind])
                records[kind, member] += (value / total - records[kind, member]) / window


@jit
def _fill_context(inputs: Singles, seen: tuple[float, float, float], records: np.ndarray, context: Singles) -> None:
    ticks, orbital_distance, bodily_distance = seen
    context[0] = math.log(min(ticks, 30_000) + 30) / 2 - 4
    context[1] = 200 / (ticks + 100)
    context[2], context[3] = math.log(orbital_distance + 0.3) - 1, math.log(bodily_distance + 0.3) - 1
    for place, source in enumerate((0, SITUATION + 3, SHOOTER + 2, SHOOTER + 5, HABITS + 2, HABITS + 3, HABITS + 5, 3)):
        context[4 + place] = inputs[source]
    for kind in range(RECORDS):
        for member in range(MEMBERS):
            record = records[kind, member]
            context[CIRCUMSTANCES + kind * MEMBERS + member] = 2 * record / (abs(record) + RECORD_SCALES[kind])


@jit_vectorised
def _weigh(opinions: Singles, mixing: Singles, gates: Singles, work: Singles, logits: Singles) -> None:
    for index in range(BINS):
        logits[index] = gates[GATES - 1]
    for member in range(MEMBERS):
        for index in range(BINS):
            value = opinions[member, index]
            work[member, index] = value / 2 + 1 if member < NETWORKS else 2 * math.sqrt(value + np.float32(0.01)) - 0.6
            logits[index] += gates[member] * work[member, index]
    hidden = work[MEMBERS]
    for unit in range(UNITS):
        for index in range(BINS):
            total = gates[MEMBERS + UNITS + unit]
            for member in range(MEMBERS):
                total += mixing[member, unit] * work[member, index]
            hidden[index] = max(total, np.float32(0))
        for index in range(BINS):
            logits[index] += gates[MEMBERS + unit] * hidden[index]


@jit
def combine(
    mixing: Singles,
    gating: Singles,
    records: np.ndarray,
    work: Singles,
    seen: tuple[float, float, float],
    inputs: Singles,
    opinions: Singles,
    contexts: Singles,
    chances: Singles,
) -> None:
    """`seen` is the count of ticks, and the distance of the nearest precedent of each kind."""
    gates = work[MEMBERS + 1]
    for row in range(len(opinions)):
        _fill_context(inputs[row], seen, records, contexts[row])
        dense(contexts[row], gating, gates, len(gates) == 0)
        _weigh(opinions[row], mixing, gates, work, chances[row])
        for index in range(BINS):
            chances[row, index] = chance_of(chances[row, index])
