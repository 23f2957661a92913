"""Intervals that take a round, not a tick, as the independent unit."""

from collections.abc import Callable
from typing import TypedDict

import numpy as np
from scipy import special

from ...guns.gun import Floats

LEVEL = 0.95


class Estimate(TypedDict):
    value: float | None
    interval: list[float] | None
    """None if fewer than two rounds have a say."""


def jackknife(sums: Floats, statistic: Callable[..., Floats]) -> Estimate:
    """`sums` has a row for each round; `statistic` takes the totals of its columns, in order."""
    sums = sums[sums.any(axis=1)]
    totals, rounds = sums.sum(axis=0), len(sums)
    with np.errstate(all="ignore"):
        value = float(statistic(*totals))
        without_each = statistic(*(totals - sums).T)
    if not np.isfinite(value):
        return {"value": None, "interval": None}
    if rounds < 2 or not np.isfinite(without_each).all():
        return {"value": value, "interval": None}
    margin = float(special.stdtrit(rounds - 1, (1 + LEVEL) / 2) * np.sqrt((rounds - 1) * np.var(without_each)))
    return {"value": value, "interval": [value - margin, value + margin]}


def percent(counts: Floats, samples: Floats) -> Estimate:
    """A sum as a percentage of the samples, from both by round."""
    return jackknife(np.column_stack((counts, samples)).astype(float), lambda count, total: 100 * count / total)


class Rate(TypedDict):
    samples: int
    hits: int
    hit_rate: float | None
    interval: list[float] | None


def hit_rate(hits: Floats, samples: Floats) -> Rate:
    estimate = percent(hits, samples)
    interval = estimate["interval"] and [min(max(end, 0.0), 100.0) for end in estimate["interval"]]
    return {"samples": int(samples.sum()), "hits": int(hits.sum()), "hit_rate": estimate["value"], "interval": interval}


def sign(estimate: Estimate) -> int:
    """1 or -1 if the whole interval lies above or below 0, and otherwise 0."""
    low, high = estimate["interval"] or (0, 0)
    return (low > 0) - (high < 0)


def show(value: float | None, interval: list[float] | None = None, spec: str = ".1f") -> str:
    if value is None:
        return "-"
    return f"{value:{spec}}" + (f" [{interval[0]:{spec}}, {interval[1]:{spec}}]" if interval else "")


def show_margin(value: float | None, interval: list[float] | None, spec: str = ".1f") -> str:
    """The same as `show`, for narrow columns."""
    if value is None or not interval:
        return show(value, spec=spec)
    return f"{value:{spec}} ±{max(abs(end - value) for end in interval):{spec.lstrip('+')}}"
