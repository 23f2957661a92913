"""What can be seen of a bot and of gunrack's code, as plain data, so that results of two versions never mix."""

import functools
import glob
import hashlib
import importlib.metadata
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...arena.teams import Team
from ...bot.settings import BotSettings
from ...royale.errors import GunrackError
from ...royale.kernel_cache import PACKAGE_ROOT
from ..bundle import bundle_of
from ..roster import Bot, OurBot, OutsideBot, SingleBot, SparringBot, find_bot

PLAYING_FOLDERS = ("royale", "arena", "config", "world", "learn", "guns", "movement", "bot", "sparring", "lab/runner")
NOT_READ = re.compile(r"\..*|__pycache__|.*\.(log|jsonl|battle\.gz|html)", re.IGNORECASE)
"""Hidden files, and what bots and gunrack write."""


@functools.cache
def code_version() -> str:
    """The release, and a digest of the code and fitted files that play a battle, whatever their line ends."""
    files = sorted(
        (path for folder in PLAYING_FOLDERS for path in (PACKAGE_ROOT / folder).rglob("*")), key=Path.as_posix
    )
    contents = b"\0".join(path.read_bytes() for path in files if path.suffix in (".py", ".npz", ".json", ".java"))
    digest = hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()[:12]
    return f"{importlib.metadata.version('gunrack')}+{digest}"


def describe(bot: Bot) -> dict[str, Any]:
    if isinstance(bot, Team):
        return {"name": bot.name, "members": {str(at): describe(one) for at, one in enumerate(bot.members, start=1)}}
    if isinstance(bot, OurBot):
        bundle = bundle_of(bot.settings)
        files = {str(bundle.files[name]): digest for name, digest in bundle.digests().items()}
        return {"name": bot.name, "settings": bot.settings.model_dump(mode="json"), "files": files}
    if isinstance(bot, OutsideBot):
        files = {str(path): _digest(path) for path in _program_files(bot)}
        return {"name": bot.name, "folder": str((bot.folder or Path()).resolve()), "files": files}
    return {"name": bot.name}


def rebuilt(description: dict[str, Any]) -> Bot:
    """The built-in bot that `describe` described."""
    name = description.get("name", "")
    if members := description.get("members"):
        return Team(name, tuple(map(_rebuilt_single, members.values())))
    return _rebuilt_single(description)


def _rebuilt_single(description: dict[str, Any]) -> SingleBot:
    name = description.get("name", "")
    if "settings" in description:
        try:
            return OurBot(name, BotSettings.model_validate(description["settings"]))
        except ValidationError as error:
            problem = error.errors()[0]
            raise GunrackError(f"{name}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
    if not description.get("files") and "folder" not in description and isinstance(bot := find_bot(name), SparringBot):
        return bot
    raise GunrackError(
        f"{name} is an outside bot, whose battles do not repeat; --record DIR keeps them as they are played"
    )


def _program_files(bot: OutsideBot) -> list[Path]:
    """All that is in a bot's own folder, and the files that its command names."""
    folder = bot.folder or Path()
    own = list(folder.iterdir()) if folder.name == bot.name else []
    words = bot.command
    if isinstance(words, str):
        words = tuple(word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", words.split(">")[0]))
    # A word may be a class path, such as lib/*:other.jar.
    patterns = (glob.escape(part).replace("[*]", "*") for word in words for part in {word, *word.split(os.pathsep)})
    named = [folder / found for pattern in patterns if pattern for found in glob.glob(pattern, root_dir=folder)]  # noqa: PTH207
    # A folder in a user's command may be anything. In one of ours it holds a robot's classes.
    paths = [*own, *(path for path in named if path.is_file() or not isinstance(bot.command, str))]
    return sorted({path.absolute() for path in paths if not NOT_READ.fullmatch(path.name)})


def _digest(path: Path) -> str:
    """Of a file, or of the names and contents of all in a folder."""
    digest = hashlib.sha256()
    for file in _files_at(path):
        digest.update(os.fsencode(file.relative_to(path)))
        try:
            with file.open("rb") as opened:
                digest.update(hashlib.file_digest(opened, "sha256").digest())
        except OSError:  # then the bot cannot read it either
            digest.update(b"unreadable")
    return digest.hexdigest()[:16]


def _files_at(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not NOT_READ.fullmatch(name))
        files = (Path(folder, name) for name in sorted(names) if not NOT_READ.fullmatch(name))
        yield from filter(Path.is_file, files)
