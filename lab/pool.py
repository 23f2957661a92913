"""The lab's one process pool. Its tasks can be stopped in mid-run, and its processes end with their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, BrokenExecutor, Future, wait
from contextlib import closing
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, TypeVar

import pebble

from ..royale.errors import GunrackError

Result = TypeVar("Result")
Progress = Callable[[float], None]
"""Told of each further amount of work that is done."""

WORKER_DIED = pebble.ProcessExpired, BrokenExecutor
"""What a future raises if the process that ran its task is gone."""

pebble.CONSTS.term_timeout = 8  # seconds for a stopped battle to end its bots, before its process is killed


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker(SpawnProcess):
    @property
    def exitcode(self) -> int | None:
        """Never 0. pebble would take that for a retirement, and wait for ever for the task that called `_exit(0)`."""
        return 1 if (code := super().exitcode) == 0 else code


class _Context(SpawnContext):
    Process = _Worker


class Pool:
    """Processes start with the first task and are kept, since loading the kernels costs as much as several battles.

    One that dies fails its own task alone, and is replaced.
    """

    def __init__(self, count: int | None = None) -> None:
        self.count = count or usable_cores()
        context = _Context()
        self._done = context.Value("d")
        self._pool = pebble.ProcessPool(self.count, initializer=_start, initargs=(self._done,), context=context)

    @property
    def done(self) -> float:
        """The sum of the progress that tasks have reported."""
        return float(self._done.get_obj().value)  # without the lock, which a dead worker might hold

    def submit(self, task: Callable[..., Result], *args: Any) -> Future[Result]:
        if not self._pool.active:
            raise GunrackError("a worker process died between tasks; is the machine out of memory?")
        return self._pool.schedule(_run, (task, *args))

    def close(self) -> None:
        """Tasks under way are interrupted as by Ctrl-C, and clean up."""
        self._pool.stop()
        self._pool.join()


def run_all(
    tasks: Sequence[Callable[[Progress], Result]], costs: Sequence[float], workers: int, progress: Progress
) -> list[Result]:
    """The costliest task starts first, and the first error stops all. One worker is this process."""
    if (workers := min(workers, len(tasks))) <= 1:
        return [task(progress) for task in tasks]
    with closing(Pool(workers)) as pool:
        order = sorted(range(len(tasks)), key=costs.__getitem__, reverse=True)
        futures = {index: pool.submit(tasks[index], _report) for index in order}
        waiting, reported = set(futures.values()), 0.0
        while waiting:
            finished, waiting = wait(waiting, 0.25, FIRST_EXCEPTION)
            try:
                for future in finished:
                    future.result()
            except WORKER_DIED:
                raise GunrackError("a worker process died; --workers 1 shows why") from None
            now = pool.done
            progress(now - reported)
            reported = now
        return [futures[index].result() for index in range(len(tasks))]


# The rest runs in the workers.

_done: Any = None
_in_task = threading.Lock()


class _Stopped(KeyboardInterrupt):
    pass


def _start(done: Any) -> None:
    global _done
    _done = done
    sys.stdout = sys.stderr  # a user's gun may print, and standard output is for the report
    signal.signal(signal.SIGTERM, _stop)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # like Ctrl-C, it is for the parent to act on
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _stop(*_: object) -> None:
    if not _in_task.locked():
        os._exit(1)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # so that the task can clean up in peace
    raise _Stopped


def _run(task: Callable[..., Result], *args: Any) -> Result:
    try:
        with _in_task:
            return task(*args)
    except _Stopped:
        os._exit(1)


def _report(amount: float) -> None:
    with _done.get_lock():
        _done.value += amount
