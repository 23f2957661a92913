"""What an A/B can be decided by."""

from dataclasses import dataclass

from ..runner.experiment import Scores


@dataclass(frozen=True)
class Metric:
    name: str
    better: int
    """1 if more is better, -1 if less is."""
    meaning: str

    def of(self, scores: Scores) -> float:
        value: float = getattr(scores, self.name.replace("-", "_"))
        return value

    def is_saturated(self, scores: Scores) -> bool:
        """Whether these scores are so near perfect that a better bot could hardly show it."""
        return self.of(scores) >= 95 if self.better > 0 else self.of(scores) <= 1

    def explained(self) -> str:
        return f"{self.meaning}. {'More' if self.better > 0 else 'Less'} is better."


METRICS = {
    metric.name: metric
    for metric in (
        Metric("share", 1, "The bot's part of all the points scored in a battle, in percent"),
        Metric("hit-rate", 1, "The percentage of its shots at tanks that hit one"),
        Metric("hits-taken", -1, "The percentage of its enemies' shots at tanks that hit it"),
    )
}
