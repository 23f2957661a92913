"""What `--against` stands for: bots, named panels of sparring bots, and TOML lists of bots."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from ...config.loader import Layer, Table, is_toml_file, read_toml, validate
from ...config.settings import Settings
from ...royale.errors import GunrackError
from ...sparring.catalog import SPARRING
from ..roster import COMMAND, Bot, OutsideBot, find_bot

DEFAULT_OPPONENTS = ("linear", "sitting-duck")
PANELS = {
    "sparring": tuple(SPARRING),
    "simple": ("sitting-duck", "linear", "circler", "wall-hugger", "oscillator", "rammer"),
    "learners": ("orbiter", "surfer", "mirror"),
}


class PanelFile(Settings):
    format: int = Field(1, ge=1, le=1)
    bots: tuple[str, ...] | dict[str, str] = Field(min_length=1, description="BOTs, or a table of them by label")


def find_opponents(lists: Sequence[str] | None) -> dict[str, Bot]:
    """By label. Each of `lists` is comma-separated, and a command in it runs on to the next `cmd:`."""
    opponents: dict[str, Bot] = {}
    for text in lists or DEFAULT_OPPONENTS:
        words, *commands = re.split(rf"(?:^|,)\s*(?={COMMAND})", text, flags=re.IGNORECASE)
        for word in filter(None, map(str.strip, (*words.split(","), *commands))):
            for label, bot in _expand(word):
                if opponents.setdefault(label, bot) != bot:
                    raise GunrackError(f'--against: two different opponents are called "{label}"')
    if not opponents:
        raise GunrackError("--against names no opponent")
    return opponents


def _expand(word: str) -> Iterator[tuple[str, Bot]]:
    if word.lower() in PANELS:
        yield from ((name, find_bot(name)) for name in PANELS[word.lower()])
    elif is_toml_file(word) and not word.lower().startswith(COMMAND) and _is_panel(table := read_toml(Path(word))):
        bots = validate(PanelFile, [Layer(word, Path(), table)]).bots
        for label, text in bots.items() if isinstance(bots, dict) else zip(bots, bots, strict=True):
            yield label, _listed_bot(text, Path(word))
    else:
        yield word.lower() if word.lower() in SPARRING else word, find_bot(word, other_names=PANELS)


def _is_panel(table: Table) -> bool:
    """In any letter case, so that `[Bots]` gets a panel's error and not a preset's."""
    return "bots" in map(str.lower, table)


def _listed_bot(text: str, panel: Path) -> Bot:
    """Files and folders are looked for beside the panel, and commands run there."""
    folder = panel.resolve().parent
    is_path = not text.lower().startswith(COMMAND) and ("/" in text or is_toml_file(text) or (folder / text).is_dir())
    try:
        bot = find_bot(str(folder / text) if is_path and (folder / text).exists() else text)
    except GunrackError as error:
        raise GunrackError(f"{panel}: {error}") from None
    return replace(bot, folder=folder) if isinstance(bot, OutsideBot) and bot.folder is None else bot
