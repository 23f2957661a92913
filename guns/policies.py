"""Firing policies: which gun fires, and whether it is confident enough to."""

from collections import deque
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from ..config.settings import Settings

if TYPE_CHECKING:
    from .rack import Rack


class PolicySettings(Settings):
    kind: Literal["only", "selector"] = "selector"
    gun: str = Field("ace", description="the gun that fires under `only`")


class GateSettings(Settings):
    enabled: bool = False
    faithful: tuple[str, ...] = Field(
        ("guess-factor", "decay-gf", "knn", "tm-pattern", "ace"), description="the guns that the gate acts on"
    )
    quantile: float = Field(0.3, ge=0, lt=1, description="hold fire below this quantile of recent confidences")
    window: int = Field(200, ge=1, description="confidences remembered for each gun")
    patience: int = Field(6, ge=0, description="the most turns in a row that a cool gun is held")


def choose_gun(settings: PolicySettings, rack: "Rack", power: float) -> int:
    """The index of the gun that fires, or -1 if all are benched. The selector stands in for a benched `only` gun."""
    if settings.kind == "only" and (index := rack.names.index(settings.gun)) in rack.guns:
        return index
    rates = rack.tally["rolling_rate"][:, np.abs(rack.powers - power).argmin()].tolist()
    return max(reversed(rack.guns), key=rates.__getitem__, default=-1)


class Gate:
    """Holds fire while a faithful gun is less confident than it usually is."""

    def __init__(self, settings: GateSettings) -> None:
        self._settings = settings
        self._recent: dict[str, deque[float]] = {name: deque(maxlen=settings.window) for name in settings.faithful}
        self._held_turns = 0

    def holds(self, gun: str, confidence: float) -> bool:
        """Ask once for each aim that could be fired."""
        if not self._settings.enabled or gun not in self._recent:
            return False
        recent = self._recent[gun]
        recent.append(confidence)
        threshold = sorted(recent)[int(self._settings.quantile * len(recent))]
        held = confidence < threshold and self._held_turns < self._settings.patience
        self._held_turns = self._held_turns + 1 if held else 0
        return held
