"""The guess-factor bins that all members of `ace` speak in: -1 to 1, positive along the target's orbit."""

import math

import numpy as np

from ...learn.factors import bin_place
from ...royale.jit import jit, jit_vectorised
from ...royale.rules import TANK_RADIUS
from ...world.records import Singles

BINS = 64
PRIOR, LEARNER, BROAD, SHARP, STRAIGHT, CURVED, EVIDENCE = range(7)
"""The members' rows in a table of opinions. The networks give logits and the next four chances; the views follow."""
SWEPT_RADIUS = TANK_RADIUS + 1.5
"""A moving tank is a slightly wider mark, since a bullet takes two or three ticks to pass it."""


@jit
def half_width(distance: float, escape: float) -> float:
    """Half of a tank's width, in guess factors of `escape` degrees."""
    return math.degrees(SWEPT_RADIUS / max(distance, SWEPT_RADIUS)) / escape


@jit_vectorised
def cover(chances: Singles, low: float, high: float, weight: float) -> None:
    """Add `weight` to the bins from factor `low` to `high`, and its share to the two that are partly covered."""
    start, end = np.float32(bin_place(low, BINS, 1.0)), np.float32(bin_place(high, BINS, 1.0))
    for index in range(int(max(float(start), 0.0)), int(min(float(end) + 1, BINS))):
        edge = np.float32(np.int32(index))
        chances[index] += np.float32(weight) * max(min(end, edge + np.float32(1)) - max(start, edge), np.float32(0))


@jit_vectorised
def scale(chances: Singles, factor: float) -> None:
    for index in range(len(chances)):
        chances[index] *= np.float32(factor)


@jit
def chance_of(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
