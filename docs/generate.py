"""Writes the two reference pages from the code: `python docs/generate.py`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.guns.catalog import BUILT_IN, gun_class

LONGEST_DEFAULT = 60
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
GUNS_IN_ONE_TABLE = [("guess-factor", "decay-gf"), ("tsetlin", "tm-pattern", "tm-horizon")]
NOTICE = "<!-- Written by `python docs/generate.py` from the code. Edit the code, not this page. -->"
SETTINGS_OPENING = """# All settings

These are the values of the `default` preset. Change one with `--set surf.shield=false`, or in a preset of your own.
[Settings](settings.md) explains how. The terms are explained in [the guns](guns.md), [the Tsetlin guns](tsetlin.md),
[movement](movement.md) and [melee](melee.md)."""
OPTIONS_OPENING = """# All options

This is what `gunrack COMMAND --help` prints. [Commands](commands.md) says what a BOT is, and leads to each
command's own page."""


def table(columns: list[str], rows: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def settings_of(model: BaseModel, prefix: str = "") -> Iterator[tuple[str, str, str, str]]:
    """Each setting's key, default, bounds and meaning. A table of weights, which has only a docstring, is one row."""
    for name, field in type(model).model_fields.items():
        value = getattr(model, name)
        if not isinstance(value, BaseModel):
            yield prefix + name, default_of(value), bounds_of(field), field.description or ""
        elif type(value).__doc__ and not any(each.description for each in type(value).model_fields.values()):
            names = ", ".join(f"`{each}`" for each in type(value).model_fields)
            yield f"{prefix}{name}.NAME", "fitted", "≥ 0", f"{type(value).__doc__} The names are {names}"
        else:
            yield from settings_of(value, f"{prefix}{name}.")


def default_of(value: Any) -> str:
    text = re.sub(r"\.0\b", "", json.dumps(value)).replace('"', "")
    return f"{len(value)} items" if len(text) > LONGEST_DEFAULT else text and f"`{text}`"


def bounds_of(field: FieldInfo) -> str:
    found = ((sign, getattr(each, name, None)) for each in field.metadata for name, sign in BOUNDS.items())
    return ", ".join(f"{sign} {bound:.10g}" for sign, bound in found if bound is not None)


def settings_table(models: dict[str, BaseModel]) -> str:
    """With a column of defaults for each model."""
    defaults = {label: {key: value for key, value, *_ in settings_of(model)} for label, model in models.items()}
    about = {key: rest for model in models.values() for key, _, *rest in settings_of(model)}
    rows = [[f"`{key}`", *(own.get(key, "") for own in defaults.values()), *rest] for key, rest in about.items()]
    return table(["key", *(models if len(models) > 1 else ["default"]), "range", "meaning"], rows)


def settings_page() -> Iterator[str]:
    settings = load_settings()
    yield SETTINGS_OPENING
    for name, section in settings:
        if isinstance(section, BaseModel):
            yield from (f"## `{name}`", settings_table({name: section}))
    for names in dict.fromkeys(next((all_ for all_ in GUNS_IN_ONE_TABLE if gun in all_), (gun,)) for gun in BUILT_IN):
        if gun_class(names[0]).Settings.model_fields:
            yield "## " + ", ".join(f"`guns.{name}`" for name in names)
            yield settings_table({name: settings.of_gun(gun_class(name)) for name in names})


def option_row(option: Any) -> list[str]:
    is_number = type(option.default) in (int, float) or getattr(option, "min", None) is not None
    value = option.metavar or ("N" if is_number else option.name.rpartition("_")[2].upper())
    if option.param_type_name == "argument":
        spelling = value
    elif option.is_flag:
        spelling = "`, `".join(option.opts + option.secondary_opts)
    else:
        spelling = f"{option.opts[0]} {value}"
    default = "" if option.default is None or type(option.default) is bool else f"`{option.default}`"
    variable = f" Also read from `{option.envvar}`." if option.envvar else ""
    return [f"`{spelling}`", default, (option.help or "") + variable]


def options_page() -> Iterator[str]:
    yield OPTIONS_OPENING
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        rows = [option_row(option) for option in command.params]
        yield from (f"## `gunrack {name}`", command.help, table(["option", "default", "meaning"], rows))


def pages() -> dict[Path, str]:
    parts = {"all-settings.md": settings_page(), "all-options.md": options_page()}
    return {Path(__file__).with_name(name): "\n\n".join([NOTICE, *page]) + "\n" for name, page in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
