"""Everything that a preset can set."""

from typing import Any

from pydantic import Field, field_validator

from ..config.plugins import is_plugin, load_class
from ..config.settings import Settings
from ..guns.melee.gun import MeleeGunSettings
from ..guns.settings import GunnerySettings
from ..movement.danger.model import Danger
from ..movement.movement import Movement
from ..movement.orbit import OrbitSettings
from ..movement.settings import MeleeSettings, SurfSettings
from ..world.plugin import Plugin, built_in_or_plugin
from .firepower import Firepower, FirepowerSettings
from .radar import Radar, RadarSettings

PARTS: dict[type[Plugin], tuple[str, str]] = {
    Movement: ("movement", "kind"),
    Danger: ("surf", "danger"),
    Firepower: ("firepower", "kind"),
    Radar: ("radar", "kind"),
}
"""The table and the key of the setting that chooses each."""


class MovementSettings(Settings):
    kind: str = Field("surf", description="`surf`, `orbit`, or `file.py:Class`")

    _known = field_validator("kind")(built_in_or_plugin("movement", "surf", "orbit"))


class BotSettings(GunnerySettings):
    movement: MovementSettings = MovementSettings()
    surf: SurfSettings = SurfSettings()
    melee: MeleeSettings = MeleeSettings()
    melee_gun: MeleeGunSettings = MeleeGunSettings()
    orbit: OrbitSettings = OrbitSettings()
    firepower: FirepowerSettings = FirepowerSettings()
    radar: RadarSettings = RadarSettings()
    plugins: dict[str, dict[str, Any]] = Field({}, description="each plug-in's own settings, under its name")

    @property
    def fires_melee_gun(self) -> bool:
        return self.melee_gun.enabled and (self.policy.kind, self.policy.gun, self.policy.own_aim) == (
            "only",
            "ace",
            False,
        )

    def plugin_classes(self) -> list[type[Plugin]]:
        """The user's movement, danger model, firepower and radar, where there are any. This runs their files."""
        chosen = {base: getattr(getattr(self, table), key) for base, (table, key) in PARTS.items()}
        return [load_class(spec, base) for base, spec in chosen.items() if is_plugin(spec)]
