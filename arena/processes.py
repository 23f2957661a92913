"""Programs that a battle starts, and ends together with everything that they started."""

import asyncio
import collections
import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import psutil

from ..royale.errors import GunrackError
from ..royale.signals import stop_as_on_ctrl_c

Result = TypeVar("Result")

SECRET_VARIABLES = ("CONTROLLER_SECRET", "BOT_SECRET", "SERVER_SECRET")
KEPT_LINES = 100
MAX_LINE_CHARACTERS = 2**20
STOPPING_PATIENCE_S = 3.0
POLL_S = 0.02


class Program:
    """Runs in a process group of its own, so that Ctrl-C reaches the battle alone, which then stops all in order."""

    def __init__(
        self,
        command: str | Sequence[str],
        folder: Path | None = None,
        environment: Mapping[str, str | None] | None = None,
        on_line: Callable[[str], object] | None = None,
        stdin: int = subprocess.DEVNULL,
    ) -> None:
        """A string is a line for the system's shell. `on_line` gets its standard output, on another thread.

        It inherits no secret of a server, and no variable that `environment` sets to None.
        """
        variables = {**os.environ, **dict.fromkeys(SECRET_VARIABLES), **(environment or {})}
        try:
            self._process = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env={name: value for name, value in variables.items() if value is not None},
                stdin=stdin,
                stdout=subprocess.PIPE,
                text=True,
                errors="replace",
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except (OSError, ValueError) as error:
            raise GunrackError(f"cannot run {command if isinstance(command, str) else command[0]}: {error}") from None
        self.last_lines: collections.deque[str] = collections.deque(maxlen=KEPT_LINES)
        self.on_line = on_line
        self._root = psutil.Process(self._process.pid)
        self._family = {self._root}
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def status(self) -> int | None:
        """Its exit status, once it has ended and so has whatever it left running with its standard output."""
        return None if self._reader.is_alive() else self._process.poll()

    def cpu_s(self) -> float:
        """Of those of its members that have been seen."""
        total = 0.0
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                total += sum(member.cpu_times()[:2])
        return total

    def stop(self, force: bool) -> None:
        members = self.members()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL if force else signal.SIGTERM)
        for member in members:
            with contextlib.suppress(psutil.Error, OSError):
                if sys.platform == "win32" or os.getpgid(member.pid) != self._process.pid:
                    member.kill() if force else member.terminate()

    def members(self) -> set[psutil.Process]:
        """It and what it started. One whose parent has ended is known by its session, or by having been seen."""
        with contextlib.suppress(psutil.Error):
            self._family.update(self._root.children(recursive=True))
        for pid in psutil.pids() if sys.platform != "win32" else ():
            with contextlib.suppress(psutil.Error, OSError):
                if os.getsid(pid) == self._process.pid:
                    self._family.add(psutil.Process(pid))
        return self._family

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while line := output.readline(MAX_LINE_CHARACTERS):
                if line := line.rstrip():
                    self.last_lines.append(line)
                    if on_line := self.on_line:
                        on_line(line)


def connections_of(processes: Iterable[psutil.Process]) -> dict[int, int]:
    """The remote port of each of their TCP connections, by its local port."""
    ports: dict[int, int] = {}
    for process in processes:
        with contextlib.suppress(psutil.Error, RuntimeError):  # the second is Windows failing to list them
            ports |= {link.laddr.port: link.raddr.port for link in process.net_connections("tcp") if link.raddr}
    return ports


@contextlib.contextmanager
def stopped_afterwards() -> Iterator[list[Program]]:
    """The programs put in this list are asked to stop, and then made to, however the block ends."""
    programs: list[Program] = []
    try:
        yield programs
    finally:
        try:
            _stop(programs, force=False)
        finally:  # a second Ctrl-C only cuts the patience short
            _stop(programs, force=True)


def _stop(programs: Sequence[Program], force: bool) -> None:
    for program in programs:
        program.stop(force)
    deadline = time.monotonic() + STOPPING_PATIENCE_S
    while any(program.status is None for program in programs) and time.monotonic() < deadline:
        time.sleep(POLL_S)


def long_running(job: Coroutine[object, object, Result]) -> Result:
    """`asyncio.run` as a process's whole work. Being told to end, or losing the terminal, cleans up as Ctrl-C does."""
    stop_as_on_ctrl_c()
    return asyncio.run(job)
