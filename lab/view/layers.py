"""The viewer's data comes in layers, each packed round by round, so that the page unpacks only the round it shows."""

import base64
import zlib
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from ...world.plugin import Bench

AIMED_TURNS_BEFORE_SEEN = 2


@dataclass
class Layer:
    rounds: dict[int, str] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)
    """What the page needs of the whole game."""
    notes: list[str] = field(default_factory=list)
    benched: Bench = field(default_factory=Bench)

    def add(self, number: int, content: dict[str, Any]) -> None:
        self.rounds[number] = base64.b64encode(zlib.compress(to_json(content, inf_nan_mode="null"), 4)).decode()
