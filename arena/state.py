"""The records that the compiled engine works on, and the byte layouts through which Python reads them quickly."""

import struct
from typing import Any

import numpy as np

from ..royale.messages import BotState

Record = Any  # one element of a structured array, whose fields numba shows as attributes
Fields = list[tuple[str, str]]  # a name, and a code that numpy and `struct` share


def _floats(names: str) -> Fields:
    return [(name, "d") for name in names.split()]


def _integers(names: str) -> Fields:
    return [(name, "q") for name in names.split()]


def _flags(names: str) -> Fields:
    return [(name, "?") for name in names.split()]


def _record(shared: Fields, private: Fields) -> tuple[np.dtype, struct.Struct]:
    """A record type, and the layout of its leading `shared` fields."""
    dtype = np.dtype(shared + private, align=True)
    codes = "@" + "".join(code for _, code in shared)
    return dtype, struct.Struct(f"{codes}{dtype.itemsize - struct.calcsize(codes)}x")


FIELD, _ = _record(
    [],
    _floats("width height cooling_rate")
    + _integers("max_inactivity_turns inactive_turns bullet_count last_bullet_id event_count"),
)

_CODES: dict[object, str] = {float: "d", int: "q", bool: "?"}
TANK, TANK_LAYOUT = _record(
    [(name, _CODES[field.annotation]) for name, field in BotState.model_fields.items()],
    _floats("last_x last_y scan_x scan_y")
    + _integers("entrant")
    + _flags("on_field drove turned has_scan had_wall_event"),
)

INTENT, INTENT_LAYOUT = _record(
    _floats("target_speed turn_rate gun_turn_rate radar_turn_rate firepower")
    + _flags("adjust_gun_for_body_turn adjust_radar_for_body_turn adjust_radar_for_gun_turn rescan fire_assist given"),
    [],
)

# A spent bullet keeps its slot until the next turn, so that this turn's events can point at it.
BULLET, BULLET_LAYOUT = _record(
    _integers("id owner") + _floats("power x y direction") + _flags("spent"),
    _floats("start_x start_y next_x next_y unit_x unit_y") + _integers("age") + _flags("left_arena"),
)

# `subject` and `object` are slots of tanks or bullets, as each kind says. The floats describe the object tank.
EVENT, EVENT_LAYOUT = _record(
    _integers("kind subject object") + _floats("energy x y direction speed energy_before"), []
)
SCANNED = 0  # tank, tank
FIRED = 1  # bullet, its tank before it moved
HIT_WALL = 2  # tank
BUMPED = 3  # tank, tank
RAMMED = 4  # tank, tank
BULLET_HIT_WALL = 5  # bullet
BULLET_HIT_BULLET = 6  # bullet, bullet
BULLET_HIT_TANK = 7  # bullet, tank
DIED = 8  # tank
