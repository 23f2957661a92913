"""The settings and seed to replay a recording with: its own, under whatever the user asks for."""

import copy
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...bot.settings import BotSettings
from ...config.loader import Layer, Table, override_layer, read_layers, validate
from ...guns.catalog import BUILT_IN, gun_class
from ...guns.settings import GunnerySettings, RackSettings
from ...royale.reader import Recording

# Nothing fires for real in a replay, so these need not agree with the guns that were asked for.
NO_FIRING = {"rack": {"virtual": True}, "policy": {"kind": "selector"}, "gate": {"enabled": False, "faithful": []}}


def replay_settings(
    recording: Recording, guns: Sequence[str] = (), overrides: Sequence[str] = ()
) -> tuple[GunnerySettings, int]:
    """`overrides` are `key=value`. Recorded settings that cannot be used go into `recording.notes`."""
    header, notes = recording.header, recording.notes
    asked = [override_layer(assignment) for assignment in overrides]
    if guns:
        asked.append(Layer("--guns", Path(), {"rack": {"guns": list(guns)}}))
    recorded = copy.deepcopy(header.settings or {}) if header else {}
    if isinstance(rack := recorded.get("rack"), dict):
        _keep_built_in_guns(rack, [] if guns else notes)
    if recorded:
        _drop_obsolete(BotSettings, recorded, "", notes)
    recorded_guns = recorded.pop("guns", {})
    kept: Table = {"rack": recorded.get("rack", {}), "guns": {}}
    layers = [*read_layers("default"), Layer(f"{recording.path}, line 1", Path(), kept), *asked]
    classes = [gun_class(spec) for spec in validate(RackSettings, layers, ("rack",)).guns]
    for gun in classes:
        if gun.name in recorded_guns:
            kept["guns"][gun.name] = recorded_guns[gun.name]
            _drop_obsolete(gun.Settings, kept["guns"][gun.name], f"guns.{gun.name}.", notes)
        validate(gun.Settings, layers, ("guns", gun.name))
    return validate(BotSettings, [*layers, Layer(layers[-1].source, Path(), NO_FIRING)]), header.seed if header else 0


def _keep_built_in_guns(rack: Table, notes: list[str]) -> None:
    """A recording is data: a gun file that it names is never run."""
    listed = rack.pop("guns", None)
    for spec in listed if isinstance(listed, list) else ():
        if str(spec).lower() in BUILT_IN:
            rack.setdefault("guns", []).append(spec)
        else:
            notes.append(f'the recorded gun "{spec}" is not built in and is left out; name it in --guns to run it')


def _drop_obsolete(model: type[BaseModel], table: Table, prefix: str, notes: list[str]) -> None:
    try:
        model.model_validate(table)
    except ValidationError as invalid:
        for problem in invalid.errors():
            keys, parent, value = [], table, table
            for key in problem["loc"]:
                if isinstance(value, dict) and key in value:
                    keys.append(str(key))
                    parent, value = value, value[str(key)]
            if keys and len(keys) == sum(isinstance(key, str) for key in problem["loc"]):
                del parent[keys[-1]]
                fate = "no longer exists" if problem["type"] == "extra_forbidden" else "is no longer valid"
                notes.append(f"the recorded setting {prefix}{'.'.join(keys)} {fate} and is ignored")
