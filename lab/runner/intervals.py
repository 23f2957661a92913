"""95% intervals for means over a fixed number of battles."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from scipy.special import stdtrit

UNSEEN_OUTLIERS = 2.3
"""A run that should have this many rare bad battles on average has none in one case of ten."""

Interval = tuple[float, float]


def half_width(groups: Sequence[Sequence[float]], outlier: float) -> float:
    """Of the sum of all the values, each group being alike battles. It is Welch's t interval.

    It is at least as wide as the rare bad battles that a run may have missed, each of which moves the sum by `outlier`.
    """
    if min(map(len, groups)) < 2:  # the differences between the groups then count as noise too
        groups = [[value for group in groups for value in group]]
    if len(groups[0]) < 2:
        return math.inf
    parts = [(len(group) * variance(group), len(group) - 1) for group in groups]
    if (total := sum(part for part, _ in parts)) < 1e-18:
        return UNSEEN_OUTLIERS * outlier
    freedom = total**2 / sum(part**2 / its_freedom for part, its_freedom in parts)
    return max(float(stdtrit(freedom, 0.975)) * math.sqrt(total), UNSEEN_OUTLIERS * outlier)


def mean_of_means(pairings: Sequence[Sequence[float]], outlier: float, most: float = 100) -> tuple[float, Interval]:
    """Each pairing weighs the same, however many battles it has. The interval stays between 0 and `most`."""
    mean = fmean(map(fmean, pairings))
    groups = [[(value - mean) / len(values) / len(pairings) for value in values] for values in pairings]
    half = half_width(groups, outlier / sum(map(len, groups)))
    return mean, (max(mean - half, 0), min(mean + half, most))
