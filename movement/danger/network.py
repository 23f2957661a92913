"""The chance that an enemy's bullet flies at each angle: the estimators' curves, blended by a fitted network."""

import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...learn.dense import add_inputs, dense
from ...learn.lanes import LANES, Lanes, clear, exp, highest, larger, load, spread, store, total
from ...learn.models import Earlier, Model, ModelKind
from ...royale.jit import jit, jit_vectorised
from ...world.records import Row, Singles
from .estimators import CURVE_NAMES, CURVES, DODGES, SHOTS, Memory
from .model import BIN_WIDTH, BINS, bin_of
from .situation import FEATURES, FROM_SHOT

HIDDEN = 32
FORGETTING = (0.999, 0.98)
"""A wave's worth of forgetting, in the long and the short record of each curve."""
FIRST_RECORD = FROM_SHOT + 3
CONTEXT = FIRST_RECORD + len(FORGETTING) * (CURVES + 1)
AIM_FEATURES = tuple(place for place, name in enumerate(FEATURES) if name not in ("from_shot", "clock"))
INPUTS = CONTEXT + len(AIM_FEATURES)
"""The context, and then the inputs of the usual aims."""
USUAL_AIMS, AIM_POINTS = 2, 32
"""Curves that a network draws from the situation alone, at so many points: where guns tend to fire in such a one."""
BLENDED = CURVES + USUAL_AIMS
BETWEEN_POINTS = np.maximum(
    1 - abs(np.subtract.outer(np.arange(AIM_POINTS) + 0.5, (np.arange(BINS) + 0.5) * AIM_POINTS / BINS)), 0
).astype(np.float32)
"""Each point's share in each bin."""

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
    aims_in: Singles
    aims_middle: Singles
    aims_out: Singles


LAYER_SIZES = (
    (CONTEXT, HIDDEN, 2 * BLENDED + HIDDEN),
    (BLENDED, HIDDEN, HIDDEN, 1),
    (len(AIM_FEATURES), HIDDEN, HIDDEN, USUAL_AIMS * AIM_POINTS),
)
_SHAPES = [(inputs + 1, outputs) for sizes in LAYER_SIZES for inputs, outputs in itertools.pairwise(sizes)]
_CONTEXT_NAMES = *FEATURES[:FROM_SHOT], "power", "shots_seen", "waves_seen"
FIRST_CURVES = 29
"""Those that a model of version 0.1.0 knows."""


def _widened(old: Model) -> Model:
    """A model of version 0.1.0 gives no weight to what has been added since."""
    added, first = BLENDED - FIRST_CURVES, FIRST_RECORD + FIRST_CURVES
    records = np.repeat([first, first + FIRST_CURVES + 1], CURVES - FIRST_CURVES)
    aims = {name: np.zeros(shape, np.float32) for name, shape in zip(Network._fields, _SHAPES, strict=True)}
    return aims | old | {
        "context_in": np.insert(old["context_in"], records, 0, 0),
        "context_out": np.insert(old["context_out"], np.repeat([FIRST_CURVES, 2 * FIRST_CURVES], added), 0, 1),
        "blend_in": np.insert(old["blend_in"], [FIRST_CURVES] * added, 0, 0),
    }  # fmt: skip


DANGER = ModelKind(
    "danger",
    Path(__file__).with_name("danger.npz"),
    dict(zip(Network._fields, _SHAPES, strict=True)),
    (*_CONTEXT_NAMES, *CURVE_NAMES, *(FEATURES[place] for place in AIM_FEATURES)),
    Earlier(
        dict(zip(Network._fields, [(78, 32), (33, 90), (30, 32), (33, 32), (33, 1)], strict=False)),
        (*_CONTEXT_NAMES, *CURVE_NAMES[:FIRST_CURVES]),
        _widened,
    ),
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
    for place, feature in enumerate(AIM_FEATURES):
        context[CONTEXT + place] = 4 * situation[feature] - 2
    index = FIRST_RECORD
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
    steering, hidden = np.empty(2 * BLENDED + HIDDEN, np.float32), np.empty((HIDDEN + BLENDED, LANES), np.float32)
    inputs, tops, aims = hidden[HIDDEN:], spread(-np.inf), np.empty((USUAL_AIMS, BINS), np.float32)
    dense(context[CONTEXT:], network.aims_in, hidden[0], True)
    dense(hidden[0], network.aims_middle, hidden[1], True)
    dense(hidden[1], network.aims_out, steering, False)
    for aim in range(USUAL_AIMS):
        clear(aims[aim])
        add_inputs(steering[aim * AIM_POINTS :], BETWEEN_POINTS, aims[aim], aims[aim], False)
    dense(context, network.context_in, hidden[0], True)
    dense(hidden[0], network.context_out, steering, False)
    for first in range(0, BINS, LANES):
        logits = spread(0)
        for curve in range(BLENDED):
            heights = load(curves[curve] if curve < CURVES else aims[curve - CURVES], first)
            store(inputs[curve], 0, heights * (1 + steering[curve]))
            logits += heights * steering[BLENDED + curve]
        for unit in range(HIDDEN):
            store(hidden[unit], 0, larger(_unit(inputs, network.blend_in, unit) + steering[2 * BLENDED + unit], 0))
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
