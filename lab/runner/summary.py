"""One bot's scores over many battles."""

import math
from collections.abc import Sequence

from pydantic import BaseModel

from .experiment import Experiment, Scores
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


def summarise(name: str, pairings: Sequence[Sequence[Scores]], experiment: Experiment) -> Summary:
    """`pairings` has its scores in each battle against each set of opponents."""
    rounds, bad_battle = experiment.rounds, experiment.bad_battle_points
    aps, interval = mean_of_means(
        [[one.share for one in pairing] for pairing in pairings], experiment.in_shares(bad_battle)
    )
    last_standing = [[one.last_standing or 0.0 for one in pairing] for pairing in pairings]
    survival, survival_interval = mean_of_means(last_standing, bad_battle)
    points = [[one.score or 0.0 for one in pairing] for pairing in pairings]
    score, (low, high) = mean_of_means(points, max(map(max, points)) * bad_battle / 100, math.inf)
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
