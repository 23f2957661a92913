"""One bot's scores over many battles."""

import math
from collections.abc import Sequence

from pydantic import BaseModel

from .experiment import BAD_BATTLE_POINTS, Scores
from .intervals import Interval, mean_of_means


class Summary(BaseModel):
    """Means over its pairings, each with its 95% interval."""

    name: str
    aps: float
    """Average percentage score: its share of all points."""
    interval: Interval
    survival: float
    """The percentage of rounds in which it, or its team, was the last one standing."""
    survival_interval: Interval
    score: float
    """Points in a battle."""
    score_interval: tuple[float, float | None]
    battles: int
    rounds: int
    rounds_last_standing: int


def summarise(name: str, pairings: Sequence[Sequence[Scores]], rounds: int, bad_battle_points: float) -> Summary:
    """`pairings` has its scores in each battle against each set of opponents."""
    aps, interval = mean_of_means([[one.share for one in pairing] for pairing in pairings], bad_battle_points)
    last_standing = [[one.last_standing or 0.0 for one in pairing] for pairing in pairings]
    survival, survival_interval = mean_of_means(last_standing, max(BAD_BATTLE_POINTS, 100 / rounds))
    points = [[one.score or 0.0 for one in pairing] for pairing in pairings]
    score, (low, high) = mean_of_means(points, max(map(max, points)) * BAD_BATTLE_POINTS / 100, math.inf)
    battles = sum(map(len, pairings))
    return Summary(
        name=name,
        aps=aps,
        interval=interval,
        survival=survival,
        survival_interval=survival_interval,
        score=score,
        score_interval=(low, high if high < math.inf else None),
        battles=battles,
        rounds=battles * rounds,
        rounds_last_standing=round(sum(map(sum, last_standing)) * rounds / 100),
    )
