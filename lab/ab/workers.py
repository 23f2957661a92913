"""The processes on this machine that play battles."""

import _thread
import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Protocol

from ..cores import MOST_WORKERS, usable_cores
from .battle import fight
from .experiment import Fixture
from .outcome import Outcome


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, fixture: Fixture) -> Future[Outcome]:
        """The future fails with a `BrokenExecutor` if the battle's worker died."""

    def close(self) -> None:
        """Abandon the battles under way."""


class LocalWorkers:
    """Spawned once, since loading the kernels costs as much as several battles."""

    def __init__(self, count: int | None = None) -> None:
        self.count = min(count or usable_cores(), MOST_WORKERS)
        # The pool cannot stop a running task. A closed pipe tells each worker to, even if this process is killed.
        self._stop_reader, self._stop_writer = multiprocessing.Pipe(duplex=False)
        self._pool = self._new_pool()

    def submit(self, fixture: Fixture) -> Future[Outcome]:
        try:
            return self._pool.submit(_fight_unless_stopped, fixture)
        except BrokenProcessPool:
            self._pool = self._new_pool()
            return self._pool.submit(_fight_unless_stopped, fixture)

    def close(self) -> None:
        self._stop_writer.close()
        self._pool.shutdown(cancel_futures=True)
        self._stop_reader.close()

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            self.count, multiprocessing.get_context("spawn"), _start_worker, (self._stop_reader,)
        )


_stopped = threading.Event()
_fighting = threading.Lock()


def _start_worker(stop: Connection) -> None:
    sys.stdout = sys.stderr  # a user's gun may print, and standard output is for the report
    signal.signal(signal.SIGINT, _on_interrupt)
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():  # a broken pool sends the first
        signal.signal(signal.Signals[name], lambda *_: threading.Thread(target=_stop, args=(None,)).start())
    threading.Thread(target=_watch, args=(stop,), daemon=True).start()


def _on_interrupt(*_: object) -> None:
    """Ctrl-C is for the parent to act on; only its order to stop ends a battle."""
    if _stopped.is_set() and _fighting.locked():
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # so that the battle can end its bots in peace
        raise KeyboardInterrupt


def _watch(stop: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        stop.recv()
    _stop(multiprocessing.parent_process())


def _stop(outlived: BaseProcess | None) -> None:
    """End the battle now, and this process once the battle has cleaned up and `outlived` is gone."""
    _stopped.set()
    _thread.interrupt_main()
    if outlived:
        outlived.join()
    with _fighting:
        os._exit(1)


def _fight_unless_stopped(fixture: Fixture) -> Outcome:
    with _fighting:
        if _stopped.is_set():
            raise KeyboardInterrupt
        return fight(fixture)
