"""What a bot has to say of a game that it played."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from ..guns.rack import Rack

BUCKETS_PER_E_FOLD = 100
"""So a percentile is right to within 1%."""


class ThinkTime(BaseModel):
    mean: float = 0.0
    p99: float = 0.0
    max: float = 0.0


class GunTally(BaseModel):
    samples: int = 0
    hits: int = 0


class GameReport(BaseModel):
    finished: bool = False
    """Whether the server sent the game's results."""
    rounds: int = 0
    turns: int = 0
    score: int = 0
    skipped: int = 0
    faults: int = 0
    """Benched guns and plug-ins, and turns on which the brain raised."""
    shield_shots: int = 0
    shield_hits: int = 0
    """The shots at bullets, and those of them that hit a tank."""
    think_us: ThinkTime = ThinkTime()
    guns: dict[str, GunTally] = {}
    recording: Path | None = None


class Stopwatch:
    """Durations, in a histogram whose size does not grow with their number."""

    def __init__(self) -> None:
        self._buckets: Counter[int] = Counter()
        self._total_ns = self._longest_ns = 0

    def add(self, nanoseconds: int) -> None:
        self._buckets[math.ceil(math.log1p(nanoseconds) * BUCKETS_PER_E_FOLD)] += 1
        self._total_ns += nanoseconds
        self._longest_ns = max(self._longest_ns, nanoseconds)

    def microseconds(self) -> ThinkTime:
        count, slower = self._buckets.total(), 0
        for bucket in sorted(self._buckets, reverse=True):
            slower += self._buckets[bucket]
            if slower > count / 100:
                p99_ns = min(math.expm1(bucket / BUCKETS_PER_E_FOLD), self._longest_ns)
                mean, p99, longest = (round(ns / 1000, 1) for ns in (self._total_ns / count, p99_ns, self._longest_ns))
                return ThinkTime(mean=mean, p99=p99, max=longest)
        return ThinkTime()


def gun_tallies(racks: Iterable[Rack]) -> dict[str, GunTally]:
    """Summed over opponents and power bins."""
    tallies: dict[str, GunTally] = {}
    for rack in racks:
        for name, bins in zip(rack.names, rack.tally, strict=True):
            tally = tallies.setdefault(name, GunTally())
            tally.samples += int(bins["samples"].sum())
            tally.hits += int(bins["hits"].sum())
    return tallies
