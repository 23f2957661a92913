"""The guess-factor bins that all members of `ace` speak in: -1 to 1, positive along the target's orbit."""

import math

from ...learn.factors import bin_place
from ...learn.lanes import LANES, Lanes, counting_from, exp, larger, load, smaller, store
from ...royale.jit import jit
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


@jit
def cover(chances: Singles, low: float, high: float, weight: float) -> None:
    """Add `weight` to the bins from factor `low` to `high`, and its share to the two that are partly covered."""
    start, end = bin_place(low, BINS, 1.0), bin_place(high, BINS, 1.0)
    for first in range(0, BINS, LANES):
        edges = counting_from(first)
        store(chances, first, load(chances, first) + weight * larger(smaller(edges + 1, end) - larger(edges, start), 0))


@jit
def scale(chances: Singles, factor: float) -> None:
    for first in range(0, len(chances), LANES):
        store(chances, first, load(chances, first) * factor)


@jit
def chance_of(logits: Lanes) -> Lanes:
    return 1 / (1 + exp(0 - logits))
