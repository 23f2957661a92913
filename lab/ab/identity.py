"""Everything that decides an experiment's results, as plain data, so that results of two experiments never mix."""

import functools
import hashlib
import importlib.metadata
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...config.plugins import is_plugin
from ...guns.catalog import gun_class
from ...royale.jit import PACKAGE_ROOT
from ..roster import Bot, OurBot, OutsideBot
from .experiment import Experiment

PLAYING_FOLDERS = ("royale", "arena", "guns", "bot", "sparring", "lab/ab")


def digest(contents: Iterable[bytes]) -> str:
    """The same for a checkout with either kind of line end."""
    return hashlib.sha256(b"\0".join(contents).replace(b"\r\n", b"\n")).hexdigest()[:12]


@functools.cache
def code_version() -> str:
    """The release, and a digest of the code and fitted files that play a battle."""
    files = [path for folder in PLAYING_FOLDERS for path in (PACKAGE_ROOT / folder).rglob("*")]
    contents = (
        path.read_bytes() for path in sorted(files, key=Path.as_posix) if path.suffix in (".py", ".npz", ".json")
    )
    return f"{importlib.metadata.version('gunrack')}+{digest(contents)}"


def gun_files(bot: Bot) -> list[Path]:
    guns = bot.settings.rack.guns if isinstance(bot, OurBot) else ()
    return [Path(spec.rpartition(":")[0]) for spec in guns if is_plugin(spec)]


def identity(experiment: Experiment) -> dict[str, Any]:
    return {
        "code": code_version(),
        **{arm: _of_bot(bot) for arm, bot in experiment.arms.items()},
        "opponents": {label: _of_bot(bot) for label, bot in experiment.opponents.items()},
        "rounds": experiment.rounds,
        "seed": experiment.seed,
        "reseed": experiment.reseed,
        "server": repr(experiment.venue.server or "embedded"),  # which leaves out the secrets
    }


def _of_bot(bot: Bot) -> dict[str, Any]:
    found: dict[str, Any] = {"name": bot.name}
    if isinstance(bot, OurBot):
        guns = {
            gun.name: bot.settings.of_gun(gun).model_dump(mode="json") for gun in map(gun_class, bot.settings.rack.guns)
        }
        found["settings"] = bot.settings.model_dump(mode="json") | {"guns": guns}
    files = _program_files(bot) if isinstance(bot, OutsideBot) else gun_files(bot)
    return found | {"files": {str(path): digest([path.read_bytes()]) for path in files}}


def _program_files(bot: OutsideBot) -> list[Path]:
    """Those that a command names, or that share a bot folder's name: enough to notice most edits."""
    folder = bot.folder or Path()
    if isinstance(bot.command, str):
        paths = [
            folder / word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", bot.command.split(">")[0])
        ]
    else:
        paths = sorted(path for path in folder.iterdir() if path.stem == folder.name and path.suffix != ".log")
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 - Path.is_file raises on a long name
