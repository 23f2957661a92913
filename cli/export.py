"""`gunrack export`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from .common import OWN_BOT_HELP, JsonOption, SetOption, TracebackOption, note, print_json


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The bot's own folder, new or exported before.")],
    bot: Annotated[str, typer.Argument(help=f"{OWN_BOT_HELP} Or team:BOT+BOT.")] = "default",
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Have the bot record its games there.")] = None,
    overrides: SetOption = None,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write and compile a bot's or a team's folder for the official GUI and booter."""
    from ..lab.export import export_bot
    from ..lab.roster import find_bot

    name = export_bot(folder, find_bot(bot, overrides), record)
    folder = folder.resolve()
    if os.name != "nt" and " " in str(folder):
        note("warning: on Linux and macOS the official booter cannot start a bot whose path has a space in it")
    if as_json:
        print_json({"name": name, "folder": str(folder)})
    else:
        note(f'exported "{name}"; in the GUI, add {folder.parent} under Config > Bot Root Directories')
