"""From a preset, a TOML file or `only:GUN`, and overrides, to the bot's settings."""

import json
from collections.abc import Sequence
from pathlib import Path

from ..config.loader import Layer, override_layer, read_layers, validate
from ..config.plugins import is_plugin
from ..guns.catalog import BUILT_IN, gun_class
from ..guns.settings import RackSettings
from ..royale.errors import GunrackError
from .settings import BotSettings

ONLY = "only:"


def load_settings(source: str = "default", overrides: Sequence[str] | None = None) -> BotSettings:
    """`overrides` are `key=value`. Paths of users' guns come out absolute."""
    only_gun = source[len(ONLY) :] if source.lower().startswith(ONLY) else None
    presets = read_layers(source if only_gun is None else "default")
    changes = [override_layer(assignment) for assignment in overrides or ()]
    for layer in presets + changes:
        _follow_paths(layer)
    if only_gun is not None:
        rack = validate(RackSettings, presets + changes, ("rack",))
        solo = BotSettings.model_construct(rack=rack).only(_absolute(only_gun, Path()))
        presets.append(Layer(source, Path(), solo.model_dump(include={"policy": {"kind", "gun"}, "gate": {"enabled"}})))
        changes.append(Layer(source, Path(), {"rack": {"guns": solo.rack.guns}}))
    settings = validate(BotSettings, presets + changes)
    for gun in map(gun_class, (*settings.rack.guns, *(name for name in settings.guns if name in BUILT_IN))):
        validate(gun.Settings, presets + changes, ("guns", gun.name))
    return settings


def _follow_paths(layer: Layer) -> None:
    rack, gate = layer.table.get("rack"), layer.table.get("gate")
    if isinstance(rack, dict) and isinstance(rack.get("guns"), list):
        rack["guns"] = [_absolute(gun, layer.folder) if isinstance(gun, str) else gun for gun in rack["guns"]]
    if isinstance(gate, dict) and isinstance(study := gate.get("faithful"), str) and study.lower().endswith(".json"):
        gate["faithful"] = _faithful_guns(layer.folder / study)


def _absolute(gun: str, folder: Path) -> str:
    file, _, class_name = gun.rpartition(":")
    return f"{(folder / file).resolve()}:{class_name}" if is_plugin(gun) else gun


def _faithful_guns(study: Path) -> object:
    try:
        return json.loads(study.read_bytes())["faithful"]
    except OSError as error:
        raise GunrackError(f"{study}: cannot be read: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise GunrackError(
            f'{study}: has no "faithful" list; gate.faithful takes what `gunrack study --json` prints'
        ) from None
