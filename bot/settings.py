"""Everything that a preset can set."""

from typing import Literal

from ..config.settings import Settings
from ..guns.settings import GunnerySettings
from .firepower import FirepowerSettings
from .melee import MeleeSettings
from .orbit import OrbitSettings
from .surf.surfer import SurfSettings


class MovementSettings(Settings):
    kind: Literal["surf", "orbit"] = "surf"


class BotSettings(GunnerySettings):
    movement: MovementSettings = MovementSettings()
    surf: SurfSettings = SurfSettings()
    melee: MeleeSettings = MeleeSettings()
    orbit: OrbitSettings = OrbitSettings()
    firepower: FirepowerSettings = FirepowerSettings()
