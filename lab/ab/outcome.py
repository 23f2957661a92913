"""What is kept of one battle, and the metrics that compare two."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

Arm = Literal["A", "B"]
ARMS: tuple[Arm, Arm] = ("A", "B")


class Scores(BaseModel):
    """An arm's, in percent."""

    model_config = ConfigDict(allow_inf_nan=False)

    share: float
    survival: float
    """Of the rounds."""
    hit_rate: float
    hits_taken: float
    """Of the opponent's shots."""


class Outcome(BaseModel):
    type: Literal["battle"] = "battle"
    opponent: str
    number: int
    """The arms' battles against one opponent are paired by this."""
    arm: Arm
    seed: int
    scores: Scores | None = None
    void: str | None = None
    """Why there are no scores."""
    turns: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Metric:
    name: str
    better: int
    """1 if more is better, -1 if less is."""

    def of(self, scores: Scores) -> float:
        value: float = getattr(scores, self.name.replace("-", "_"))
        return value

    def is_saturated(self, scores: Scores) -> bool:
        """Whether these scores are so near perfect that a better bot could hardly show it."""
        return self.of(scores) >= 95 if self.better > 0 else self.of(scores) <= 1


METRICS = {metric.name: metric for metric in (Metric("share", 1), Metric("hit-rate", 1), Metric("hits-taken", -1))}


def mean_scores(scores: list[Scores]) -> Scores:
    return Scores(**{name: sum(getattr(one, name) for one in scores) / len(scores) for name in Scores.model_fields})
