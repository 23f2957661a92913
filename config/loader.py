"""Reads presets and overrides as layers of plain data, and validates their sum against a model."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import tomli_w
from pydantic import BaseModel, ValidationError

from ..royale.errors import GunrackError
from ..royale.files import replacing
from .names import unknown_name
from .paths import is_subclass, map_paths, plugin_classes, types_in
from .settings import Table, merge

Model = TypeVar("Model", bound=BaseModel)

PRESETS = Path(__file__).resolve().parent / "presets"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000
MAX_DEPTH = 32
EXPECTED = {"tuple_type": "should be a list, such as [a, b]", "model_type": "is a table; set one of its keys"}


@dataclass(frozen=True)
class Layer:
    """Settings from one source. Later layers win."""

    source: str
    folder: Path
    """What paths in `table` are relative to."""
    table: Table


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def is_toml_file(source: str) -> bool:
    return source.lower().endswith(".toml")


def read_layers(source: str, folder: Path = Path(), extended_by: tuple[Path, ...] = ()) -> list[Layer]:
    """A preset or a TOML file, after those that it extends: `default`, unless its `extends` names another."""
    if is_toml_file(source):
        path, where = folder / source, str(folder / source)
    elif source.lower() in preset_names():
        path, where = PRESETS / f"{source.lower()}.toml", f"preset {source.lower()}"
    else:
        raise GunrackError(
            "".join(f"{file}: " for file in extended_by[-1:]) + unknown_name("preset", source, preset_names())
        )
    if not (table := read_toml(path)):
        raise GunrackError(f'{where}: is empty; a preset that changes nothing says extends = "default"')
    if (path := path.resolve()) in extended_by:
        raise GunrackError(f"{where}: extends itself")
    if (version := table.pop("format", FORMAT_VERSION)) != FORMAT_VERSION:
        raise GunrackError(f"{where}: has format = {version!r}, and this gunrack reads format = {FORMAT_VERSION}")
    if not isinstance(parent := table.pop("extends", "default"), str):
        raise GunrackError(f"{where}: extends must be the name of a preset or a TOML file")
    below = [] if path == PRESETS / "default.toml" else read_layers(parent, path.parent, (*extended_by, path))
    return [*below, Layer(where, path.parent, table)]


def override_layer(assignment: str) -> Layer:
    """`key.subkey=value`. The value is TOML, in which strings need no quotes, since shells remove them."""
    key, equals, text = assignment.partition("=")
    if not equals or not key.strip():
        raise GunrackError(f'--set "{assignment}": expected key=value, such as gate.enabled=true')
    value = _parse_value(text.strip())
    for part in reversed(key.split(".")):
        value = {part.strip(): value}
    return Layer("--set", Path(), _shallow(value, "--set"))


def validate(model: type[Model], layers: Sequence[Layer], section: tuple[str, ...] = ()) -> Model:
    """The sum of the layers, or one section of it. An error names the layer that is to blame."""
    sources = " and ".join(dict.fromkeys(layer.source for layer in layers[1:] or layers))
    try:
        return model.model_validate(_at(merge(layer.table for layer in layers), section) or {})
    except GunrackError as error:
        raise GunrackError(f"{sources}: {error}") from None
    except ValidationError as error:
        # A misspelt key also leaves the right one missing, and is the better thing to report.
        problem = min(error.errors(), key=lambda each: each["type"] == "missing")
    keys = tuple(map(str, problem["loc"]))
    full_keys = (*section, *keys)
    blamed = [layer.source for layer in layers if full_keys and _at(layer.table, full_keys) is not None]
    if problem["type"] == "extra_forbidden":
        valid = [".".join((*section, key)) for key in _keys_near(model, keys[:-1])]
        message = unknown_name("key", ".".join(full_keys), valid)
    elif problem["type"] == "value_error":
        message = ": ".join(filter(None, (".".join(full_keys), str(problem["ctx"]["error"]))))
    else:
        expected = EXPECTED.get(problem["type"], problem["msg"])
        message = f"{'.'.join(full_keys)} = {problem['input']!r}: {expected}"
    raise GunrackError(f"{blamed[-1] if blamed else sources}: {message}")


def write_preset(path: Path, settings: BaseModel, comment: str = "") -> None:
    """Every setting, so that the file means the same whatever becomes of `default`.

    Paths within its folder, or within the working folder if it is there too, are relative: a copy of the project
    then plays its own files.
    """
    folder, here = path.resolve().parent, Path.cwd()
    project = here if folder.is_relative_to(here) else folder

    def spell(file: Path) -> str:
        return Path(os.path.relpath(file, folder) if file.is_relative_to(project) else file).as_posix()

    table = settings.model_dump(mode="json", exclude_none=True)
    text = preset_text(map_paths(table, type(settings), plugin_classes(table), spell), comment)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def preset_text(table: Table, comment: str = "") -> str:
    return "".join(f"# {line}\n" for line in comment.splitlines()) + tomli_w.dumps({"format": FORMAT_VERSION} | table)


def read_toml(path: Path) -> Table:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise GunrackError(f"{path}: a settings file may have {MAX_FILE_BYTES:,} bytes at most")
        table = tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise GunrackError(f"{path}: cannot be read: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        # repr shows what an editor hides, such as a no-break space.
        lines = [
            text.split("\n")[int(number) - 1] for number in re.findall(r"\(at line (\d+), column \d+\)$", str(error))
        ]
        raise GunrackError(f"{path}: not TOML: {error}" + "".join(f": {line[:100]!r}" for line in lines)) from None
    except (ValueError, RecursionError) as error:
        raise GunrackError(f"{path}: not TOML in UTF-8: {error}") from None
    return _shallow(table, str(path))


def _shallow(table: Table, source: str) -> Table:
    level: list[Any] = [table]
    for _ in range(MAX_DEPTH):
        nested = (each for each in level if isinstance(each, dict | list))
        level = [item for each in nested for item in (each.values() if isinstance(each, dict) else each)]
    if level:
        raise GunrackError(f"{source}: tables and lists may be {MAX_DEPTH} deep at most")
    return table


def _parse_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        if text.startswith("[") and text.endswith("]"):
            return [_parse_value(item.strip()) for item in text.strip("[]").split(",") if item.strip()]
        return text


def _at(table: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        if isinstance(table, list):
            table = {str(index): item for index, item in enumerate(table)}
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _keys_near(model: type[BaseModel], table_keys: Sequence[str]) -> list[str]:
    """The dotted keys in and below one table of `model`."""
    if table_keys and table_keys[0] not in model.model_fields:  # an item of a list of such tables
        return [f"{table_keys[0]}.{key}" for key in _keys_near(model, table_keys[1:])]
    keys = [] if table_keys else list(model.model_fields)
    for name in table_keys[:1] or model.model_fields:
        for table in types_in(model.model_fields[name].annotation):
            if is_subclass(table, BaseModel) and (table_keys or table is model.model_fields[name].annotation):
                keys += [f"{name}.{key}" for key in _keys_near(table, table_keys[1:])]
    return keys
