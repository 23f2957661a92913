"""The battles of a league, in the order in which they are played."""

import itertools
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...royale.errors import GunrackError
from ..runner.experiment import MOST_VOIDS_IN_A_ROW, Battle, Experiment, Options

MOST_BATTLES = 1_000_000
Lineup = tuple[str, ...]


class LeagueSchedule:
    """Every pairing has its first battle before any has its second, so a run that is cut short still ranks all."""

    status = "battles"

    def __init__(self, experiment: Experiment, options: Options) -> None:
        count = len(experiment.contenders)
        pairs = count * len(experiment.lineups()) if experiment.opponents else count * (count - 1) // 2
        if pairs * options.battles > MOST_BATTLES:
            raise GunrackError(
                f"{pairs:,} pairings of {options.battles:,} battles: the limit is {MOST_BATTLES:,} in all"
            )
        self._experiment = experiment
        self._planned = list(_plan(experiment, options.battles))
        self._waiting = iter(self._planned)
        self.total = len(self._planned)
        self.finished = False
        """It ends by running out of battles."""
        self._played: set[tuple[Lineup, int]] = set()
        self._voids_in_a_row: Counter[Lineup] = Counter()

    def add(self, battle: Battle) -> None:
        self._played.add((battle.bots, battle.number))
        self._voids_in_a_row[battle.bots] = self._voids_in_a_row[battle.bots] + 1 if battle.void else 0

    def next_battle(self) -> Battle | None:
        for bots, number, against in self._waiting:
            if (bots, number) not in self._played and self._voids_in_a_row[bots] < MOST_VOIDS_IN_A_ROW:
                return self._experiment.battle(bots, number, against)
        return None


def _plan(experiment: Experiment, battles: int) -> Iterator[tuple[Lineup, int, str]]:
    """Each battle's bots and number, and what its seed goes by. Against a panel, all BOTs get the same seeds."""
    names, places = experiment.contenders, experiment.format.entrants
    if experiment.opponents:
        for number, (against, opponents) in itertools.product(range(battles), experiment.lineups().items()):
            yield from (((name, *opponents), number, against) for name in names)
        return
    met = np.zeros((len(names), len(names)), int)
    for number in range(battles):
        if 2 < places < len(names):
            lineups = [tuple(names[at] for at in melee) for melee in _melees(met, places, number + 1)]
        else:
            lineups = list(itertools.combinations(names, min(places, len(names))))
        yield from ((bots, number, " and ".join(bots)) for bots in lineups)


def _melees(met: np.ndarray, places: int, meetings: int) -> Iterator[list[int]]:
    """Lineups until every two bots have met so often. Each seat goes to the bot that has met those seated least."""
    random = np.random.default_rng(meetings)
    while (owed := np.maximum(meetings - met, 0) * ~np.eye(len(met), dtype=bool)).any():
        seated = [int(owed.sum(1).argmax())]
        while len(seated) < places:
            ranking = np.lexsort((random.random(len(met)), met[seated].sum(0), -owed[seated].sum(0)))
            seated.append(next(bot for bot in ranking.tolist() if bot not in seated))
        met[np.ix_(seated, seated)] += 1
        yield sorted(seated)
