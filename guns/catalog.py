"""Finds a gun's class by its name, or in a user's file. Guns are imported only when asked for."""

import importlib

from ..config.names import unknown_name
from ..config.plugins import is_plugin, load_class
from ..royale.errors import GunrackError
from .gun import Gun

BUILT_IN = {
    "head-on": "head_on:HeadOn",
    "linear": "linear:Linear",
    "circular": "circular:Circular",
    "wall-bounce": "wall_bounce:WallBounce",
    "accel": "accel:Accel",
    "stop-shot": "stop_shot:StopShot",
    "displace": "displace:Displace",
    "avg-lead": "avg_lead:AvgLead",
    "guess-factor": "guess_factor:GuessFactor",
    "decay-gf": "decay_gf:DecayGF",
    "knn": "knn:Knn",
    "pattern": "pattern:Pattern",
    "tsetlin": "tsetlin.residual:Tsetlin",
    "tm-pattern": "tsetlin.tm_pattern:TmPattern",
    "tm-horizon": "tsetlin.tm_horizon:TmHorizon",
    "ace": "ace.gun:Ace",
}


def gun_class(spec: str) -> type[Gun]:
    """`spec` is a built-in gun's name or `file.py:Class`. The latter runs that file."""
    if is_plugin(spec) or spec.lower().endswith(".py"):
        return load_class(spec, Gun)
    if spec.lower() not in BUILT_IN:
        raise GunrackError(unknown_name("gun", spec, BUILT_IN))
    module, class_name = BUILT_IN[spec.lower()].split(":")
    found: type[Gun] = getattr(importlib.import_module(f".{module}", __package__), class_name)
    return found
