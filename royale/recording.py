"""The lines of a bot's own recording: a `Header`, then a `Turn` for each tick among the server's other messages."""

from typing import Any, Literal

from pydantic import ConfigDict

from .events import Wire
from .messages import (
    BotIntent,
    GameStartedEventForBot,
    TickEventForBot,
)

FORMAT_VERSION = 1


class Header(Wire):
    type: Literal["RecordingHeader"] = "RecordingHeader"
    format: int = FORMAT_VERSION
    name: str
    seed: int
    settings: dict[str, Any] | None = None
    """As a preset spells them. A sparring bot has none."""
    start: GameStartedEventForBot


class RecordedShot(Wire):
    model_config = ConfigDict(from_attributes=True)

    target: int
    gun: str
    power: float
    angle: float
    confidence: float


class Decision(Wire):
    """What a bot made of a tick. Only a bot with a rack has `fired`, `hold` and `aimed`."""

    intent: BotIntent
    sent: bool
    """False if a newer tick was already waiting, so that the server never saw this intent."""
    fired: RecordedShot | None = None
    """The shot that this intent fires; if there is none, `hold` says why."""
    hold: str | None = None
    aimed: RecordedShot | None = None
    """The shot that the next intent may fire."""


class Turn(Decision):
    type: Literal["Turn"] = "Turn"
    tick: TickEventForBot


def turn_line(tick_text: str, decision: Decision) -> str:
    """A `Turn` around the server's own text, which keeps fields that this version does not know."""
    return f'{{"type":"Turn","tick":{tick_text},{decision.to_json()[1:]}'
