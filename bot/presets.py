"""From a preset, a TOML file or `only:GUN`, and overrides, to the bot's settings."""

import functools
import json
import logging
from collections.abc import Sequence
from pathlib import Path

from ..config.loader import Layer, override_layer, read_layers, validate
from ..config.names import unknown_name
from ..config.paths import leaves, map_paths, plugin_classes
from ..config.settings import merge
from ..guns.catalog import BUILT_IN, gun_class
from ..guns.gun import Gun
from ..guns.settings import RackSettings
from ..royale.errors import GunrackError
from .settings import BotSettings

ONLY = "only:"

_warn_once = functools.cache(logging.getLogger(__name__).warning)


def load_settings(source: str = "default", overrides: Sequence[str] | None = None) -> BotSettings:
    """`overrides` are `key=value`. Paths come out absolute."""
    only_gun = source[len(ONLY) :] if source.lower().startswith(ONLY) else None
    presets = read_layers(source if only_gun is None else "default")
    changes = [override_layer(assignment) for assignment in overrides or ()]
    for layer in presets + changes:
        _follow_paths(layer, [])
        _read_study(layer)
    if only_gun is not None:
        rack = validate(RackSettings, presets + changes, ("rack",))
        solo = BotSettings.model_construct(rack=rack).only(map_paths({"": only_gun}, BotSettings, [], str)[""])
        presets.append(
            Layer(source, Path(), solo.model_dump(include={"policy": {"kind", "gun", "own_aim"}, "gate": {"enabled"}}))
        )
        changes.append(Layer(source, Path(), {"rack": {"guns": list(solo.rack.guns)}}))
    layers = presets + changes
    # Only the plug-ins know which of their own settings are paths.
    classes = plugin_classes(merge(layer.table for layer in layers))
    for layer in layers:
        _follow_paths(layer, classes)
        _follow_from_working_folder(layer, classes)
    settings = validate(BotSettings, layers)
    names = [plugin.name for plugin in settings.plugin_classes()]
    for name in settings.plugins.keys() - names:
        raise GunrackError("plugins: " + unknown_name("plug-in", name, names))
    built_in = [gun_class(name) for name in settings.guns if name in BUILT_IN]
    for plugin in (*map(gun_class, settings.rack.guns), *built_in, *classes):
        validate(plugin.Settings, layers, (own_section(plugin), plugin.name))
    return settings


def own_section(plugin: type) -> str:
    """The table that holds a plug-in's own settings, under its name."""
    return "guns" if issubclass(plugin, Gun) else "plugins"


def _follow_paths(layer: Layer, classes: list[type]) -> None:
    layer.table.update(map_paths(layer.table, BotSettings, classes, str, layer.folder))


def _follow_from_working_folder(layer: Layer, classes: list[type]) -> None:
    """Presets that version 0.1.0 wrote name a model from the working folder."""
    table = map_paths(layer.table, BotSettings, classes, str)
    for named, found in zip(leaves(layer.table), leaves(table), strict=True):
        if isinstance(named, str) and named != found:
            _warn_once(f"{layer.source}: there is no {named} beside it, so {found} is used")
    layer.table.update(table)


def _read_study(layer: Layer) -> None:
    gate = layer.table.get("gate")
    if isinstance(gate, dict) and isinstance(study := gate.get("faithful"), str) and study.lower().endswith(".json"):
        gate["faithful"] = _faithful_guns(layer.folder / study)


def _faithful_guns(study: Path) -> object:
    try:
        return json.loads(study.read_bytes())["faithful"]
    except OSError as error:
        raise GunrackError(f"{study}: cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise GunrackError(f"{study}: is not JSON: {error}") from None
    except (KeyError, TypeError):
        raise GunrackError(
            f'{study}: has no "faithful" list; gate.faithful takes what `gunrack study --json` prints'
        ) from None
