"""A BOT as a battle over WebSocket takes it."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ..arena.entrants import Contender, Guest
from ..arena.teams import Team, each_member
from ..bot.report import GameReport
from ..royale.errors import GunrackError
from ..royale.player import Player
from .roster import Bot, OurBot, OutsideBot, SingleBot, find_bot


class PlayOutput(BaseModel):
    """What `gunrack play --json` prints."""

    games: list[GameReport] = Field(min_length=1)


def contenders(
    bots: Sequence[Bot], overrides: Sequence[str] | None, seed: int, record_dir: Path | None
) -> list[Contender | Team[Contender]]:
    """Each tank as a process of its own. A built-in bot runs as `gunrack play`; `overrides` change ours alone."""
    copies: Counter[str] = Counter()

    def process(bot: SingleBot) -> Contender:
        if isinstance(bot, OutsideBot):
            return bot.contender()
        text = bot.text if isinstance(bot, OurBot) else bot.name
        # The same bot twice would otherwise make the same random choices twice.
        options = ["--json", "--games=1", f"--seed={seed + copies[text]}"]
        copies[text] += 1
        options.append(f"--record={record_dir}" if record_dir else "--no-record")
        if isinstance(bot, OurBot):
            options += [f"--set={override}" for override in overrides or ()]
        # -P: the user's own bot.py or numpy.py, in the working folder, must not stand in for a package.
        return Contender(bot.name, [sys.executable, "-P", "-m", "gunrack", "play", *options, "--", text], reports=True)

    return [each_member(bot, process) for bot in bots]


def contender(
    text: str, overrides: Sequence[str] | None, seed: int, record_dir: Path | None
) -> Contender | Team[Contender]:
    return contenders([find_bot(text, overrides)], overrides, seed, record_dir)[0]


def guest(player: Player, record_dir: Path | None = None, seed: int = 0) -> Guest:
    """A player that joins from this process. Its output is its `GameReport`, or None if it had no game."""
    from ..bot.client import play

    async def join(url: str, secret: str | None, variables: Mapping[str, str]) -> GameReport | None:
        return next(iter(await play(player, url, secret, record_dir, seed, games=1, variables=variables)), None)

    return Guest(player.name, join)


def report_of(bot: Contender, output: Sequence[str]) -> GameReport | None:
    """None for an outside bot."""
    if not bot.reports:
        return None
    try:
        return PlayOutput.model_validate_json(output[-1] if output else "").games[0]
    except ValidationError:
        raise GunrackError(f"{bot.name} ended without its report") from None
