"""The embedded server's sockets.

It drives websockets' own protocol object from asyncio's callbacks, with no task a client: the last intent of a turn
plays that turn and sends the next ticks in the same call. Whole text frames go past that object, whose general parser
would cost as much as the turn.
"""

import asyncio
import contextlib
import functools
import gc
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator
from typing import cast
from urllib.parse import urlsplit

from websockets.frames import CloseCode, Frame, Opcode, apply_mask
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Origin

from ..royale.errors import GunrackError
from ..royale.messages import GameSetup
from ..royale.rules import bullet_damage
from .game import Game
from .inbox import MAX_MESSAGE_BYTES
from .lobby import HANDSHAKE_TIMEOUT_S, Lobby, ServerSettings

log = logging.getLogger(__name__)
_quiet = logging.Logger("websockets", logging.CRITICAL)  # it would print a traceback for each bad request

LOOPBACK = "127.0.0.1"
MAX_CLIENTS = 256
MAX_UNREAD_BYTES = 2**25
"""A client that falls this far behind is dropped, so that it can neither stall the game nor fill memory."""
MAX_REASON_BYTES = 123  # what fits in a close frame
WHOLE_TEXT, MASKED = 0x81, 0x80  # a frame's first byte, and a bit of its second
BATCH_DELAY_S = 0.01
CLOSING_PATIENCE_S = 1.0


def listen(host: str, port: int, settings: ServerSettings) -> socket.socket:
    """A listening socket, off loopback only if the server has both secrets. Port 0 takes any free one."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not ipaddress.ip_address(address[0]).is_loopback and not (
            settings.bot_secret and settings.controller_secret
        ):
            raise GunrackError(f"{host} is not loopback: to serve there, give --bot-secret and --controller-secret")
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise GunrackError(f"cannot listen on {host} port {port}: {error}") from None


def parse_origin(text: str) -> str:
    """A page's address, as a browser names its site in the `Origin` header."""
    with contextlib.suppress(ValueError):
        url = urlsplit(text.strip().lower())
        if url.scheme in ("http", "https") and url.hostname and "*" not in url.hostname and url.port != 0:
            return f"{url.scheme}://{url.netloc.removesuffix(':443' if url.scheme == 'https' else ':80')}"
    raise GunrackError(f'--origin: "{text}" is not a site\'s address, which looks like https://example.org')


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"


@functools.cache
def warm_up_engine() -> None:
    """Compile or load it now, rather than on a game's clock."""
    game = Game(GameSetup(), tank_count=2, seed=0)
    game.start_round()
    game.step()
    bullet_damage(1.0)
    gc.freeze()  # a full collection would walk all of numba's objects, and take longer than a turn


@contextlib.asynccontextmanager
async def serving(listener: socket.socket, settings: ServerSettings) -> AsyncIterator[Lobby]:
    """Serve on `listener`, and close it afterwards."""
    loop = asyncio.get_running_loop()
    lobby = Lobby(settings, loop)
    links: set[Link] = set()
    # Some clients that are no web pages give the server itself as their origin. It serves no pages, so that is safe.
    port = listener.getsockname()[1]
    own = [f"http://{host}:{port}" for host in ("localhost", LOOPBACK, "[::1]")]
    server = await loop.create_server(lambda: Link(lobby, links, own, settings.origins), sock=listener)
    try:
        yield lobby
    finally:
        server.close()
        lobby.close()
        for link in list(links):
            link.close(CloseCode.GOING_AWAY, "the server is closing")
        if links:
            await asyncio.wait([link.lost for link in links], timeout=2 * CLOSING_PATIENCE_S)


@functools.lru_cache(maxsize=4096)
def _header(length: int) -> bytes:
    """Of a whole text frame from a server."""
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[:-length]


