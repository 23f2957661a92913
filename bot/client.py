"""The asyncio client, which carries a `Session` over a WebSocket for any `Player`."""

import asyncio
import contextlib
import logging
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from ..arena.processes import long_running
from ..royale.connection import greeted
from ..royale.errors import GunrackError
from ..royale.messages import BotHandshake
from ..royale.player import Player
from .identity import booted_identity
from .report import GameReport
from .session import Session
from .warm import settle_garbage, warm_up

log = logging.getLogger(__name__)

LATE_S = 0.002
"""After thinking this long, look for a newer tick before answering."""
WARY_MESSAGES = 10
"""Look as well for this many messages after a skipped turn: a late answer can leave a bot one turn behind for good."""
LOOP_PASSES_TO_READ = 3
"""One to poll the socket, one to wake the reader, and one to come back."""


def run(player: Player, url: str, **options: Any) -> list[GameReport]:
    """`play` as a process's whole job: find the server, compile everything, and only then join.

    Being told to end raises KeyboardInterrupt, like Ctrl-C, once the recording is whole and `on_game` has the report.
    """
    long_running(_probe(url))
    warm_up(player)
    settle_garbage()
    return long_running(play(player, url, **options))


async def play(
    player: Player,
    url: str,
    secret: str | None = None,
    record_dir: Path | None = None,
    seed: int = 0,
    games: int | None = None,
    on_game: Callable[[GameReport], None] | None = None,
    variables: Mapping[str, str] = os.environ,
) -> list[GameReport]:
    """Play so many games, or until the server closes. `seed` is the player's, for its recordings.

    `variables` may name the bot and its team, as the official booter's do.
    """
    identity = booted_identity(player.name, variables)
    identity.is_droid = getattr(player, "is_droid", False)
    session = Session(player, seed, record_dir, on_game)
    async with greeted(url) as (socket, hello):
        handshake = BotHandshake(
            **dict(identity), session_id=hello.session_id, secret=secret, team_message_batch_version=1
        )
        arrived = asyncio.Event()
        reader = asyncio.create_task(_read(socket, session, arrived))
        try:
            await _send(socket, handshake.to_json())
            log.info("%s is joining %s", identity.name, url)
            while (session.inbox or not reader.done()) and len(session.reports) != games:
                await _answer(socket, session, games)
                if not reader.done() and len(session.reports) != games:
                    arrived.clear()
                    await arrived.wait()
        finally:
            reader.cancel()
            session.record(sent=False)
            session.end_game()
    if socket.close_code == CloseCode.POLICY_VIOLATION:
        advice = "" if session.reports else "; check SERVER_SECRET"
        raise GunrackError(f"{url}: the server refused the bot ({socket.close_reason}){advice}")
    return session.reports


async def _answer(socket: ClientConnection, session: Session, games: int | None) -> None:
    while session.inbox and len(session.reports) != games:
        began = time.perf_counter()
        session.think()
        if time.perf_counter() - began > LATE_S or session.messages_since_skip < WARY_MESSAGES:
            for _ in range(LOOP_PASSES_TO_READ):
                await asyncio.sleep(0)
        reply = session.reply()
        session.record(sent=reply is not None and await _send(socket, reply))


async def _send(socket: ClientConnection, text: str) -> bool:
    try:
        await socket.send(text)
    except ConnectionClosed:
        return False
    return True


async def _read(socket: ClientConnection, session: Session, arrived: asyncio.Event) -> None:
    try:
        with contextlib.suppress(ConnectionClosed):
            async for text in socket:
                if isinstance(text, str):
                    session.receive(text)
                    arrived.set()
    finally:
        arrived.set()


async def _probe(url: str) -> None:
    async with greeted(url):
        pass
