"""A BOT as a process of its own, for a battle over WebSocket."""

import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ..arena.entrants import Contender
from ..bot.report import GameReport
from ..royale.errors import GunrackError
from .roster import OurBot, OutsideBot, find_bot


class PlayOutput(BaseModel):
    """What `gunrack play --json` prints."""

    games: list[GameReport] = Field(min_length=1)


def contender(text: str, overrides: Sequence[str] | None, seed: int, record_dir: Path | None) -> Contender:
    """A built-in bot runs as `gunrack play`. `overrides` change our own bot, and no other."""
    bot = find_bot(text, overrides)
    if isinstance(bot, OutsideBot):
        return bot.contender()
    options = ["--json", "--games=1", f"--seed={seed}", f"--record={record_dir}" if record_dir else "--no-record"]
    if isinstance(bot, OurBot):
        options += [f"--set={override}" for override in overrides or ()]
    # -P: the user's own bot.py or numpy.py, in the working folder, must not stand in for a package.
    return Contender(bot.name, [sys.executable, "-P", "-m", "gunrack", "play", *options, "--", text], reports=True)


def report_of(bot: Contender, output: Sequence[str]) -> GameReport | None:
    """None for an outside bot."""
    if not bot.reports:
        return None
    try:
        return PlayOutput.model_validate_json(output[-1] if output else "").games[0]
    except ValidationError:
        raise GunrackError(f"{bot.name} ended without its report") from None
