"""Finds the paths in settings, by one rule for gunrack's own settings and for any plug-in's.

A path is the file of a `file.py:Class`, a setting whose type is `Path`, or a setting called `model` or `*_model`.
One that may also be plain text, as those may, is a path only if there is such a file.
"""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any, get_args

from pydantic import BaseModel

from ..royale.errors import GunrackError
from .plugins import is_plugin, load_class, split_spec
from .settings import Table

OWN_SETTINGS = ("guns", "plugins")
"""The tables that hold each plug-in's own settings, under its name."""


def leaves(value: Any) -> Iterator[Any]:
    """Every value in a table, however deep in lists and tables."""
    if isinstance(value, dict | list | tuple | set | frozenset):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def plugin_specs(table: Table) -> list[str]:
    return list(dict.fromkeys(leaf for leaf in leaves(table) if isinstance(leaf, str) and is_plugin(leaf)))


def plugin_classes(table: Table) -> list[Any]:
    """Those that can be loaded. Validation reports the others, and knows which file named them."""
    classes = []
    for spec in plugin_specs(table):
        with contextlib.suppress(GunrackError):
            classes.append(load_class(spec, object))
    return [cls for cls in classes if hasattr(cls, "Settings")]


def map_paths(
    table: Table, model: type[BaseModel], classes: list[Any], change: Callable[[Path], object], folder: Path = Path()
) -> Table:
    """`table` with `change(path)` for each path. Those in `table` are relative to `folder`, and `change` gets them
    absolute. `model` declares the types of the settings, and `classes` those of the plug-ins' own.
    """

    def absolute(path: str | Path) -> Path:
        return Path(os.path.realpath(folder / os.path.expanduser(path)))  # noqa: PTH111 - Path's own raises on odd text

    def visit(value: Any, types: list[Any]) -> Any:
        if isinstance(value, dict):
            return {key: visit(item, _types_under(key, types)) for key, item in value.items()}
        if isinstance(value, list):
            return [visit(item, types) for item in value]
        if not isinstance(value, str) or not value or "\0" in value or value in types:
            return value
        if is_plugin(value):
            file, class_name = split_spec(value)
            return f"{change(absolute(file))}:{class_name}"
        may_be_path = any(is_subclass(each, PurePath) for each in types)
        if may_be_path and (str not in types or os.path.isfile(absolute(value))):  # noqa: PTH113 - as above
            return str(change(absolute(value)))
        return value

    by_name = [{cls.name: cls.Settings} for cls in classes]
    return {
        key: visit(value, by_name if key in OWN_SETTINGS else _types_under(key, [model]))
        for key, value in table.items()
    }


def _types_under(key: str, types: list[Any]) -> list[Any]:
    """What the value under `key` may be, in a table that is one of `types`."""
    found = []
    for each in types:
        if isinstance(each, Mapping):
            found.append(each.get(key))
        elif is_subclass(each, BaseModel) and key in each.model_fields:
            found += types_in(each.model_fields[key].annotation)
    found = found or types  # the key is a list's index, or a dict's key
    return [*found, Path, *[str] * (Path not in found)] if key.rpartition("_")[2] == "model" else found


def types_in(annotation: Any) -> list[Any]:
    """The types and literal values in an annotation, but for those of a dict's keys."""
    arguments = get_args(annotation)
    if is_subclass(getattr(annotation, "__origin__", None), Mapping):
        arguments = arguments[1:]
    return [leaf for argument in arguments for leaf in types_in(argument)] or [annotation]


def is_subclass(annotation: Any, base: type) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, base)
