"""What the BOT of a command line stands for. The descriptions can be pickled, and so sent to other processes."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..bot.brain import Brain
from ..bot.presets import ONLY, load_settings
from ..bot.settings import BotSettings
from ..config.loader import is_toml_file, preset_names
from ..config.names import unknown_name
from ..config.plugins import is_plugin
from ..guns.catalog import BUILT_IN
from ..royale.errors import GunrackError
from ..royale.player import Player

COMMAND = "cmd:"


@dataclass(frozen=True)
class OurBot:
    name: str
    """On a server. It begins with `gunrack`."""
    settings: BotSettings

    def player(self, seed: int) -> Player:
        return Brain(self.settings, seed, self.name)


@dataclass(frozen=True)
class SparringBot:
    name: str

    def player(self, seed: int) -> Player:
        from ..sparring.catalog import SPARRING

        return SPARRING[self.name](seed)


@dataclass(frozen=True)
class OutsideBot:
    """A program that joins the server in `SERVER_URL`, under a name of its own choosing."""

    name: str
    command: str | tuple[str, ...]
    """A line for the system's shell, or a program and its arguments."""
    folder: Path | None = None
    """Where it runs."""


InProcessBot = OurBot | SparringBot
Bot = InProcessBot | OutsideBot


def find_bot(text: str, overrides: Sequence[str] | None = None, other_names: Iterable[str] = ()) -> Bot:
    """`overrides` (`key=value`) change our own bot, and no other. An error may suggest one of `other_names`."""
    word = text.lower()
    if word.startswith(COMMAND):
        if not (command := text[len(COMMAND) :].strip()):
            raise GunrackError(f"{COMMAND} needs a command after it")
        return OutsideBot(text, command)
    if word.startswith(ONLY):
        settings = load_settings(text, overrides)
        return OurBot(our_name(ONLY + settings.policy.gun), settings)
    if word in preset_names() or is_toml_file(text):
        label = Path(text).stem if is_toml_file(text) else word
        return OurBot(our_name("" if label == "default" else label), load_settings(text, overrides))
    from ..sparring.catalog import SPARRING

    if word in SPARRING:
        return SparringBot(word)
    if text and os.path.isdir(text):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return _booter_bot(Path(text).resolve())
    if word in BUILT_IN or is_plugin(text):
        raise GunrackError(f'"{text}" is a gun; the bot that fires it is "{ONLY}{text}"')
    if word.endswith(".py"):
        raise GunrackError(f'"{text}": give "{ONLY}{text}:Class" for a gun, or "{COMMAND}python {text}" for a bot')
    raise GunrackError(unknown_name("bot", text, [*preset_names(), *SPARRING, *other_names]))


def find_in_process_bot(text: str, overrides: Sequence[str] | None = None) -> InProcessBot:
    if isinstance(bot := find_bot(text, overrides), OutsideBot):
        raise GunrackError(f"{text}: is a program of its own; give a preset, a TOML file, only:GUN or a sparring bot")
    return bot


def our_name(label: str) -> str:
    return label if label.startswith("gunrack") else f"gunrack {label}".strip()


def _booter_bot(folder: Path) -> OutsideBot:
    runners = {".cmd": (), ".bat": ()} if os.name == "nt" else {".sh": ("bash",)}
    for suffix, runner in {**runners, ".py": (sys.executable,)}.items():
        if (script := folder / f"{folder.name}{suffix}").is_file():
            return OutsideBot(folder.name, (*runner, str(script)), folder)
    raise GunrackError(f"{folder}: has no {folder.name}{next(iter(runners))}; give a bot's folder, or {COMMAND}COMMAND")
