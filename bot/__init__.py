"""The bot: its brain, its client and its adapter. A firepower or a radar of your own needs only these names."""

from ..config.settings import Settings
from ..movement.plan import Plan
from ..royale.geometry import bearing, relative_angle
from ..royale.jit import jit
from ..royale.rules import bullet_damage, bullet_speed, power_for_damage
from ..world.tanks import Enemy
from ..world.world import World
from .firepower import Firepower
from .radar import Radar

__all__ = [
    "Enemy",
    "Firepower",
    "Plan",
    "Radar",
    "Settings",
    "World",
    "bearing",
    "bullet_damage",
    "bullet_speed",
    "jit",
    "power_for_damage",
    "relative_angle",
]
