"""The bots of a battle: how they are started, and recognised among those on a server."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..royale.control import BotInfo
from ..royale.errors import GunrackError
from .controller import Controller
from .processes import POLL_S, Program

log = logging.getLogger(__name__)

JOIN_PATIENCE_S = 300.0
"""Enough for a first compilation on a busy machine."""
REPORT_PATIENCE_S = 30.0
FAREWELL_PATIENCE_S = 1.0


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


@dataclass(frozen=True)
class Guest:
    """A bot in the battle's own process: `join(url, secret)` joins as `name`, plays one game and returns."""

    name: str
    join: Callable[[str, str | None], Coroutine[Any, Any, Any]]
    reports = True


@dataclass(frozen=True)
class Entrant:
    """A bot that has been started."""

    bot: Contender | Guest
    job: Program | asyncio.Task[Any]

    @property
    def ended(self) -> bool:
        return self.job.status is not None if isinstance(self.job, Program) else self.job.done()

    def ports(self) -> set[int]:
        return self.job.ports() if isinstance(self.job, Program) else set()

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


async def joined(controller: Controller, entrants: Sequence[Entrant]) -> list[BotInfo]:
    """Each entrant's entry in the server's list. Those that the controller has seen already are somebody else's."""
    strangers = {bot.session_id for bot in controller.bots}
    deadline = time.monotonic() + JOIN_PATIENCE_S
    found: list[BotInfo | None] = [None] * len(entrants)
    while None in found:
        for entrant in entrants:
            entrant.check_running()
        if time.monotonic() > deadline:
            late = ", ".join(entrant.bot.name for entrant, entry in zip(entrants, found, strict=True) if not entry)
            raise GunrackError(f"{late} did not join the server in SERVER_URL within {JOIN_PATIENCE_S:.0f} s")
        with contextlib.suppress(TimeoutError):
            listed = await asyncio.wait_for(controller.next_bot_list(), 10 * POLL_S)
            newcomers = [bot for bot in listed if bot.session_id not in strangers]
            names = [entrant.bot.name if entrant.bot.reports else None for entrant in entrants]
            found = identify(names, [entrant.ports() for entrant in entrants], newcomers)
    return [entry for entry in found if entry]


def identify(
    names: Sequence[str | None], ports: Sequence[set[int]], newcomers: Sequence[BotInfo]
) -> list[BotInfo | None]:
    """Names may repeat, so a bot is known by its connection's port.

    Those that a container or a router hides behind another port go by name where it is known, and else by order.
    """
    found = [next((bot for bot in newcomers if bot.port in own), None) for own in ports]
    guessed = list(found)
    for place in sorted(range(len(names)), key=lambda place: names[place] is None):
        fitting = (bot for bot in newcomers if bot not in guessed and names[place] in (None, bot.name))
        guessed[place] = guessed[place] or next(fitting, None)
    if None in guessed:
        return found
    hidden = [name for name, entry in zip(names, found, strict=True) if not entry]
    if len(set(hidden)) < len(hidden):
        log.warning("cannot see which process is which bot; results may not be in the order given")
    return guessed


async def let_finish(entrants: Sequence[Entrant]) -> None:
    """Many bots print something after a game, and many never end by themselves."""
    began = time.monotonic()
    for entrant in entrants:
        patience_s = REPORT_PATIENCE_S if entrant.bot.reports else FAREWELL_PATIENCE_S
        while not entrant.ended and time.monotonic() - began < patience_s:  # noqa: ASYNC110 - a program has no event
            await asyncio.sleep(POLL_S)
