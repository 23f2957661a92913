"""A battle over WebSocket. Built-in bots play from this process, which has their kernels loaded already."""

import asyncio
import contextlib
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...arena.battle import BattleResult, RemoteServer, run_battle
from ...arena.entrants import Contender, Guest
from ...arena.official import OfficialServer
from ...arena.result import PlayerResult
from ...arena.teams import Team, each_member
from ...bot.report import GameReport
from ...royale.messages import GameSetup
from ...royale.player import Player
from ..contenders import guest
from ..roster import OutsideBot

MOST_SKIPPED_SHARE = 0.01

Server = RemoteServer | OfficialServer | None
"""None is the embedded one."""
Tank = Player | OutsideBot
Entrant = Contender | Guest


def play_over_sockets(
    entrants: Sequence[Tank | Team[Tank]], setup: GameSetup, seed: int, server: Server = None, record: bool = False
) -> tuple[BattleResult, str | None, bytes | None]:
    """The result, why it cannot be scored if it cannot, and the observer's recording."""
    bots = [each_member(each, entrant) for each in entrants]
    with tempfile.TemporaryDirectory(prefix="gunrack-") if record else contextlib.nullcontext() as folder:
        result = run_battle_now(bots, setup, seed, server, Path(folder) if folder else None)
        return result, _why_void(result, entrants), result.recording.read_bytes() if result.recording else None


def run_battle_now(
    bots: Sequence[Entrant | Team[Entrant]], setup: GameSetup, seed: int, server: Server, record_dir: Path | None
) -> BattleResult:
    """As in process, a built-in bot's shots at bullets are counted apart."""
    result = asyncio.run(run_battle(bots, setup, seed, server, record_dir))
    return replace(result, players=list(map(PlayerResult.shield_apart, result.players, result.outputs)))


def _why_void(result: BattleResult, entrants: Sequence[Tank | Team[Tank]]) -> str | None:
    if len(result.players) != len(entrants):
        return "some bots joined as a team of their own making; give them as team:BOT+BOT"
    for player, left, skipped, outputs in zip(result.players, result.left, result.skipped, result.outputs, strict=True):
        reports = [output for output in outputs if isinstance(output, GameReport)]
        if any(report.faults for report in reports):
            return f"{player.name} raised an error"
        if left:
            return f"{player.name} left in mid-game"
        if max(skipped or 0, sum(report.skipped for report in reports)) > MOST_SKIPPED_SHARE * result.turns * len(
            outputs
        ):
            return f"{player.name} skipped over {MOST_SKIPPED_SHARE:.0%} of its turns; raise --turn-timeout"
    return None


def entrant(tank: Tank, record_dir: Path | None = None) -> Entrant:
    """With `record_dir`, a built-in bot makes its own recording there."""
    return tank.contender() if isinstance(tank, OutsideBot) else guest(tank, record_dir, getattr(tank, "seed", 0))
