"""What the server's logic needs from the world: connections and a clock. `server.py` provides the real ones."""

from collections.abc import Callable
from typing import Protocol

from ..royale.events import Wire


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
    """Observers and controllers, who all get the same messages."""

    def __init__(self) -> None:
        self.peers: list[Peer] = []

    def show(self, message: Wire, urgent: bool = True) -> None:
        text = encoded(message)
        for peer in self.peers:
            peer.send(text, urgent)
