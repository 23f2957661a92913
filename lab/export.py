"""Writes a bot folder for the official GUI and booter."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from ..bot.brain import Brain
from ..bot.identity import own_identity
from ..bot.presets import load_settings
from ..bot.settings import BotSettings
from ..bot.warm import warm_up
from ..config.loader import write_preset
from ..config.plugins import is_plugin
from ..royale.errors import GunrackError
from .roster import InProcessBot, OurBot, our_name

MARK = "Written by gunrack export."
GUN_FOLDER = "guns"


def export_bot(folder: Path, bot: InProcessBot, record_dir: Path | None = None) -> str:
    """Write `folder`, replacing only an earlier export, and compile its bot. Returns the bot's name."""
    folder = folder.resolve()
    settings_file = folder / f"{folder.name}.toml"
    name, source = (
        (our_name(folder.name), f"./{settings_file.name}") if isinstance(bot, OurBot) else (bot.name, bot.name)
    )
    arguments = ["play", source, *(["--record", str(record_dir.resolve())] if record_dir else ["--no-record"])]
    identity = own_identity(name).model_dump(exclude_none=True, exclude={"is_droid", "country_codes"})
    script = folder / f"{folder.name}.sh"
    try:
        if (
            folder.exists()
            and any(folder.iterdir())
            and not (script.is_file() and MARK.encode() in script.read_bytes())
        ):
            raise GunrackError(f"{folder}: is not empty, and no earlier export; name a new folder for the bot")
        folder.mkdir(parents=True, exist_ok=True)
        script.write_text(shell_script(arguments), encoding="utf-8", newline="\n")
        script.chmod(0o755)
        script.with_suffix(".cmd").write_text(batch_script(arguments), encoding="utf-8", newline="\r\n")
        script.with_suffix(".json").write_text(json.dumps(identity, indent=2) + "\n", encoding="utf-8")
        if isinstance(bot, OurBot):
            write_preset(settings_file, _with_guns_copied(bot.settings, folder), MARK)
            bot = OurBot(name, load_settings(str(settings_file)))
    except OSError as error:
        raise GunrackError(f"{error.filename or folder}: cannot be written: {error.strerror}") from None
    _compile(bot)
    return name


def shell_script(arguments: Sequence[str]) -> str:
    variables = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in _variables(os.name != "nt").items())
    command = shlex.join([*_program(os.name != "nt"), *arguments])
    return f'#!/bin/sh\n# {MARK}\ncd -- "$(dirname -- "$0")" || exit\n{variables}exec {command}\n'


def batch_script(arguments: Sequence[str]) -> str:
    def quoted(text: str) -> str:
        return '"' + text.replace("%", "%%") + '"'

    variables = "".join(f"set {quoted(f'{name}={value}')}\n" for name, value in _variables(os.name == "nt").items())
    command = " ".join(map(quoted, [*_program(os.name == "nt"), *arguments]))
    return f'@echo off\nrem {MARK}\nchcp 65001 >nul\ncd /d "%~dp0"\n{variables}{command}\n'


def _program(for_this_system: bool) -> list[str]:
    """A GUI has a search path of its own, so name this very Python where that is possible."""
    return [sys.executable, "-P", "-m", "gunrack"] if for_this_system else ["gunrack"]


def _variables(for_this_system: bool) -> dict[str, str]:
    cache = os.environ.get("GUNRACK_CACHE")
    return {"GUNRACK_CACHE": str(Path(cache).resolve())} if cache and for_this_system else {}


def _with_guns_copied(settings: BotSettings, folder: Path) -> BotSettings:
    """So that work on a gun does not change the exported bot, nor undo its compiling."""
    copies: dict[Path, str] = {}
    specs = []
    for spec in settings.rack.guns:
        if is_plugin(spec):
            file, _, class_name = spec.rpartition(":")
            copy = f"{GUN_FOLDER}/{Path(file).name}"
            if Path(file) not in copies and copy in copies.values():
                copy = f"{GUN_FOLDER}/{len(copies)}_{Path(file).name}"
            spec = f"{copies.setdefault(Path(file), copy)}:{class_name}"
        specs.append(spec)
    for copy, code in [(copy, original.read_bytes()) for original, copy in copies.items()]:
        (folder / GUN_FOLDER).mkdir(exist_ok=True)
        (folder / copy).write_bytes(code)
    return settings.model_copy(update={"rack": settings.rack.model_copy(update={"guns": tuple(specs)})})


def _compile(bot: InProcessBot) -> None:
    player = bot.player(0)
    warm_up(player)
    if isinstance(player, Brain):
        for rack in player.gunner.armoury.racks.values():
            for gun, cause in rack.benched.items():
                raise GunrackError(f'the exported gun "{gun}" fails in a trial game: {cause}')
