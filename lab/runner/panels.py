"""What a list of BOTs stands for: bots, folders of bots, named panels of sparring bots, and TOML lists of bots."""

import logging
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Field

from ...arena.formats import DUEL, MELEE, Format
from ...arena.teams import Team, each_member, members_of
from ...bot.presets import ONLY
from ...config.loader import Layer, Table, is_toml_file, preset_names, read_toml, validate
from ...config.settings import Settings
from ...royale.errors import GunrackError
from ...royale.names import distinct_names
from ...sparring.catalog import MELEE_BOTS, SPARRING, STRONG_BOTS
from ..roster import COMMAND, TEAM, Bot, OutsideBot, SingleBot, bots_in, find_bot

log = logging.getLogger(__name__)

DEFAULT_OPPONENTS = ("linear", "sitting-duck")
EXPLOITERS = tuple(name for name in preset_names() if name.startswith("exploiter-"))
"""Presets that were tuned to beat a champion."""
PANELS = {
    "sparring": tuple(name for name in SPARRING if name not in MELEE_BOTS + STRONG_BOTS),
    "simple": ("sitting-duck", "linear", "circler", "wall-hugger", "oscillator", "rammer"),
    "learners": ("orbiter", "surfer", "mirror"),
    "strong": (*STRONG_BOTS, *EXPLOITERS),
}


class PanelFile(Settings):
    format: int = Field(1, ge=1, le=1)
    bots: tuple[str, ...] | dict[str, str] = Field(min_length=1, description="BOTs, or a table of them by label")


def find_opponents(
    lists: Sequence[str] | None, game: Format = DUEL, taken: Collection[str] = (), by_name: bool = False
) -> dict[str, Bot]:
    """By label, none of which is among `taken`. With `by_name`, a bot's folder or jar goes by its name, not its path.

    Each of `lists` is comma-separated, and a command in it runs on to the next `cmd:`.
    """
    found: list[tuple[str, Bot]] = []
    for text in lists or (["sparring"] if game is MELEE else DEFAULT_OPPONENTS):
        words, *commands = re.split(rf"(?:^|,)\s*(?={COMMAND})", text, flags=re.IGNORECASE)
        for word in filter(None, map(str.strip, (*words.split(","), *commands))):
            found += [labelled for labelled in _Finder(game, by_name).expand(word) if labelled not in found]
    if not found:
        raise GunrackError("--against names no opponent")
    return _told_apart(found, taken)


def find_contenders(texts: Sequence[str], overrides: Sequence[str] = (), game: Format = DUEL) -> dict[str, Bot]:
    """By label. A BOT that is given twice enters twice."""
    return _told_apart([labelled for text in texts for labelled in _Finder(game, True, overrides).expand(text)], ())


def _told_apart(found: list[tuple[str, Bot]], taken: Collection[str]) -> dict[str, Bot]:
    labels = distinct_names([*taken, *(name for name, _ in found)])[len(taken) :]
    return {label: bot for label, (_, bot) in zip(labels, found, strict=True)}


@dataclass
class _Finder:
    game: Format
    by_name: bool
    overrides: Sequence[str] = ()

    def expand(self, word: str) -> Iterator[tuple[str, Bot]]:
        if is_toml_file(word) and not _has_prefix(word) and _is_panel(table := read_toml(Path(word)), word):
            bots = validate(PanelFile, [Layer(word, Path(), table)]).bots
            try:
                for label, text in bots.items() if isinstance(bots, dict) else ((None, text) for text in bots):
                    yield from self._bots(text, label, Path(word).resolve().parent)
            except GunrackError as error:
                raise GunrackError(f"{word}: {error}") from None
        else:
            yield from self._bots(word.lower() if word.lower() in SPARRING else word)

    def _bots(self, text: str, label: str | None = None, panel: Path | None = None) -> Iterator[tuple[str, Bot]]:
        """Files and folders are looked for in a panel's folder, and commands run there."""

        def placed(tank: SingleBot) -> SingleBot:
            return replace(tank, folder=tank.folder or panel) if isinstance(tank, OutsideBot) else tank

        whole = _beside(text, panel) if panel else text
        if whole.lower() in PANELS:
            yield from ((name, find_bot(name)) for name in PANELS[whole.lower()])
            return
        for each in bots_in(whole):
            bot = each_member(find_bot(each, self.overrides, PANELS), placed)
            if each == whole:
                is_path = any(isinstance(tank, OutsideBot) for tank in members_of(bot)) and COMMAND not in text.lower()
                yield label or (bot.name if is_path and self.by_name else text), bot
            elif isinstance(bot, Team) and len(bot.members) != self.game.team_size:
                log.info(
                    "%s is left out: it is a team of %d, and the game is %s", each, len(bot.members), self.game.name
                )
            else:
                yield bot.name, bot


def _has_prefix(word: str) -> bool:
    return word.lower().startswith((COMMAND, TEAM, ONLY))


def _is_panel(table: Table, file: str) -> bool:
    """In any letter case, so that `[Bots]` gets a panel's error and not a preset's."""
    if not table.keys() - {"format"}:
        raise GunrackError(f'{file}: is empty; a panel says bots = ["surfer", ...], and a preset extends = "default"')
    return "bots" in map(str.lower, table)


def _beside(text: str, folder: Path) -> str:
    if text.lower().startswith(TEAM):
        return TEAM + "+".join(_beside(member.strip(), folder) for member in text[len(TEAM) :].split("+"))
    if text.lower().startswith(ONLY) and (folder / text[len(ONLY) :].rpartition(":")[0]).is_file():
        return f"{ONLY}{folder / text[len(ONLY) :]}"
    return str(folder / text) if text and os.path.exists(folder / text) else text  # noqa: PTH110 - a long command
