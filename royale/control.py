"""The messages with which a controller runs games, and those that tell it and observers how the server stands."""

from typing import Literal

from pydantic import Field

from .events import Wire
from .messages import BotIdentity, GameSetup

UNLIMITED_TPS = -1
MAX_TPS = 1_000_000


class ObserverHandshake(Wire):
    type: Literal["ObserverHandshake"] = "ObserverHandshake"
    session_id: str
    name: str
    version: str
    secret: str | None = Field(None, repr=False)


class ControllerHandshake(Wire):
    type: Literal["ControllerHandshake"] = "ControllerHandshake"
    session_id: str
    name: str
    version: str
    secret: str | None = Field(None, repr=False)
    eventful_ticks_only: bool = False
    """Asks for only the ticks with a shot, a hit or a death. The official server ignores it."""


class BotAddress(Wire):
    host: str
    port: int


class BotInfo(BotIdentity, BotAddress):
    session_id: str


class BotListUpdate(Wire):
    type: Literal["BotListUpdate"] = "BotListUpdate"
    bots: list[BotInfo]


class StartGame(Wire):
    type: Literal["StartGame"] = "StartGame"
    game_setup: GameSetup
    bot_addresses: list[BotAddress]
    debug_mode: bool = False


class StopGame(Wire):
    type: Literal["StopGame"] = "StopGame"


class PauseGame(Wire):
    type: Literal["PauseGame"] = "PauseGame"


class ResumeGame(Wire):
    type: Literal["ResumeGame"] = "ResumeGame"


class NextTurn(Wire):
    type: Literal["NextTurn"] = "NextTurn"


class EnableDebugMode(Wire):
    """Pause after every turn."""

    type: Literal["EnableDebugMode"] = "EnableDebugMode"


class DisableDebugMode(Wire):
    type: Literal["DisableDebugMode"] = "DisableDebugMode"


class ChangeTps(Wire):
    """Turns a second. 0 pauses."""

    type: Literal["ChangeTps"] = "ChangeTps"
    tps: int = Field(ge=UNLIMITED_TPS, le=MAX_TPS)


class BotPolicyUpdate(Wire):
    type: Literal["BotPolicyUpdate"] = "BotPolicyUpdate"
    bot_id: int
    debugging_enabled: bool | None = None


class TpsChangedEvent(Wire):
    type: Literal["TpsChangedEvent"] = "TpsChangedEvent"
    tps: int


class GamePausedEventForObserver(Wire):
    type: Literal["GamePausedEventForObserver"] = "GamePausedEventForObserver"
    pause_cause: str = "pause"


class GameResumedEventForObserver(Wire):
    type: Literal["GameResumedEventForObserver"] = "GameResumedEventForObserver"
