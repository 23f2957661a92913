"""Which of the bots on a server are those that a battle started. Names may repeat, and strangers may join."""

import asyncio
import contextlib
import logging
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from ..royale.connection import CONNECT_TIMEOUT_S, greeted
from ..royale.control import BotInfo
from ..royale.errors import GunrackError
from ..royale.messages import BotHandshake
from .controller import Controller
from .entrants import Contender, RunningBot

log = logging.getLogger(__name__)

JOIN_PATIENCE_S = 300.0
"""Enough for a first compilation on a busy machine."""
CHECK_EVERY_S = 0.2
DECLARED_NAME = re.compile(r"""\bBOT_NAME=(?:"([^"]+)"|'([^']+)'|([^\s&;]+))""")


class Clue(NamedTuple):
    """What is known of a bot that was started."""

    ports: Sequence[int]
    """Its end of each of its connections."""
    name: str | None = None
    hidden: bool = False
    """Whether it may be on the server under a port that is not among these."""


def identify(clues: Sequence[Clue], newcomers: Sequence[BotInfo], by_order: bool) -> list[BotInfo | None]:
    """A bot is known by its port. A hidden one goes by name if only one fits, and else by order if that is allowed."""
    found = [next((bot for bot in newcomers if bot.port in clue.ports), None) for clue in clues]
    guessed, in_doubt = list(found), False
    for place in sorted(range(len(clues)), key=lambda place: clues[place].name is None):
        if clues[place].hidden and not found[place]:
            fitting = [bot for bot in newcomers if bot not in guessed and clues[place].name in (None, bot.name)]
            guessed[place], in_doubt = next(iter(fitting), None), in_doubt or len(fitting) > 1
    if None in guessed:
        return found
    if in_doubt:
        if not by_order:
            raise GunrackError("cannot tell which bots on the server are this battle's; see BOT_NAME in the manual")
        log.warning("cannot see which process is which bot; results may not be in the order given")
    return guessed


async def joined(controller: Controller, bots: Sequence[RunningBot], secret: str | None, shared: bool) -> list[BotInfo]:
    """Each bot's entry in the server's list. Only a `shared` server can have strangers."""
    strangers, reported = {bot.session_id for bot in controller.bots}, set()
    deadline = time.monotonic() + JOIN_PATIENCE_S
    found: list[BotInfo | None] = [None] * len(bots)
    ports_change: bool | None = None
    while None in found:
        for bot in bots:
            bot.check_running()
        late = ", ".join(bot.bot.name for bot, entry in zip(bots, found, strict=True) if not entry)
        if time.monotonic() > deadline:
            raise GunrackError(f"{late} did not join the server in SERVER_URL within {JOIN_PATIENCE_S:.0f} s")
        try:
            await asyncio.wait_for(controller.next_bot_list(), CHECK_EVERY_S)
        except TimeoutError:
            continue
        if sum(bot.session_id not in strangers for bot in controller.bots) < len(bots):
            continue
        connections = [bot.connections() for bot in bots]
        own_ports = {port for ports in connections for port in ports}
        unclaimed = [bot for bot in controller.bots if bot.session_id not in strangers and bot.port not in own_ports]
        if shared and unclaimed and ports_change is None:
            probe_id, ports_change = await _probe(controller, secret)
            strangers.add(probe_id)
            connections = [bot.connections() for bot in bots]
        clues = []
        for bot, ports in zip(bots, connections, strict=True):
            declared = _declared_name(bot)
            routed = bool(ports_change) and controller.server_port in ports.values()
            name = bot.bot.name if bot.bot.reports else declared
            clues.append(Clue(list(ports), name, not shared or routed or (declared is not None and not ports)))
        newcomers = [bot for bot in controller.bots if bot.session_id not in strangers]
        found = identify(clues, newcomers, by_order=not shared)
        for bot_info in unclaimed if shared and None in found else ():
            if bot_info.session_id not in reported:
                reported.add(bot_info.session_id)
                log.info("%s joined the server, but not from a process of this battle", bot_info.name)
    return [entry for entry in found if entry]


def _declared_name(running: RunningBot) -> str | None:
    """A command that starts its bot out of sight, as in a container, can say under which name it will join."""
    command = running.bot.command if isinstance(running.bot, Contender) else None
    match = DECLARED_NAME.search(command) if isinstance(command, str) else None
    return match[match.lastindex or 0] if match else None


async def _probe(controller: Controller, secret: str | None) -> tuple[str, bool]:
    """Joins for a moment, to see whether a router or a tunnel changes the ports of bots from this machine."""
    async with greeted(controller.url) as (socket, hello):
        handshake = BotHandshake(
            name="gunrack probe", version="1", authors=["gunrack"], session_id=hello.session_id, secret=secret
        )
        await socket.send(handshake.to_json())
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                while True:
                    for bot in await controller.next_bot_list():
                        if bot.session_id == hello.session_id:
                            return bot.session_id, bot.port != socket.local_address[1]
    raise GunrackError(f"{controller.url}: the server does not admit this battle's bots; check --bot-secret")
