"""The histograms of guess factors that the plain statistical guns fire at the peak of."""

import math

from ..learn.factors import add_bump
from ..learn.lanes import LANES, first_highest, load, spread, total
from ..royale.geometry import escape_angle
from ..royale.jit import jit
from ..royale.rules import limit
from ..world.records import Row, Singles
from .gun import DISTRIBUTION_BIN_DEGREES

BINS = 96
WIDEST_FACTOR = 1.1
"""A little over 1, since a bullet leaves a tick after it is aimed."""
BINS_PER_FACTOR = BINS / (2 * WIDEST_FACTOR)
CENTRE_BIN = (BINS - 1) / 2


@jit
def add_visit(histogram: Singles, factor: float, half_width: float, height: float) -> None:
    add_bump(histogram, BINS, WIDEST_FACTOR, limit(factor, CENTRE_BIN / BINS_PER_FACTOR), half_width, height, 1)


@jit
def peak(histogram: Singles) -> tuple[float, float, float]:
    """The best guess factor, its bin's weight and the total weight. Head-on for an empty histogram."""
    best, sums = first_highest(histogram), spread(0)
    for first in range(0, BINS, LANES):
        sums += load(histogram, first)
    highest = float(histogram[best])
    if highest == 0:
        return 0.0, 0.0, 0.0
    before, after = histogram[max(best - 1, 0)], histogram[min(best + 1, BINS - 1)]
    between_bins = (after - before) / (2 * max(2 * highest - before - after, 1e-30))
    return (best + between_bins - CENTRE_BIN) / BINS_PER_FACTOR, highest, float(total(sums))


@jit
def aim_at_peak(scene: Row, histogram: Singles, aim: Row, distribution: Singles) -> None:
    """Fill in an aim, and its distribution if that has any bins."""
    factor, aim.confidence, aim.weight = peak(histogram)
    degrees_per_factor = scene.orbit * escape_angle(aim.bullet_speed)
    aim.angle = scene.bearing + factor * degrees_per_factor
    for index in range(len(distribution)):
        offset = (index + 0.5 - len(distribution) / 2) * DISTRIBUTION_BIN_DEGREES
        place = CENTRE_BIN + offset / degrees_per_factor * BINS_PER_FACTOR
        below = math.floor(place)
        if abs(offset - factor * degrees_per_factor) <= DISTRIBUTION_BIN_DEGREES / 2:
            distribution[index] = aim.confidence
        elif 0 <= below < BINS - 1:
            distribution[index] = histogram[below] + (place - below) * (histogram[below + 1] - histogram[below])
        else:
            distribution[index] = 0
