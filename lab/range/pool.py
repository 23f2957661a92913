"""Runs long tasks in processes that report their progress, and that end with their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import connection
from typing import Any, TypeVar

from ...royale.errors import GunrackError
from ..cores import MOST_WORKERS

Result = TypeVar("Result")
Progress = Callable[[float], None]
"""Told of each further amount of work that is done."""

_done: Any = None


def run_all(
    tasks: Sequence[Callable[[Progress], Result]], costs: Sequence[float], workers: int, progress: Progress
) -> list[Result]:
    """The costliest task starts first, and the first error stops all. One worker is this process."""
    if (workers := min(workers, len(tasks), MOST_WORKERS)) <= 1:
        return [task(progress) for task in tasks]
    context = multiprocessing.get_context("spawn")
    done, (lifeline, held_end) = context.Value("d"), context.Pipe(duplex=False)
    with lifeline, ProcessPoolExecutor(workers, context, _start, (done, lifeline)) as pool, held_end:
        order = sorted(range(len(tasks)), key=costs.__getitem__, reverse=True)
        futures = {index: pool.submit(tasks[index], _report) for index in order}
        waiting, reported = set(futures.values()), 0.0
        while waiting:
            finished, waiting = wait(waiting, 0.25, FIRST_EXCEPTION)
            try:
                for future in finished:
                    future.result()
            except BrokenProcessPool:
                raise GunrackError("a worker process died; --workers 1 shows why") from None
            now = done.get_obj().value  # without the lock, which a dead worker might hold
            progress(now - reported)
            reported = now
        return [futures[index].result() for index in range(len(tasks))]


def _start(done: Any, lifeline: Any) -> None:
    global _done
    _done = done
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on

    def end_when_let_go() -> None:
        connection.wait([lifeline])
        os._exit(0)

    threading.Thread(target=end_when_let_go, daemon=True).start()


def _report(amount: float) -> None:
    with _done.get_lock():
        _done.value += amount
