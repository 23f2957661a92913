"""The rack and its guns. A gun of your own needs only the names exported here."""

from ..config.settings import Settings
from ..royale.geometry import bearing, escape_angle, relative_angle
from ..royale.jit import jit
from ..world.records import Rows
from ..world.scene import Scene, past
from .gun import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS, Aims, Game, Gun

__all__ = [
    "DISTRIBUTION_BINS",
    "DISTRIBUTION_BIN_DEGREES",
    "Aims",
    "Game",
    "Gun",
    "Rows",
    "Scene",
    "Settings",
    "bearing",
    "escape_angle",
    "jit",
    "past",
    "relative_angle",
]
