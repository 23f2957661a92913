"""The sparring bots by name. Their code, and numba with it, loads only when one is made."""

import functools
import importlib
from collections.abc import Callable

from ..royale.player import Player

_CLASSES = {
    "sitting-duck": "simple:SittingDuck",
    "linear": "simple:Linear",
    "circler": "simple:Circler",
    "wall-hugger": "simple:WallHugger",
    "oscillator": "simple:Oscillator",
    "rammer": "simple:Rammer",
    "orbiter": "orbiter:Orbiter",
    "surfer": "surfer:Surfer",
    "mirror": "mirror:Mirror",
    "skirmisher": "melee:Skirmisher",
    "veteran": "melee:Veteran",
    "random-knn": "random_movers:RandomKnn",
    "random-ace": "random_movers:RandomAce",
    "stop-and-go-knn": "random_movers:StopAndGoKnn",
    "stop-and-go-ace": "random_movers:StopAndGoAce",
}
MELEE_BOTS = "skirmisher", "veteran"
STRONG_BOTS = tuple(name for name, place in _CLASSES.items() if place.startswith("random_movers:"))


def _make(name: str, seed: int) -> Player:
    module, class_name = _CLASSES[name].split(":")
    player: Player = getattr(importlib.import_module(f".{module}", __package__), class_name)(seed)
    return player


SPARRING: dict[str, Callable[[int], Player]] = {name: functools.partial(_make, name) for name in _CLASSES}
"""Each takes a seed."""
