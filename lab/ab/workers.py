"""The processes on this machine that play battles."""

from concurrent.futures import Future
from typing import Protocol

from ..pool import Pool
from .battle import fight
from .experiment import Fixture
from .outcome import Outcome


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, fixture: Fixture) -> Future[Outcome]: ...

    def close(self) -> None:
        """Abandon the battles under way."""


class LocalWorkers:
    def __init__(self, count: int | None = None) -> None:
        self._pool = Pool(count)
        self.count, self.close = self._pool.count, self._pool.close

    def submit(self, fixture: Fixture) -> Future[Outcome]:
        return self._pool.submit(fight, fixture)
