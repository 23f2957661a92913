"""What the BOT of a command line stands for. The descriptions can be pickled, and so sent to other processes."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..arena import booter, classic
from ..arena.entrants import Contender
from ..arena.teams import Team, members_of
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
TEAM = "team:"


@dataclass(frozen=True)
class OurBot:
    name: str
    """On a server. It begins with `gunrack`."""
    settings: BotSettings
    text: str = field(default="default", compare=False)
    """As it was typed."""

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
    environment: tuple[tuple[str, str], ...] = ()

    def contender(self) -> Contender:
        return Contender(self.name, self.command, self.folder, environment=dict(self.environment))


InProcessBot = OurBot | SparringBot
SingleBot = InProcessBot | OutsideBot
Bot = SingleBot | Team[SingleBot]


def find_bots(texts: Iterable[str], overrides: Sequence[str] | None = None) -> list[Bot]:
    """Where several BOTs are taken, a folder of them stands for all."""
    return [find_bot(each, overrides) for text in texts for each in bots_in(text)]


def bots_in(text: str) -> list[str]:
    """The bot folders, team folders and robots' jars in the folder `text`, by name. Any other BOT stands for itself."""
    from ..sparring.catalog import SPARRING

    if text.lower() in (*preset_names(), *SPARRING) or not _is_folder(text):
        return [text]
    if booter.is_bot_folder(Path(text).resolve()):
        return [text]
    inside = sorted(Path(text).glob("[!.]*"), key=lambda path: path.name.lower())
    found = [path for path in inside if booter.is_bot_folder(path) or classic.is_robot_jar(path)]
    return [os.path.join(text, path.name) for path in found] or [text]  # noqa: PTH118 - keeps a leading ./


def find_bot(text: str, overrides: Sequence[str] | None = None, other_names: Iterable[str] = ()) -> Bot:
    """`overrides` (`key=value`) change our own bot, and no other. An error may suggest one of `other_names`."""
    word = text.lower()
    if word.startswith(COMMAND):
        if not (command := text[len(COMMAND) :].strip()):
            raise GunrackError(f"{COMMAND} needs a command after it")
        return OutsideBot(text, command)
    if word.startswith(TEAM):
        return _typed_team(text, overrides)
    if word.startswith(ONLY):
        settings = load_settings(text, overrides)
        return OurBot(our_name(ONLY + settings.policy.gun), settings, text)
    if word in preset_names() or is_toml_file(text):
        label = Path(text).stem if is_toml_file(text) else word
        return OurBot(our_name("" if label == "default" else label), load_settings(text, overrides), text)
    from ..sparring.catalog import SPARRING

    if word in SPARRING:
        return SparringBot(word)
    if _is_folder(text):
        if (inside := bots_in(text)) != [text]:
            raise GunrackError(f"{text}: is a folder of bots; give one of them, such as {inside[0]}")
        return _booter_bot(Path(text).resolve())
    if word.endswith(classic.SUFFIXES):
        return _classic_bot(Path(text).resolve())
    if word in BUILT_IN or is_plugin(text):
        raise GunrackError(f'"{text}" is a gun; the bot that fires it is "{ONLY}{text}"')
    if word.endswith(".py"):
        raise GunrackError(f'"{text}": give "{ONLY}{text}:Class" for a gun, or "{COMMAND}python {text}" for a bot')
    raise GunrackError(unknown_name("bot", text, [*preset_names(), *SPARRING, *other_names]))


def find_in_process_bot(text: str, overrides: Sequence[str] | None = None) -> InProcessBot:
    if isinstance(bot := find_bot(text, overrides), OutsideBot | Team):
        kind = "a team" if isinstance(bot, Team) else "a program of its own"
        raise GunrackError(f"{text}: is {kind}; give a preset, a TOML file, only:GUN or a sparring bot")
    return bot


def has_settings(bot: Bot) -> bool:
    return any(isinstance(tank, OurBot) for tank in members_of(bot))


def our_name(label: str) -> str:
    return label if label.startswith("gunrack") else f"gunrack {label}".strip()


def _is_folder(text: str) -> bool:
    return os.path.isdir(text)  # noqa: PTH112 - Path.is_dir takes "" for ".", and raises on a name that is too long


def _typed_team(text: str, overrides: Sequence[str] | None) -> Team[SingleBot]:
    words = [word.strip() for word in text[len(TEAM) :].split("+")]
    if len(words) < 2 or not all(words):
        raise GunrackError(f'"{text}": a team looks like {TEAM}BOT+BOT')
    members: list[SingleBot] = []
    for word in words:
        members += members_of(find_bot(word, overrides))
    return Team("+".join(member.name for member in members), tuple(members))


def _classic_bot(path: Path) -> OutsideBot | Team[SingleBot]:
    if not (members := classic.team_members(path)):
        return OutsideBot(*classic.robot_command(path))
    name = path.stem.partition("_")[0].rpartition(".")[2]
    return Team(name, tuple(OutsideBot(*classic.robot_command(path, member)) for member in members))


def _booter_bot(folder: Path) -> OutsideBot | Team[SingleBot]:
    entry = booter.read_entry(folder)
    if not entry.team_members:
        return _booted(folder)
    if missing := [name for name in entry.team_members if not _is_folder(str(folder.parent / name))]:
        raise GunrackError(f"{folder}: its member {missing[0]} must be a folder beside it")
    return Team(entry.name, tuple(_booted(folder.parent / name) for name in entry.team_members), entry.version)


def _booted(folder: Path) -> OutsideBot:
    entry = booter.read_entry(folder)
    return OutsideBot(folder.name, booter.boot_command(folder, entry), folder, tuple(entry.environment().items()))
