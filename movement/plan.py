"""What a movement hands to the gunner and the radar."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..world.records import Floats, Rows


class Parry(NamedTuple):
    """A shot of the least power, at a bullet."""

    turn: int
    """In which it leaves."""
    angle: float


Exposure = tuple[Rows, Rows, Floats, Rows]
"""A path and the waves that it meets, from which `shadow_worth` works out what a shot's shadow would save."""


@dataclass(slots=True)
class Plan:
    target_speed: float = 0.0
    turn_rate: float = 0.0
    path: Any = ()
    """Where the tank means to be, now and in each turn to come: anything with `x` and `y`. It is only drawn."""
    hold: Literal["ramming", "shielding", "movement"] | None = None
    """Why the gun should not fire at the target."""
    parry: Parry | None = None
    shielding: bool = False
    """The tank stands still on purpose. Every gun hits it then, so a hit says nothing of how the enemy leads."""
    exposure: Exposure | None = None
    mirror_lag: int | None = None
    """If the enemy copies our movement through the arena's centre: by how many turns it is behind."""
