"""The events inside a tick, and the base of every wire model."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

TankId = Annotated[int, Field(ge=-(2**31), lt=2**31)]
"""The protocol's, which has 32 bits. Arrays hold it."""


class Wire(BaseModel):
    """camelCase on the wire, snake_case here. Fields that later servers add are ignored."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


class Unknown(Wire):
    """A message or event of a type that this version does not know."""

    type: str


def any_of(models: Iterable[type[Wire]]) -> Any:
    """A type that reads one of `models` by its `type`, or `Unknown`. A malformed known message stays an error."""
    by_name = {model.model_fields["type"].default: model for model in models}

    def really_unknown(message: Unknown) -> Unknown:
        if message.type in by_name:
            raise ValueError(f"malformed {message.type}")
        return message

    known = Annotated[Union[tuple(by_name.values())], Field(discriminator="type")]  # type: ignore[valid-type]  # noqa: UP007
    return Annotated[known | Annotated[Unknown, AfterValidator(really_unknown)], Field(union_mode="left_to_right")]


class BulletState(Wire):
    bullet_id: int
    owner_id: TankId
    power: float
    x: float
    y: float
    direction: float
    color: str | None = None


class ScannedBotEvent(Wire):
    type: Literal["ScannedBotEvent"] = "ScannedBotEvent"
    turn_number: int
    scanned_by_bot_id: TankId
    scanned_bot_id: TankId
    energy: float
    x: float
    y: float
    direction: float
    speed: float


class BulletFiredEvent(Wire):
    type: Literal["BulletFiredEvent"] = "BulletFiredEvent"
    turn_number: int
    bullet: BulletState


class BulletHitWallEvent(Wire):
    type: Literal["BulletHitWallEvent"] = "BulletHitWallEvent"
    turn_number: int
    bullet: BulletState


class BulletHitBotEvent(Wire):
    type: Literal["BulletHitBotEvent"] = "BulletHitBotEvent"
    turn_number: int
    victim_id: TankId
    bullet: BulletState
    damage: float
    energy: float


class BulletHitBulletEvent(Wire):
    type: Literal["BulletHitBulletEvent"] = "BulletHitBulletEvent"
    turn_number: int
    bullet: BulletState
    hit_bullet: BulletState


class BotHitWallEvent(Wire):
    type: Literal["BotHitWallEvent"] = "BotHitWallEvent"
    turn_number: int
    victim_id: TankId


class BotHitBotEvent(Wire):
    type: Literal["BotHitBotEvent"] = "BotHitBotEvent"
    turn_number: int
    victim_id: TankId
    bot_id: TankId
    energy: float
    x: float
    y: float
    rammed: bool


class BotDeathEvent(Wire):
    type: Literal["BotDeathEvent"] = "BotDeathEvent"
    turn_number: int
    victim_id: TankId


class WonRoundEvent(Wire):
    type: Literal["WonRoundEvent"] = "WonRoundEvent"
    turn_number: int


class TeamMessageEvent(Wire):
    type: Literal["TeamMessageEvent"] = "TeamMessageEvent"
    turn_number: int
    message: str
    message_type: str
    sender_id: TankId


KnownEvent = (
    ScannedBotEvent
    | BulletFiredEvent
    | BulletHitWallEvent
    | BulletHitBotEvent
    | BulletHitBulletEvent
    | BotHitWallEvent
    | BotHitBotEvent
    | BotDeathEvent
    | WonRoundEvent
    | TeamMessageEvent
)
if TYPE_CHECKING:
    Event = KnownEvent | Unknown
else:
    Event = any_of(get_args(KnownEvent))
