"""Reads what clients send to the server. None of it is trusted."""

from typing import Annotated

import pydantic_core
from pydantic import StringConstraints, ValidationError

from ..royale import control
from ..royale.events import Wire
from ..royale.messages import BotHandshake, BotIntent, BotReady

MAX_MESSAGE_BYTES = 2**20
MAX_HANDSHAKE_BYTES = 2**14
"""Parts of a bot's handshake go out again with every tick."""

Color = Annotated[str, StringConstraints(pattern=r"^\s*(#[0-9A-Fa-f]{3,8})?\s*$", max_length=16)]


class Refusal(Exception):
    """Why a client is dropped."""


class SentIntent(BotIntent):
    """Its colours reach other clients, whose parsers they must not upset."""

    body_color: Color | None = None
    turret_color: Color | None = None
    radar_color: Color | None = None
    bullet_color: Color | None = None
    scan_color: Color | None = None
    tracks_color: Color | None = None
    gun_color: Color | None = None
    std_out: str | None = None
    std_err: str | None = None


HANDSHAKES = (BotHandshake, control.ObserverHandshake, control.ControllerHandshake)
FROM_BOTS = (SentIntent, BotReady)
FROM_CONTROLLERS = (
    control.StartGame,
    control.StopGame,
    control.PauseGame,
    control.ResumeGame,
    control.NextTurn,
    control.ChangeTps,
    control.BotPolicyUpdate,
    control.EnableDebugMode,
    control.DisableDebugMode,
)
_MODELS: dict[str, type[Wire]] = {
    model.model_fields["type"].default: model for model in (*HANDSHAKES, *FROM_BOTS, *FROM_CONTROLLERS)
}


def read_message(text: bytes) -> Wire | None:
    """None for a type that a later version may have added."""
    if b'"BotIntent"' in text and b"null" not in text:  # nearly every message, and quicker in one step
        try:
            if "type" in (intent := SentIntent.__pydantic_validator__.validate_json(text)).__pydantic_fields_set__:
                return intent
        except ValidationError:
            pass
    try:
        fields = pydantic_core.from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(f"not JSON: {error}") from None
    if not isinstance(fields, dict) or not isinstance(kind := fields.get("type"), str):
        raise Refusal("a message is a JSON object with a type")
    if (model := _MODELS.get(kind)) is None:
        return None
    if len(text) > MAX_HANDSHAKE_BYTES and model in HANDSHAKES:
        raise Refusal(f"a handshake may have {MAX_HANDSHAKE_BYTES} bytes")
    try:
        # The official Python API sends null for a field that it leaves out.
        return model.model_validate({name: value for name, value in fields.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(f"{kind}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
