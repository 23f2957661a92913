"""The bots of a battle: how they are started, and how they end."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from ..royale.errors import GunrackError
from .booter import IDENTITY_VARIABLES
from .processes import POLL_S, Program, connections_of

REPORT_PATIENCE_S = 30.0
FAREWELL_PATIENCE_S = 1.0
IDLE_S = 0.15


@dataclass(frozen=True)
class Contender:
    """A program that joins the server in `SERVER_URL`."""

    name: str
    """For messages. Results carry the name that it gives the server."""
    command: str | Sequence[str]
    """A line for the system's shell, or a program and its arguments."""
    folder: Path | None = None
    """Where it runs."""
    reports: bool = False
    """Whether it joins as `name`, and after one game prints a report and ends. Its output is then not passed on."""
    environment: Mapping[str, str] = field(default_factory=dict)

    def start(self, variables: Mapping[str, str | None], on_output: Callable[[str], object] | None) -> Program:
        """Only a line for the shell may take its identity from the user's own environment."""
        unset = {} if isinstance(self.command, str) else dict.fromkeys(IDENTITY_VARIABLES & os.environ.keys())
        environment = {**unset, **self.environment, **variables}
        return Program(self.command, self.folder, environment, None if self.reports else on_output)


@dataclass(frozen=True)
class Guest:
    """A bot in the battle's own process. `join(url, secret, variables=...)` joins as `name`, and plays one game.

    `variables` are those that a program would find in its environment, such as `TEAM_ID`.
    """

    name: str
    join: Callable[..., Coroutine[Any, Any, Any]]
    reports = True


@dataclass(frozen=True)
class RunningBot:
    bot: Contender | Guest
    job: Program | asyncio.Task[Any]

    @property
    def ended(self) -> bool:
        return self.job.status is not None if isinstance(self.job, Program) else self.job.done()

    def connections(self) -> dict[int, int]:
        return connections_of(self.job.members() if isinstance(self.job, Program) else [psutil.Process()])

    def output(self) -> Any:
        """A program's last lines, or what a guest returned. What a guest raised is raised here."""
        if isinstance(self.job, Program):
            return list(self.job.last_lines)
        return self.job.result() if self.job.done() else None

    def check_running(self) -> None:
        if self.ended:
            self.output()
            status = f" with status {self.job.status}" if isinstance(self.job, Program) else ""
            raise GunrackError(f"{self.bot.name} ended{status} before the game began")


async def let_finish(bots: Sequence[RunningBot]) -> None:
    """Many bots print or save something after a game. Many never end by themselves, and only fall idle."""
    began = worked = time.monotonic()
    cpu_s = None
    while running := [bot for bot in bots if not bot.ended]:
        now = time.monotonic()
        if cpu_s != (cpu_s := sum(bot.job.cpu_s() for bot in running if isinstance(bot.job, Program))):
            worked = now
        if any(bot.bot.reports for bot in running):
            if now - began > REPORT_PATIENCE_S:
                return
        elif now - began > FAREWELL_PATIENCE_S or now - worked > IDLE_S:
            return
        await asyncio.sleep(POLL_S)
