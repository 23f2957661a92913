"""The samples of one battle or of several, laid out for the analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ...world.records import Floats
from ..range.clusters import Estimate, Rate, hit_rate, points
from ..range.samples import Samples

Hits = NDArray[np.bool_]


@dataclass
class Battle:
    """One target in one recording."""

    file: str
    target: str
    game: int
    """Battles with the same number are views of one game, and share their rounds."""
    powers: tuple[float, ...]
    samples: Samples
    cast: dict[str, Hits] = field(default_factory=dict)
    """For each composite that voted during the replay: its hits, and under them its shuffle's."""
    clause_sizes: dict[str, dict[int, float]] = field(default_factory=dict)
    """By Tsetlin gun and round: the mean number of literals in a clause that has any, at the round's end."""


class Comparison(TypedDict):
    difference: Estimate
    """In points of hit rate, clustered by round."""
    only_first: int
    only_second: int
    mcnemar_p: float
    """Exact, two-sided, and far too small: it takes overlapping samples as independent."""


class Rounds:
    """Which round each sample is from."""

    def __init__(self, labels: NDArray[np.int64], count: int) -> None:
        self.labels, self.count = labels, count
        self.sizes = self.sum(None)

    @classmethod
    def of_each(cls, battles: Sequence[Battle]) -> list[Self]:
        """Numbered alike, so that sums by round can be added across battles."""
        keys = [battle.samples.waves["round"] + np.int64(battle.game << 32) for battle in battles]
        known = np.unique(np.concatenate(keys))
        return [cls(np.searchsorted(known, key), len(known)) for key in keys]

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.labels for part in parts]), parts[0].count)

    def sum(self, values: NDArray[Any] | None) -> Floats:
        return np.bincount(self.labels, values, self.count).astype(float)

    def count_kinds(self, kinds: NDArray[Any], number_of_kinds: int) -> Floats:
        """By round and kind: how many samples are of it."""
        counts = np.bincount(self.labels * number_of_kinds + kinds, minlength=self.count * number_of_kinds)
        return counts.reshape(self.count, number_of_kinds).astype(float)

    def hit_rate(self, hits: Hits) -> Rate:
        return hit_rate(self.sum(hits), self.sizes)

    def compare(self, first: Hits, second: Hits) -> Comparison:
        return compare(self.sum(first & ~second), self.sum(second & ~first), self.sizes)


def compare(only_first: Floats, only_second: Floats, samples: Floats) -> Comparison:
    """From counts by round of the samples that just one of two guns hit."""
    first, second = int(only_first.sum()), int(only_second.sum())
    return {
        "difference": points(only_first - only_second, samples),
        "only_first": first,
        "only_second": second,
        "mcnemar_p": 1.0
        if first == second
        else min(1.0, 2 * float(special.bdtr(min(first, second), first + second, 0.5))),
    }
