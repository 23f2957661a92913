"""What the arena and the client need from anything that plays."""

from typing import Protocol

from .messages import BotIntent, GameStartedEventForBot, TickEventForBot


class Player(Protocol):
    """A synchronous, seeded brain: message in, intent out. It does no I/O and never reads the clock."""

    name: str

    def start_game(self, start: GameStartedEventForBot) -> None:
        """Forget the last game. May come in mid-round."""

    def answer(self, tick: TickEventForBot) -> BotIntent:
        """Called for every tick, in order. A new round shows only in the tick's round number."""
