"""The messages between a bot and a server."""

from typing import Literal

from pydantic import Field, TypeAdapter

from .events import BulletState, Event, TankId, Wire, any_of

BATCH_TYPE = "team-message-batch-v1"
"""The `message_type` of a team message that holds several."""


class GameSetup(Wire):
    game_type: str = "classic"
    arena_width: int = 800
    arena_height: int = 600
    min_number_of_participants: int = 2
    max_number_of_participants: int | None = None
    number_of_rounds: int = 10
    gun_cooling_rate: float = Field(0.1, gt=0)
    max_inactivity_turns: int = 450
    turn_timeout: int = 30_000  # microseconds
    ready_timeout: int = 10_000_000  # microseconds
    default_turns_per_second: int = -1
    is_arena_width_locked: bool = False
    is_arena_height_locked: bool = False
    is_min_number_of_participants_locked: bool = False
    is_max_number_of_participants_locked: bool = False
    is_number_of_rounds_locked: bool = False
    is_gun_cooling_rate_locked: bool = False
    is_max_inactivity_turns_locked: bool = False
    is_turn_timeout_locked: bool = False
    is_ready_timeout_locked: bool = False


class Features(Wire):
    debug_mode: bool = False
    breakpoint_mode: bool = False


class ServerHandshake(Wire):
    type: Literal["ServerHandshake"] = "ServerHandshake"
    session_id: str
    name: str | None = None
    variant: str = "Tank Royale"
    version: str = ""
    game_types: list[str] = []
    game_setup: GameSetup | None = None
    behavior_version: int | None = None
    features: Features | None = None


class BotIdentity(Wire):
    name: str
    version: str
    authors: list[str]
    description: str | None = None
    homepage: str | None = None
    country_codes: list[str] = []
    game_types: list[str] = []
    platform: str | None = None
    programming_lang: str | None = None
    team_id: int | None = None
    team_name: str | None = None
    team_version: str | None = None
    is_droid: bool = False


class BotHandshake(BotIdentity):
    type: Literal["BotHandshake"] = "BotHandshake"
    session_id: str
    secret: str | None = Field(None, repr=False)
    team_member_name: str | None = None
    team_message_batch_version: int | None = None


class BotName(Wire):
    bot_id: TankId
    name: str


class GameStartedEventForBot(Wire):
    type: Literal["GameStartedEventForBot"] = "GameStartedEventForBot"
    my_id: TankId
    teammate_ids: list[TankId] = []
    bot_names: list[BotName] | None = None
    """Its own and its teammates'."""
    game_setup: GameSetup


class BotReady(Wire):
    type: Literal["BotReady"] = "BotReady"


class RoundStartedEvent(Wire):
    type: Literal["RoundStartedEvent"] = "RoundStartedEvent"
    round_number: int


class BotState(Wire):
    energy: float
    x: float
    y: float
    direction: float
    gun_direction: float
    radar_direction: float
    radar_sweep: float
    speed: float
    turn_rate: float
    gun_turn_rate: float
    radar_turn_rate: float
    gun_heat: float
    enemy_count: int
    is_droid: bool = False
    is_debugging_enabled: bool = False


class TickEventForBot(Wire):
    type: Literal["TickEventForBot"] = "TickEventForBot"
    round_number: int
    turn_number: int
    bot_state: BotState
    bullet_states: list[BulletState]
    events: list[Event]


class TeamMessage(Wire):
    message: str
    """JSON, by the official APIs' custom."""
    message_type: str
    receiver_id: int | None = None
    """None is every teammate."""


class BotIntent(Wire):
    type: Literal["BotIntent"] = "BotIntent"
    target_speed: float = 0.0
    turn_rate: float = 0.0
    gun_turn_rate: float = 0.0
    radar_turn_rate: float = 0.0
    firepower: float = 0.0
    adjust_gun_for_body_turn: bool = False
    adjust_radar_for_body_turn: bool = False
    adjust_radar_for_gun_turn: bool = False
    rescan: bool = False
    fire_assist: bool = True
    body_color: str | None = None
    turret_color: str | None = None
    radar_color: str | None = None
    bullet_color: str | None = None
    scan_color: str | None = None
    tracks_color: str | None = None
    gun_color: str | None = None
    debug_graphics: str | None = None
    team_messages: list[TeamMessage] | None = None


class SkippedTurnEvent(Wire):
    type: Literal["SkippedTurnEvent"] = "SkippedTurnEvent"
    turn_number: int


class Results(Wire):
    """Cumulative over the game."""

    rank: int
    survival: int
    last_survivor_bonus: int
    bullet_damage: int
    bullet_kill_bonus: int
    ram_damage: int
    ram_kill_bonus: int
    total_score: int
    first_places: int
    second_places: int
    third_places: int


class RoundEndedEventForBot(Wire):
    type: Literal["RoundEndedEventForBot"] = "RoundEndedEventForBot"
    round_number: int
    turn_number: int
    results: Results


class GameEndedEventForBot(Wire):
    type: Literal["GameEndedEventForBot"] = "GameEndedEventForBot"
    number_of_rounds: int
    results: Results


TO_BOT: TypeAdapter[Wire] = TypeAdapter(
    any_of(
        [
            ServerHandshake,
            GameStartedEventForBot,
            RoundStartedEvent,
            TickEventForBot,
            SkippedTurnEvent,
            RoundEndedEventForBot,
            GameEndedEventForBot,
        ]
    )
)
