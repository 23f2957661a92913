"""What the server's logic needs from the world: connections and a clock. `server.py` provides the real ones."""

from collections.abc import Callable
from typing import Protocol

from ..royale.events import Wire
from ..royale.observer import RECORDED
from ..royale.recorder import Recorder


class Peer(Protocol):
    """A client's connection. No method blocks, raises or calls back."""

    host: str
    port: int
    is_web_page: bool

    def send(self, text: bytes, urgent: bool = True) -> None:
        """What is not urgent may wait a few milliseconds, to share a system call with what follows."""

    def refuse(self, reason: str) -> None:
        """Close with code 1008."""


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    """As an asyncio loop is one."""

    def time(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], object], /) -> Timer: ...


def encoded(message: Wire) -> bytes:
    """`to_json`, without its detour through a string."""
    return message.__pydantic_serializer__.to_json(message, exclude_none=True)


class Audience:
    """Observers and controllers, and the recording of a battle's own server."""

    def __init__(self) -> None:
        self.peers: list[Peer] = []
        self.watchers: list[Peer] = []
        """The peers that get every tick. The others get only eventful ones."""
        self.recorder: Recorder | None = None

    def add(self, peer: Peer, every_tick: bool) -> None:
        self.peers.append(peer)
        if every_tick:
            self.watchers.append(peer)

    def remove(self, peer: Peer) -> None:
        self.peers = [other for other in self.peers if other is not peer]
        self.watchers = [other for other in self.watchers if other is not peer]

    def show(self, message: Wire) -> None:
        text = encoded(message)
        for peer in self.peers:
            peer.send(text)
        if self.recorder and isinstance(message, RECORDED):
            self.recorder.write(text.decode())
            self.recorder.flush()

    def show_tick(self, tick: Callable[[], Wire], eventful: bool, urgent: bool) -> None:
        """A tick that nobody wants is never built."""
        peers = self.peers if eventful else self.watchers
        if peers or self.recorder:
            text = encoded(tick())
            for peer in peers:
                peer.send(text, urgent)
            if self.recorder:
                self.recorder.write(text.decode())
