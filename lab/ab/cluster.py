"""Battles on a Dask cluster, whose workers have the same gunrack installed."""

import functools
import tempfile
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...config.plugins import is_plugin
from ...royale.errors import GunrackError
from ...royale.jit import CACHE_ROOT
from ..roster import Bot, OurBot
from .battle import fight
from .experiment import Fixture
from .identity import code_version, digest, gun_files
from .outcome import Outcome

CONNECT_TIMEOUT_S = 5
WORKER_TIMEOUT_S = 60


class ClusterWorkers:
    """Dask plays a lost worker's battles again on another."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise GunrackError('--cluster needs Dask: in a clone of gunrack, pip install ".[cluster]"') from None
        self._address = address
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
        self._read_once = functools.cache(Path.read_bytes)

    @property
    def count(self) -> int:
        try:
            return max(sum(self._client.nthreads().values()), 1)
        except (OSError, RuntimeError):
            raise GunrackError(f"--cluster {self._address}: the scheduler is gone") from None

    def submit(self, fixture: Fixture) -> Future[Outcome]:
        paths = [path for bot in fixture.bots for path in gun_files(bot)]
        texts = {str(path): self._read_once(path) for path in paths}
        result: Future[Outcome] = Future()
        remote = self._executor.submit(_fight_far_away, fixture, code_version(), texts)
        remote.add_done_callback(lambda done: self._pass_on(done, result))
        return result

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()

    def _pass_on(self, done: Future[Outcome], result: Future[Outcome]) -> None:
        from distributed import KilledWorker

        error = (
            GunrackError(f"--cluster {self._address}: the scheduler is gone") if done.cancelled() else done.exception()
        )
        with suppress(InvalidStateError):
            if error is None:
                result.set_result(done.result())
            else:
                result.set_exception(BrokenExecutor() if isinstance(error, KilledWorker) else error)


def _fight_far_away(fixture: Fixture, version: str, gun_texts: dict[str, bytes]) -> Outcome:
    if version != code_version():
        raise GunrackError(f"a cluster worker has gunrack {code_version()}, not {version}; install the same on all")
    arm, opponent = (_with_local_guns(bot, gun_texts) for bot in fixture.bots)
    return fight(replace(fixture, bots=(arm, opponent)))


def _with_local_guns(bot: Bot, gun_texts: dict[str, bytes]) -> Bot:
    if not isinstance(bot, OurBot):
        return bot
    guns = []
    for spec in bot.settings.rack.guns:
        file, _, class_name = spec.rpartition(":")
        guns.append(f"{_local_copy(gun_texts[file])}:{class_name}" if is_plugin(spec) else spec)
    rack = bot.settings.rack.model_copy(update={"guns": tuple(guns)})
    return replace(bot, settings=bot.settings.model_copy(update={"rack": rack}))


def _local_copy(text: bytes) -> Path:
    """Named by its contents, so that a worker that outlives an edit does not play the old gun."""
    path = CACHE_ROOT.parent / "cluster-guns" / f"gun_{digest([text])}.py"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(path)
    return path
