"""The settings and seed to replay a recording with: its own, under whatever the user asks for."""

import copy
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...bot.settings import PARTS, BotSettings
from ...config.loader import Layer, Table, override_layer, read_layers, validate
from ...config.plugins import is_plugin, split_spec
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


def bot_settings(
    recording: Recording, guns: Sequence[str] = (), overrides: Sequence[str] = ()
) -> tuple[BotSettings, list[str]]:
    """The settings that played a bot's own recording, under `overrides`, and each way in which they are not those.

    A file that the recording names is never run. One of `guns` with the same class name stands in for such a gun.
    """
    recorded, changes = copy.deepcopy(recording.header and recording.header.settings) or {}, list[str]()
    asked = [override_layer(assignment) for assignment in overrides]
    for section, key in PARTS.values():
        if isinstance(table := recorded.get(section), dict) and is_plugin(spec := str(table.get(key))):
            del table[key]
            if not any(isinstance(its := layer.table.get(section), dict) and key in its for layer in asked):
                changes.append(f"ours stands in for {spec}, which is run only if you give --set {section}.{key}={spec}")
    named = {split_spec(spec)[1]: spec for spec in guns if is_plugin(spec)}
    stand_ins = []
    if isinstance(rack := recorded.get("rack"), dict):
        listed = rack["guns"] if isinstance(rack.get("guns"), list) else []
        stand_ins = [named[name] for spec in listed if is_plugin(str(spec)) and (name := split_spec(spec)[1]) in named]
        rack["guns"] = [spec for spec in listed if not (is_plugin(str(spec)) and split_spec(spec)[1] in named)]
        _keep_built_in_guns(rack, changes)
        rack["guns"] = [*rack.get("guns", ()), *stand_ins] or list(BUILT_IN)
        _forget_absent_guns(recorded, [gun_class(spec).name for spec in rack["guns"]])
    _drop_obsolete(BotSettings, recorded, "", changes)
    for name, table in recorded.get("guns", {}).items():
        if name in BUILT_IN:
            _drop_obsolete(gun_class(name).Settings, table, f"guns.{name}.", changes)
    layers = [*read_layers("default"), Layer(f"{recording.path}, line 1", Path(), recorded), *asked]
    return validate(BotSettings, layers), changes


def _forget_absent_guns(recorded: Table, names: list[str]) -> None:
    known = [*names, *BUILT_IN]
    if isinstance(tables := recorded.get("guns"), dict):
        recorded["guns"] = {name: table for name, table in tables.items() if name in known}
    if isinstance(gate := recorded.get("gate"), dict) and isinstance(gate.get("faithful"), list):
        gate["faithful"] = [name for name in gate["faithful"] if name in known]
    if (
        isinstance(policy := recorded.get("policy"), dict)
        and policy.get("kind") == "only"
        and policy.get("gun") not in names
    ):
        policy["gun"], recorded["gate"] = names[-1], {"enabled": False}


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
