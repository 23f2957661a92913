"""The messages that an observer gets about a game, which are also the lines of a `.battle.gz`."""

from typing import Literal

from .events import BulletState, Event, TankId, Wire
from .messages import BotIdentity, BotState, GameSetup, Results


class Participant(BotIdentity):
    id: TankId
    session_id: str


class GameStartedEventForObserver(Wire):
    type: Literal["GameStartedEventForObserver"] = "GameStartedEventForObserver"
    game_setup: GameSetup
    participants: list[Participant]


class BotStateWithId(BotState):
    id: TankId
    session_id: str = ""
    name: str | None = None
    version: str | None = None
    body_color: str | None = None
    turret_color: str | None = None
    radar_color: str | None = None
    bullet_color: str | None = None
    scan_color: str | None = None
    tracks_color: str | None = None
    gun_color: str | None = None
    debug_graphics: str | None = None
    std_out: str | None = None
    std_err: str | None = None


class TickEventForObserver(Wire):
    type: Literal["TickEventForObserver"] = "TickEventForObserver"
    round_number: int
    turn_number: int
    bot_states: list[BotStateWithId]
    bullet_states: list[BulletState]
    events: list[Event]


class ResultsForObserver(Results):
    id: int
    name: str
    version: str
    is_team: bool = False


class RoundEndedEventForObserver(Wire):
    type: Literal["RoundEndedEventForObserver"] = "RoundEndedEventForObserver"
    round_number: int
    turn_number: int
    results: list[ResultsForObserver]


class GameEndedEventForObserver(Wire):
    type: Literal["GameEndedEventForObserver"] = "GameEndedEventForObserver"
    number_of_rounds: int
    results: list[ResultsForObserver]


class GameAbortedEvent(Wire):
    type: Literal["GameAbortedEvent"] = "GameAbortedEvent"


RECORDED = (
    GameStartedEventForObserver,
    TickEventForObserver,
    RoundEndedEventForObserver,
    GameEndedEventForObserver,
    GameAbortedEvent,
)
