"""A battle over WebSocket. Built-in bots play from this process, which has their kernels loaded already."""

import asyncio
from collections.abc import Sequence

from ...arena.battle import run_battle
from ...arena.entrants import Contender, Guest
from ...arena.match import MatchResult
from ...bot.report import GameReport
from ...royale.errors import GunrackError
from ...royale.messages import GameSetup
from ...royale.player import Player
from ..contenders import guest
from ..roster import OutsideBot
from .experiment import Fixture

MOST_SKIPPED_SHARE = 0.01


def play_over_sockets(fixture: Fixture, sides: Sequence[Player | OutsideBot], setup: GameSetup) -> MatchResult:
    """Raises `GunrackError` unless both bots played the whole battle."""
    result = asyncio.run(run_battle(list(map(entrant, sides)), setup, fixture.seed, fixture.venue.server))
    for player, left, skipped, (output,) in zip(
        result.players, result.left, result.skipped, result.outputs, strict=True
    ):
        if isinstance(output, GameReport):
            skipped = output.skipped
            if output.faults:
                raise GunrackError(f"{player.name} raised an error, or had a gun benched")
        if left:
            raise GunrackError(f"{player.name} left in mid-game")
        if skipped and skipped > MOST_SKIPPED_SHARE * result.turns:
            raise GunrackError(
                f"{player.name} skipped over {MOST_SKIPPED_SHARE:.0%} of its turns; raise --turn-timeout"
            )
    return result


def entrant(side: Player | OutsideBot) -> Contender | Guest:
    if isinstance(side, OutsideBot):
        return side.contender()
    return guest(side)
