"""How the bot drives. A movement or a danger model of your own needs only the names exported here."""

from ..config.settings import Settings
from ..learn.factors import factor_of
from ..royale.geometry import bearing, escape_angle, relative_angle
from ..royale.jit import jit
from ..world.scene import Scene
from ..world.tanks import Enemy, Tank
from ..world.waves import wave_radius
from ..world.world import World
from .danger.model import FACTORS, Danger
from .movement import Movement
from .plan import Parry, Plan
from .predictor import Circle, GoTo, Pose, drive, next_pose, next_waves, predict, smooth_walls

__all__ = [
    "FACTORS",
    "Circle",
    "Danger",
    "Enemy",
    "GoTo",
    "Movement",
    "Parry",
    "Plan",
    "Pose",
    "Scene",
    "Settings",
    "Tank",
    "World",
    "bearing",
    "drive",
    "escape_angle",
    "factor_of",
    "jit",
    "next_pose",
    "next_waves",
    "predict",
    "relative_angle",
    "smooth_walls",
    "wave_radius",
]
