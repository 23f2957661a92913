"""Histograms of guess factors: offsets from the line of sight, as shares of the escape angle along the orbit."""

import math

from ..royale.geometry import escape_angle
from ..royale.jit import jit
from .gun import DISTRIBUTION_BIN_DEGREES
from .neighbours import Singles
from .scene import Row

BINS = 96
WIDEST_FACTOR = 1.1
"""A little over 1, since a bullet leaves a tick after it is aimed."""
BINS_PER_FACTOR = BINS / (2 * WIDEST_FACTOR)
CENTRE_BIN = (BINS - 1) / 2


@jit
def hit_factors(wave: Row) -> tuple[float, float]:
    """The middle and the half width of the guess factors that would have hit."""
    escape = escape_angle(wave.bullet_speed)
    return wave.orbit * (wave.low + wave.high) / (2 * escape), (wave.high - wave.low) / (2 * escape)


@jit
def add_bump(histogram: Singles, factor: float, half_width: float, height: float) -> None:
    """Add a parabola, which unlike a box has one highest bin."""
    middle = max(0.0, min(BINS - 1.0, CENTRE_BIN + factor * BINS_PER_FACTOR))
    reach = max(half_width * BINS_PER_FACTOR, 1.5)
    curve = height / (reach * reach)
    for index in range(max(math.ceil(middle - reach), 0), min(math.floor(middle + reach) + 1, BINS)):
        histogram[index] += height - curve * (index - middle) ** 2


@jit
def peak(histogram: Singles) -> tuple[float, float, float]:
    """The best guess factor, its bin's weight and the total weight. Head-on for an empty histogram."""
    best, highest, total = 0, 0.0, 0.0
    for index in range(BINS):
        total += histogram[index]
        if histogram[index] > highest:
            best, highest = index, histogram[index]
    if highest == 0:
        return 0.0, 0.0, 0.0
    before, after = histogram[max(best - 1, 0)], histogram[min(best + 1, BINS - 1)]
    between_bins = (after - before) / (2 * max(2 * highest - before - after, 1e-30))
    return (best + between_bins - CENTRE_BIN) / BINS_PER_FACTOR, highest, total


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
