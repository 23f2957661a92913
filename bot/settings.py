"""Everything that a preset can set."""

from typing import Literal

from ..config.settings import Settings
from ..guns.settings import GunnerySettings
from .firepower import FirepowerSettings
from .orbit import OrbitSettings


class MovementSettings(Settings):
    kind: Literal["surf", "orbit"] = "surf"


class BotSettings(GunnerySettings):
    movement: MovementSettings = MovementSettings()
    orbit: OrbitSettings = OrbitSettings()
    firepower: FirepowerSettings = FirepowerSettings()
