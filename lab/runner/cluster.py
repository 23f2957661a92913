"""Battles on a Dask cluster, whose workers have the same gunrack installed."""

import contextlib
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...arena.teams import each_member, members_of
from ...royale.errors import GunrackError
from ..bundle import Parcel, bundle_of
from ..roster import OurBot, OutsideBot, SingleBot
from .battle import Played, Task, fight
from .identity import code_version
from .workers import Play

CONNECT_TIMEOUT_S = 5
WORKER_TIMEOUT_S = 60


class ClusterWorkers:
    """Dask plays a lost worker's battles again on another."""

    def __init__(self, address: str, play: Play = fight) -> None:
        try:
            import distributed
        except ImportError:
            raise GunrackError('--cluster needs Dask: in a clone of gunrack, pip install ".[cluster]"') from None
        self._address, self._play = address, play
        try:
            self._client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GunrackError(f"--cluster {address}: no Dask scheduler answers there ({error})") from None
        try:
            self._client.wait_for_workers(1, timeout=WORKER_TIMEOUT_S)
        except TimeoutError:
            self._client.close()
            raise GunrackError(f"--cluster {address}: no worker joined within {WORKER_TIMEOUT_S} s") from None
        self._executor = self._client.get_executor(pure=False)
        self._parcels: dict[str, Any] = {}

    @property
    def count(self) -> int:
        try:
            return max(sum(self._client.nthreads().values()), 1)
        except (OSError, RuntimeError):
            raise GunrackError(f"--cluster {self._address}: the scheduler is gone") from None

    def submit(self, task: Task) -> Future[Played]:
        ours = [tank for bot in task.bots for tank in members_of(bot) if isinstance(tank, OurBot)]
        result: Future[Played] = Future()
        remote = self._executor.submit(fight_far_away, task, code_version(), *map(self._parcel, ours), play=self._play)
        remote.add_done_callback(lambda done: self._pass_on(done, result))
        return result

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()

    def _parcel(self, bot: OurBot) -> Any:
        """Packed and sent once. Unlike scattered data, a task's result outlives the loss of a worker."""
        if repr(bot) not in self._parcels:
            parcel = bundle_of(bot.settings, trial=True).pack()
            self._parcels[repr(bot)] = self._client.submit(replace, parcel, pure=False)
        return self._parcels[repr(bot)]

    def _pass_on(self, done: Future[Played], result: Future[Played]) -> None:
        from distributed import KilledWorker

        error = (
            GunrackError(f"--cluster {self._address}: the scheduler is gone") if done.cancelled() else done.exception()
        )
        with contextlib.suppress(InvalidStateError):
            if error is None:
                result.set_result(done.result())
            else:
                result.set_exception(BrokenExecutor() if isinstance(error, KilledWorker) else error)


def fight_far_away(task: Task, version: str, *parcels: Parcel, play: Play = fight) -> Played:
    """`parcels` has one for each of our own tanks, in order."""
    if version != code_version():
        raise GunrackError(f"a cluster worker has gunrack {code_version()}, not {version}; install the same on all")
    waiting, here = iter(parcels), Path.cwd()

    def arrived(tank: SingleBot) -> SingleBot:
        if isinstance(tank, OutsideBot):
            return replace(tank, folder=tank.folder or here)
        return replace(tank, settings=next(waiting).unpack()) if isinstance(tank, OurBot) else tank

    with contextlib.chdir(_working_folder(parcels) or here):
        return play(replace(task, bots=tuple(each_member(bot, arrived) for bot in task.bots)))


def _working_folder(parcels: tuple[Parcel, ...]) -> Path | None:
    """A plug-in may open a file by its bare name, so one folder has the files of all."""
    if not (filled := {parcel.digest: parcel.contents for parcel in parcels if parcel.contents}):
        return None
    contents = {name: data for its in filled.values() for name, data in its.items()}
    joined = Parcel({}, contents, "-".join(sorted(filled)))
    joined.unpack()
    return joined.folder
