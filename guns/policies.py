"""Firing policies: which gun fires, and whether it is confident enough to."""

from collections import deque
from typing import Literal

from pydantic import Field

from ..config.settings import Settings


class PolicySettings(Settings):
    kind: Literal["only", "selector"] = Field(
        "selector", description="`only` fires `policy.gun`; `selector` fires the gun with the best recent hit rate"
    )
    gun: str = Field("ace", description="the gun that fires under `only`")
    own_aim: bool = Field(
        False,
        description="fire exactly where the gun aims: no shielding, no bending for shadows, no special aim at mirrors",
    )


class GateSettings(Settings):
    enabled: bool = Field(False, description="hold fire while the gun is less confident than usual")
    faithful: tuple[str, ...] = Field(
        ("guess-factor", "decay-gf", "knn", "tm-pattern", "ace"),
        description="the guns that the gate acts on, or a file of what `gunrack study --json` printed",
    )
    quantile: float = Field(
        0.3, ge=0, lt=1, description="hold fire below this quantile of the gun's recent confidences"
    )
    window: int = Field(200, ge=1, description="how many recent confidences are kept for each gun")
    patience: int = Field(6, ge=0, description="the most turns in a row for which a cool gun is held")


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