class Link(asyncio.BufferedProtocol):
    """One client's WebSocket, and the lobby's `Peer` for it."""

    def __init__(self, lobby: Lobby, links: set["Link"], own_origins: list[str], pages: tuple[str, ...]) -> None:
        self._pages, self.is_web_page = pages, False
        origins = [None, *map(Origin, (*own_origins, *pages))]
        self._lobby, self._links, self._loop = lobby, links, asyncio.get_running_loop()
        self._websocket = ServerProtocol(origins=origins, max_size=MAX_MESSAGE_BYTES, logger=_quiet)
        self._buffer = memoryview(bytearray(2**16))
        self._unread = bytearray()
        self._fragments: bytearray | None = None
        self._batch: list[bytes] = []
        self._batch_timer: asyncio.TimerHandle | None = None
        self._closing = False
        self.lost: asyncio.Future[None] = self._loop.create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._cutoff = self._loop.call_later(HANDSHAKE_TIMEOUT_S, self._transport.abort)
        address = transport.get_extra_info("peername")
        if address is None or len(self._links) >= MAX_CLIENTS:
            self._transport.abort()
            return
        self.host, self.port = address[:2]
        # asyncio does this itself only for sockets that were made with the protocol spelled out.
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._transport.set_write_buffer_limits(MAX_UNREAD_BYTES)
        self._links.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._cutoff.cancel()
        self._closing = True
        self._links.discard(self)
        self._lobby.disconnect(self)
        self.lost.set_result(None)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._websocket.state is not State.OPEN:
            self._parse(bytes(self._buffer[:nbytes]))
            return
        unread = self._unread
        unread += self._buffer[:nbytes]
        while len(unread) >= 2 and not self._closing:
            length, start = unread[1] & ~MASKED, 2
            if length >= 126:
                start = 4 if length == 126 else 10
                length = int.from_bytes(unread[2:start])
            end = start + 4 + length
            if length > MAX_MESSAGE_BYTES or unread[1] < MASKED:
                end = len(unread)  # for the parser to refuse
            elif len(unread) < end:
                return
            elif unread[0] == WHOLE_TEXT and self._fragments is None:
                text = apply_mask(unread[start + 4 : end], unread[start : start + 4])
                del unread[:end]
                self._lobby.receive(self, text)
                continue
            self._parse(bytes(unread[:end]))
            del unread[:end]
        if unread and self._closing:
            self._parse(bytes(unread))
            unread.clear()

    def _parse(self, data: bytes) -> None:
        websocket = self._websocket
        websocket.receive_data(data)
        for event in websocket.events_received():
            if isinstance(event, Frame):
                self._receive(event)
            elif isinstance(event, Request) and not websocket.eof_sent:  # unless what followed it was garbage
                websocket.send_response(websocket.accept(event))
                if websocket.state is not State.OPEN:
                    break
                self._cutoff.cancel()
                self._flush()
                self.is_web_page = websocket.origin in self._pages
                self._lobby.connect(self)
        if not self._closing and (fault := websocket.handshake_exc or websocket.parser_exc):
            log.warning("dropped the client at %s:%d: %s", self.host, self.port, fault)
        self._flush()

    def _receive(self, frame: Frame) -> None:
        if self._closing:
            return
        if frame.opcode is Opcode.BINARY:
            self.close(CloseCode.UNSUPPORTED_DATA, "messages are text")
        elif frame.opcode in (Opcode.TEXT, Opcode.CONT):
            self._fragments = message = self._fragments or bytearray()
            message += frame.data
            if frame.fin:
                self._fragments = None
                self._lobby.receive(self, bytes(message))

    def send(self, text: bytes, urgent: bool = True) -> None:
        if self._closing or self._websocket.state is not State.OPEN:
            return
        frame = _header(len(text)) + text
        if urgent and not self._batch:
            self._write(frame)
            return
        self._batch.append(frame)
        if urgent:
            self._flush()
        elif self._batch_timer is None:
            self._batch_timer = self._loop.call_later(BATCH_DELAY_S, self._send_batch)

    def refuse(self, reason: str) -> None:
        self.close(CloseCode.POLICY_VIOLATION, reason)

    def close(self, code: int, reason: str) -> None:
        if self._websocket.state is State.OPEN:
            self._websocket.send_close(code, reason.encode()[:MAX_REASON_BYTES].decode(errors="ignore"))
        self._flush()
        self._wind_down()

    def _send_batch(self) -> None:
        self._batch_timer = None
        self._flush()

    def _flush(self) -> None:
        chunks, self._batch = self._batch + self._websocket.data_to_send(), []
        if not chunks or self._transport.is_closing():
            return
        self._write(b"".join(chunks))
        if not chunks[-1]:  # the protocol's way to say that it has no more to say
            with contextlib.suppress(OSError):  # the client may have gone already
                self._transport.write_eof()
            self._wind_down()

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def pause_writing(self) -> None:
        log.warning("dropped the client at %s:%d: it does not read its messages", self.host, self.port)
        self._transport.abort()

    def _wind_down(self) -> None:
        """Give the client time to read why, and to close its end."""
        if not self._closing:
            self._closing = True
            self._cutoff.cancel()
            self._cutoff = self._loop.call_later(CLOSING_PATIENCE_S, self._transport.abort)
            self._loop.call_soon(self._lobby.disconnect, self)
