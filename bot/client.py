"""The asyncio client, which carries a `Session` over a WebSocket for any `Player`."""

import asyncio
import contextlib
import gc
import logging
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
from websockets.frames import CloseCode

from ..royale.errors import GunrackError
from ..royale.messages import BotHandshake, ServerHandshake
from ..royale.player import Player
from .identity import booted_identity
from .report import GameReport
from .session import Session
from .warm import warm_up

log = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = 5.0
LATE_S = 0.002
"""After thinking this long, look for a newer tick before answering."""
WARY_MESSAGES = 10
"""Look as well for this many messages after a skipped turn: a late answer can leave a bot one turn behind for good."""
LOOP_PASSES_TO_READ = 3
"""One to poll the socket, one to wake the reader, and one to come back."""


def run(
    player: Player,
    url: str,
    secret: str | None = None,
    record_dir: Path | None = None,
    seed: int = 0,
    games: int | None = None,
    on_game: Callable[[GameReport], None] | None = None,
) -> list[GameReport]:
    """`play` as a process's whole job: find the server, compile everything, and only then join."""
    asyncio.run(_probe(url))
    warm_up(player)
    gc.collect()
    gc.freeze()  # a full collection would walk all of numba's objects, and take longer than a turn
    return asyncio.run(play(player, url, secret, record_dir, seed, games, on_game))


async def play(
    player: Player,
    url: str,
    secret: str | None = None,
    record_dir: Path | None = None,
    seed: int = 0,
    games: int | None = None,
    on_game: Callable[[GameReport], None] | None = None,
) -> list[GameReport]:
    """Play so many games, or until the server closes. `seed` is the player's, for its recordings."""
    identity = booted_identity(player.name)
    session = Session(player, seed, record_dir, on_game)
    async with _greeted(url) as (socket, hello):
        handshake = BotHandshake(**dict(identity), session_id=hello.session_id, secret=secret)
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
        raise GunrackError(f"{url}: the server refused the bot ({socket.close_reason}); check SERVER_SECRET")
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
    async with _greeted(url):
        pass


@contextlib.asynccontextmanager
async def _greeted(url: str) -> AsyncIterator[tuple[ClientConnection, ServerHandshake]]:
    async with contextlib.AsyncExitStack() as stack:
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT_S):
                # A game may be paused for any length of time, and its server with it: hence no ping timeout.
                connection = connect(url, compression=None, proxy=None, ping_timeout=None, close_timeout=1)
                socket = await stack.enter_async_context(connection)
                hello = ServerHandshake.model_validate_json(await socket.recv())
        except TimeoutError:
            raise GunrackError(f"{url}: no Tank Royale server answered within {CONNECT_TIMEOUT_S:.0f} s") from None
        except ValidationError:
            raise GunrackError(f"{url}: is not a Tank Royale server") from None
        except (InvalidURI, ValueError):
            raise GunrackError(f'"{url}" is not a server\'s URL, which looks like ws://localhost:7654') from None
        except (OSError, WebSocketException) as error:
            raise GunrackError(f"{url}: cannot connect ({error}); is a server running there?") from None
        yield socket, hello
