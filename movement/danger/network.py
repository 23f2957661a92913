"""The chance that an enemy's bullet flies at each angle: the estimators' curves, blended by a fitted network."""

import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...learn.dense import dense
from ...learn.lanes import LANES, Lanes, exp, highest, larger, load, spread, store, total
from ...learn.models import ModelKind
from ...royale.jit import jit, jit_vectorised
from ...world.records import Row, Singles
from .estimators import CURVE_NAMES, CURVES, DODGES, SHOTS, Memory
from .model import BIN_WIDTH, BINS, bin_of
from .situation import FEATURES, FROM_SHOT

HIDDEN = 32
FORGETTING = (0.999, 0.98)
"""A wave's worth of forgetting, in the long and the short record of each curve."""
CONTEXT = FROM_SHOT + 3 + len(FORGETTING) * (CURVES + 1)

RECORD = np.dtype([("shots", "f4"), ("tested", "f4")], align=True)
"""How well a curve has foretold: its height at the bullets that showed, and its area where one would have shown.

Their ratio does not depend on where we chose to drive, as a plain score on the bullets that hit us would.
There is a row for each rate of forgetting, and a last column for a flat curve: the enemy's hit rate against chance.
"""


class Network(NamedTuple):
    """The context sets a gain for each curve, a bias for the blend and a direct weight for each curve."""

    context_in: Singles
    context_out: Singles
    blend_in: Singles
    blend_middle: Singles
    blend_out: Singles


LAYER_SIZES = (CONTEXT, HIDDEN, 2 * CURVES + HIDDEN), (CURVES, HIDDEN, HIDDEN, 1)
_SHAPES = [(inputs + 1, outputs) for sizes in LAYER_SIZES for inputs, outputs in itertools.pairwise(sizes)]
DANGER = ModelKind(
    "danger",
    Path(__file__).with_name("danger.npz"),
    dict(zip(Network._fields, _SHAPES, strict=True)),
    (*FEATURES[:FROM_SHOT], "power", "shots_seen", "waves_seen", *CURVE_NAMES),
)


@jit
def note_shot(records: np.ndarray, curves: Singles, factor: float) -> None:
    index = bin_of(factor)
    for span in range(len(FORGETTING)):
        for curve in range(CURVES + 1):
            records[span, curve].shots += curves[curve, index] if curve < CURVES else 1.0


@jit_vectorised
def note_test(records: np.ndarray, curves: Singles, tested: Singles) -> float:
    """A wave has passed, whose bullet would have shown in the share `tested` of each bin. Returns the skill."""
    for curve in range(CURVES + 1):
        area = 0.0
        for index in range(BINS):
            area += tested[index] * (curves[curve, index] if curve < CURVES else 1.0)
        for span in range(len(FORGETTING)):
            record = records[span, curve]
            record.shots *= FORGETTING[span]
            record.tested = record.tested * FORGETTING[span] + area * BIN_WIDTH / 2
    return gun_skill(records, 0)


@jit
def gun_skill(records: np.ndarray, span: int) -> float:
    """How often the enemy's bullets are where we or ours are, over how often blind ones would be."""
    return float((records[span, CURVES].shots + 1) / (records[span, CURVES].tested + 1))


@jit
def fill_context(
    context: Singles, records: np.ndarray, memories: tuple[Memory, ...], situation: Singles, wave: Row
) -> None:
    for index in range(FROM_SHOT):
        context[index] = 2 * situation[index] - 1
    context[FROM_SHOT] = wave.power - 1.5
    context[FROM_SHOT + 1] = math.log(1 + min(memories[SHOTS].added[0], 400)) / 3 - 1
    context[FROM_SHOT + 2] = math.log(1 + min(memories[DODGES].added[0], 3000)) / 4 - 1
    index = FROM_SHOT + 3
    for span in range(len(FORGETTING)):
        overall = gun_skill(records, span)
        for curve in range(CURVES):
            record = records[span, curve]
            context[index] = 2 * math.log((record.shots + 0.5) / (overall * record.tested + 0.5))
            index += 1
        context[index] = math.log(overall)
        index += 1


@jit
def blend(network: Network, context: Singles, curves: Singles, chances: Singles) -> None:
    """Fill `chances`, which sum to 1 over the bins. The bins are the lanes."""
    steering, hidden = np.empty(2 * CURVES + HIDDEN, np.float32), np.empty((HIDDEN + CURVES, LANES), np.float32)
    inputs, tops = hidden[HIDDEN:], spread(-np.inf)
    dense(context, network.context_in, hidden[0], True)
    dense(hidden[0], network.context_out, steering, False)
    for first in range(0, BINS, LANES):
        logits = spread(0)
        for curve in range(CURVES):
            store(inputs[curve], 0, load(curves[curve], first) * (1 + steering[curve]))
            logits += load(curves[curve], first) * steering[CURVES + curve]
        for unit in range(HIDDEN):
            store(hidden[unit], 0, larger(_unit(inputs, network.blend_in, unit) + steering[2 * CURVES + unit], 0))
        for unit in range(HIDDEN):
            logits += larger(_unit(hidden, network.blend_middle, unit), 0) * network.blend_out[unit, 0]
        store(chances, first, logits)
        tops = larger(tops, logits)
    sums = spread(0)
    for first in range(0, BINS, LANES):
        store(chances, first, exp(load(chances, first) - highest(tops)))
        sums += load(chances, first)
    for first in range(0, BINS, LANES):
        store(chances, first, load(chances, first) / total(sums))


@jit
def _unit(inputs: Singles, layer: Singles, unit: int) -> Lanes:
    sums = spread(layer[-1, unit])
    for source in range(len(layer) - 1):
        sums += layer[source, unit] * load(inputs[source], 0)
    return sums
