"""95% intervals for means over a fixed number of battles."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, variance

from scipy.special import stdtrit

Interval = tuple[float, float]


def half_width(groups: Iterable[Sequence[float]], outlier: float) -> float:
    """Of the sum of all the values, each group being alike battles. It is Welch's t interval.

    The variance is at least that of one value `outlier` away, since a short run may have seen no rare bad battle.
    A group of one is taken to vary as the others do.
    """
    groups = list(groups)
    parts = [(len(group) * variance(group), len(group) - 1) for group in groups if len(group) > 1]
    if not parts:
        return math.inf
    seen, counted = sum(part for part, _ in parts), sum(freedom + 1 for _, freedom in parts)
    total = seen * sum(map(len, groups)) / counted
    if total <= outlier**2:
        return float(stdtrit(counted - len(parts), 0.975)) * outlier
    freedom = seen**2 / sum(part**2 / its_freedom for part, its_freedom in parts)
    return float(stdtrit(freedom, 0.975)) * math.sqrt(total)


def mean_of_means(pairings: Sequence[Sequence[float]], outlier: float, most: float = 100) -> tuple[float, Interval]:
    """Each pairing weighs the same, however many battles it has. The interval stays between 0 and `most`."""
    mean = fmean(map(fmean, pairings))
    groups = [[(value - mean) / len(values) / len(pairings) for value in values] for values in pairings]
    if min(map(len, groups)) < 2:  # the differences between the pairings then count as noise too
        groups = [[value for group in groups for value in group]]
    half = half_width(groups, outlier / sum(map(len, groups)))
    return mean, (max(mean - half, 0), min(mean + half, most))
