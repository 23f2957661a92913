"""How the bot drives. A movement or a danger model of your own needs only the names exported here."""

from ..config.settings import Settings
from ..royale.geometry import bearing, escape_angle, relative_angle
from ..royale.jit import jit
from ..world.world import Enemy, World
from .danger.model import FACTORS, Danger
from .movement import Movement
from .plan import Plan
from .predictor import Pose, circle, next_pose, predict
from .steering import head_for, smooth_walls

__all__ = [
    "FACTORS",
    "Danger",
    "Enemy",
    "Movement",
    "Plan",
    "Pose",
    "Settings",
    "World",
    "bearing",
    "circle",
    "escape_angle",
    "head_for",
    "jit",
    "next_pose",
    "predict",
    "relative_angle",
    "smooth_walls",
]
