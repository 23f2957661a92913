"""Keeps processes busy with battles, on this machine or on a cluster."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from typing import Protocol

from ...arena.battle import RemoteServer
from ...royale.errors import GunrackError
from ..pool import WORKER_DIED, Pool
from .battle import Played, Task, fight
from .sockets import Server

POLL_S = 1.0
"""Between looks at a cluster's size. Windows also acts on Ctrl-C only between waits."""

Play = Callable[[Task], Played]
"""What a worker does with a task."""


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, task: Task) -> Future[Played]: ...

    def close(self) -> None:
        """Abandon the battles under way."""


class LocalWorkers:
    def __init__(self, count: int | None = None, play: Play = fight) -> None:
        self._pool, self._play = Pool(count), play
        self.count = self._pool.count

    def submit(self, task: Task) -> Future[Played]:
        return self._pool.submit(self._play, task)

    def close(self) -> None:
        self._pool.close()


def open_workers(
    server: Server = None, count: int | None = None, cluster: str | None = None, play: Play = fight
) -> closing[Workers]:
    shared_server = isinstance(server, RemoteServer)
    if shared_server and (cluster or (count or 1) > 1):
        raise GunrackError("--server plays one game at a time; --server-jar starts a server for each battle")
    if cluster:
        from .cluster import ClusterWorkers

        return closing(ClusterWorkers(cluster, play))
    return closing(LocalWorkers(1 if shared_server else count, play))


def play_all(next_task: Callable[[], Task | None], workers: Workers) -> Iterator[Played]:
    """Battles as they end. `next_task` is asked whenever there is room, so it may wait on results by giving None."""
    under_way: dict[Future[Played], Task] = {}
    room, counted_at = 0, float("-inf")
    while True:
        if time.monotonic() - counted_at > POLL_S:
            room, counted_at = 2 * workers.count, time.monotonic()  # each has one to play and one waiting
        while len(under_way) < room and (task := next_task()):
            under_way[workers.submit(task)] = task
        if not under_way:
            return
        for future in wait(under_way, POLL_S, FIRST_COMPLETED).done:
            task = under_way.pop(future)
            yield task.void("a worker process died") if isinstance(future.exception(), WORKER_DIED) else future.result()
