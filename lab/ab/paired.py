"""Pairs A's and B's battles as they come in, says which to play next, and knows when to stop.

The test's sample is a *block*: B minus A on the next scored pair against every opponent, averaged. Blocks are built in
the order of their seeds, so the answer does not depend on how many workers there are or which finishes first.
"""

from dataclasses import dataclass, field
from statistics import fmean

from ..runner.experiment import BAD_BATTLE_POINTS, MOST_VOIDS_IN_A_ROW, Battle, Experiment, Options, Scores
from .metrics import METRICS
from .sequential import Estimate

ARMS = "A", "B"
Pair = tuple[list[Scores], list[Scores]]
"""The scores of A's battle and of B's, each with the arm's own first."""


@dataclass
class Series:
    """The battles against one opponent, or against one lineup of a melee."""

    opponents: tuple[str, ...]
    pairs: list[Pair] = field(default_factory=list)
    battles: dict[tuple[int, str], Battle] = field(default_factory=dict)
    """By number and arm."""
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

    def add(self, battle: Battle) -> None:
        self.battles[battle.number, battle.bots[0]] = battle
        while not self.given_up and all((self.settled, arm) in self.battles for arm in ARMS):
            a, b = (self.battles[self.settled, arm].scores for arm in ARMS)
            self.settled += 1
            self.voids_in_a_row = 0 if a and b else self.voids_in_a_row + 1
            if a and b:
                self.pairs.append((a, b))


class PairedResults:
    """An A/B's `Schedule`."""

    def __init__(self, experiment: Experiment, options: Options) -> None:
        self.experiment, self.options, self.metric = experiment, options, METRICS[options.metric]
        self.series = {name: Series(opponents) for name, opponents in experiment.lineups().items()}
        self.total = 2 * options.battles * len(self.series)
        self.history = [Estimate()]
        """The estimate after each number of blocks."""
        self._by_opponents = {series.opponents: series for series in self.series.values()}

    @property
    def estimate(self) -> Estimate:
        return self.history[-1]

    @property
    def panel(self) -> dict[str, Series]:
        """The opponents that count: all but those that never gave a scored pair."""
        return {name: series for name, series in self.series.items() if series.pairs or not series.given_up}

    @property
    def finished(self) -> bool:
        if not self.panel or (self.options.early_stop and self.estimate.sign):
            return True
        return self.estimate.samples >= self._reachable_blocks()

    @property
    def status(self) -> str:
        return f"battles (B - A = {self.estimate.mean:+.2f})"

    def difference(self, pair: Pair) -> float:
        return self.metric.of(pair[1][0]) - self.metric.of(pair[0][0])

    def add(self, battle: Battle) -> None:
        self._by_opponents[battle.bots[1:]].add(battle)
        panel = self.panel.values()
        while not self.finished and all(len(series.pairs) > self.estimate.samples for series in panel):
            block = fmean(self.difference(series.pairs[self.estimate.samples]) for series in panel)
            so_far = self.estimate if self.estimate.samples else self.no_estimate(len(panel))
            self.history.append(so_far.add(block))

    def no_estimate(self, opponents: int) -> Estimate:
        """One bad pair moves a block less, the more opponents the block is averaged over."""
        return Estimate(outlier=self.experiment.in_shares(BAD_BATTLE_POINTS) / opponents)

    def next_battle(self) -> Battle | None:
        while not self.finished and (open_series := [item for item in self.series.items() if not item[1].given_up]):
            name, series = min(open_series, key=lambda item: item[1].pairs_in_hand)
            if series.pairs_in_hand >= self._reachable_blocks():
                break
            number, side = divmod(series.handed_out, 2)
            series.handed_out += 1
            if (number, ARMS[side]) not in series.battles:
                return self.experiment.battle((ARMS[side], *series.opponents), number, name)
        return None

    def _reachable_blocks(self) -> int:
        return min([self.options.battles, *(len(series.pairs) for series in self.panel.values() if series.given_up)])
