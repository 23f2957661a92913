"""Keeps the workers busy until the question is answered."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass

from ...arena.battle import RemoteServer
from ...royale.errors import GunrackError
from ..pool import WORKER_DIED
from .experiment import Experiment, Fixture, Venue
from .ledger import Ledger
from .outcome import Outcome
from .results import ResultsFile
from .workers import LocalWorkers, Workers

POLL_S = 1.0
"""Between looks at a cluster's size. Windows also acts on Ctrl-C only between waits."""


@dataclass
class Pace:
    """Of the battles played in this run, from the start of the first to the end of the last."""

    turns: int = 0
    began: float = float("inf")
    ended: float = 0.0

    def add(self, outcome: Outcome) -> None:
        self.turns += outcome.turns
        self.ended = time.monotonic()
        self.began = min(self.began, self.ended - outcome.seconds)

    @property
    def turns_per_s(self) -> float:
        return self.turns / (self.ended - self.began) if self.ended > self.began else 0.0


def open_workers(venue: Venue, count: int | None = None, cluster: str | None = None) -> closing[Workers]:
    shared_server = isinstance(venue.server, RemoteServer)
    if shared_server and (cluster or (count or 1) > 1):
        raise GunrackError("--server plays one game at a time; --server-jar starts a server for each battle")
    if cluster:
        from .cluster import ClusterWorkers

        return closing(ClusterWorkers(cluster))
    return closing(LocalWorkers(1 if shared_server else count))


def play_all(next_fixture: Callable[[], Fixture | None], workers: Workers) -> Iterator[tuple[Fixture, Outcome]]:
    """Battles as they end. `next_fixture` is asked whenever there is room, so it may wait on results by giving None."""
    under_way: dict[Future[Outcome], Fixture] = {}
    room, counted_at = 0, float("-inf")
    try:
        while True:
            if time.monotonic() - counted_at > POLL_S:
                room, counted_at = 2 * workers.count, time.monotonic()  # each has one to play and one waiting
            while len(under_way) < room and (fixture := next_fixture()):
                under_way[workers.submit(fixture)] = fixture
            if not under_way:
                return
            for future in wait(under_way, POLL_S, FIRST_COMPLETED).done:
                fixture = under_way.pop(future)
                died = isinstance(future.exception(), WORKER_DIED)
                yield fixture, fixture.outcome(void="a worker process died") if died else future.result()
    finally:
        for future in under_way:
            future.cancel()


def run_experiment(
    experiment: Experiment, ledger: Ledger, workers: Workers, results: ResultsFile | None = None
) -> Iterator[Outcome]:
    """Fills `ledger`, first from `results` and then by playing. Yields each new battle."""
    for outcome in results.earlier if results else ():
        ledger.add(outcome)

    def next_fixture() -> Fixture | None:
        battle = None if ledger.finished else ledger.next_battle()
        return experiment.fixture(*battle) if battle else None

    for _, outcome in play_all(next_fixture, workers):
        if results:
            results.add(outcome)
        ledger.add(outcome)
        yield outcome
        if ledger.finished:
            return
