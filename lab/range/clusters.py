"""Intervals that take a round, not a tick, as the independent unit."""

from collections.abc import Callable, Mapping
from typing import Any, TypedDict

import numpy as np
from scipy import special

from ...world.records import Floats

LEVEL = 0.95


class Estimate(TypedDict):
    value: float | None
    interval: list[float] | None
    """None if fewer than two rounds have a say."""


def jackknife(sums: Floats, statistic: Callable[..., Floats], low: float = -np.inf, high: float = np.inf) -> Estimate:
    """`sums` has a row for each round. `statistic` takes the totals of its columns, and lies from `low` to `high`."""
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
    return {"value": value, "interval": [max(value - margin, min(low, value)), min(value + margin, max(high, value))]}


def mean(sums: Floats, samples: Floats, low: float = -np.inf, high: float = np.inf) -> Estimate:
    """Of all samples, from their sum and their number in each round."""
    return jackknife(np.column_stack((sums, samples)).astype(float), np.divide, low, high)


def points(extra_hits: Floats, samples: Floats) -> Estimate:
    """A difference of two hit rates on the same samples, from how many more hits one has in each round."""
    return mean(100 * extra_hits, samples, -100.0, 100.0)


class Rate(TypedDict):
    samples: int
    hits: int
    hit_rate: float | None
    interval: list[float] | None


def hit_rate(hits: Floats, samples: Floats) -> Rate:
    rate = mean(100 * hits, samples, 0.0, 100.0)
    return {
        "samples": int(samples.sum()),
        "hits": int(hits.sum()),
        "hit_rate": rate["value"],
        "interval": rate["interval"],
    }


def sign(estimate: Estimate) -> int:
    """1 or -1 if the whole interval lies above or below 0, and otherwise 0."""
    low, high = estimate["interval"] or (0, 0)
    return (low > 0) - (high < 0)


def show(value: float | None, interval: list[float] | None = None, spec: str = ".1f") -> str:
    if value is None:
        return "-"
    return f"{value:{spec}}" + (f" [{interval[0]:{spec}}, {interval[1]:{spec}}]" if interval else "")


def show_rate(rate: Mapping[str, Any] | None) -> str:
    return show(rate["hit_rate"], rate["interval"]) if rate else "-"


def show_margin(estimate: Mapping[str, Any] | None, spec: str = "+.1f") -> str:
    """As value ± margin, unless the interval was cut off at a bound."""
    value, interval = (estimate["value"], estimate["interval"]) if estimate else (None, None)
    if value is None or not interval or not np.isclose(value - interval[0], interval[1] - value):
        return show(value, interval, spec)
    return f"{value:{spec}} ±{interval[1] - value:{spec.lstrip('+')}}"
