"""Pairs battles as they come in, says which to play next, and knows when to stop.

The test's sample is a *block*: B minus A on the next scored pair of every opponent, averaged. Blocks are built in the
order of their seeds, so the answer does not depend on how many workers there are or which finishes first.
"""

from dataclasses import dataclass, field
from statistics import fmean

from .outcome import ARMS, Arm, Metric, Outcome, Scores
from .sequential import Estimate

MOST_VOIDS_IN_A_ROW = 3


@dataclass
class Series:
    """The battles against one opponent."""

    pairs: list[tuple[Scores, Scores]] = field(default_factory=list)
    outcomes: dict[tuple[int, Arm], Outcome] = field(default_factory=dict)
    settled: int = 0
    """Battle numbers below this have been paired, or passed over as void."""
    voids_in_a_row: int = 0
    handed_out: int = 0
    """Battles of both arms."""

    @property
    def given_up(self) -> bool:
        return self.voids_in_a_row >= MOST_VOIDS_IN_A_ROW

    @property
    def pairs_in_hand(self) -> int:
        """Those scored, and those under way."""
        return self.handed_out // 2 - (self.settled - len(self.pairs))

    def add(self, outcome: Outcome) -> None:
        self.outcomes[outcome.number, outcome.arm] = outcome
        while not self.given_up and all((self.settled, arm) in self.outcomes for arm in ARMS):
            a, b = (self.outcomes[self.settled, arm].scores for arm in ARMS)
            self.settled += 1
            self.voids_in_a_row = 0 if a and b else self.voids_in_a_row + 1
            if a and b:
                self.pairs.append((a, b))


class Ledger:
    def __init__(self, opponents: list[str], metric: Metric, battles: int, stop_early: bool = True) -> None:
        self.series = {opponent: Series() for opponent in opponents}
        self.metric, self.battles = metric, battles
        self.history = [Estimate()]
        """The estimate after each number of blocks."""
        self._stop_early = stop_early

    @property
    def estimate(self) -> Estimate:
        return self.history[-1]

    @property
    def panel(self) -> dict[str, Series]:
        """The opponents that count: all but those that never gave a scored pair."""
        return {name: series for name, series in self.series.items() if series.pairs or not series.given_up}

    @property
    def finished(self) -> bool:
        if not self.panel or (self._stop_early and self.estimate.sign):
            return True
        return self.estimate.samples >= self._reachable_blocks()

    def add(self, outcome: Outcome) -> None:
        self.series[outcome.opponent].add(outcome)
        panel, value = self.panel.values(), self.metric.of
        while not self.finished and all(len(series.pairs) > self.estimate.samples for series in panel):
            block = [series.pairs[self.estimate.samples] for series in panel]
            self.history.append(self.estimate.add(fmean(value(b) - value(a) for a, b in block)))

    def next_battle(self) -> tuple[str, int, Arm] | None:
        """The opponent, number and arm of a battle that is needed and has not been handed out."""
        while open_series := [item for item in self.series.items() if not item[1].given_up]:
            name, series = min(open_series, key=lambda item: item[1].pairs_in_hand)
            if series.pairs_in_hand >= self._reachable_blocks():
                break
            number, side = divmod(series.handed_out, 2)
            series.handed_out += 1
            if (number, ARMS[side]) not in series.outcomes:
                return name, number, ARMS[side]
        return None

    def _reachable_blocks(self) -> int:
        return min([self.battles, *(len(series.pairs) for series in self.panel.values() if series.given_up)])
