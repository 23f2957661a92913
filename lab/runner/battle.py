"""Plays one battle, and judges whether it can be scored."""

import gc
import gzip
import io
import itertools
import time
from dataclasses import dataclass
from typing import NamedTuple

from ...arena.match import MatchResult, play_match
from ...arena.teams import Team, each_member, members_of
from ...bot.brain import Brain
from ...bot.warm import settle_garbage, warm_up
from ...royale.errors import GunrackError, show_traceback
from ...royale.messages import GameSetup
from ...royale.player import Player
from ...royale.recorder import GZIP_LEVEL
from ..roster import Bot, OutsideBot, SingleBot
from .experiment import Battle, Scores
from .sockets import Server, Tank, play_over_sockets

_warm: set[str] = set()


@dataclass(frozen=True)
class Task:
    """All that a worker needs to play a battle. It plays in process, unless there is a server or an outside bot."""

    battle: Battle
    bots: tuple[Bot, ...]
    setup: GameSetup
    server: Server = None
    record: bool = False

    def void(self, cause: str) -> "Played":
        return Played(self.battle.model_copy(update={"void": cause}))


class Played(NamedTuple):
    battle: Battle
    recording: bytes | None = None
    """An observer's, gzipped. It travels with the result, since the worker may be on another machine."""


def fight(task: Task) -> Played:
    result: MatchResult
    try:
        entrants = start_bots(task)
        tanks = [tank for entrant in entrants for tank in members_of(entrant)]
        began = time.perf_counter()
        if task.server or any(isinstance(tank, OutsideBot) for tank in tanks):
            result, void, recording = play_over_sockets(
                entrants, task.setup, task.battle.seed, task.server, task.record
            )
        else:
            (result, recording), void = _play_in_process(entrants, task), None  # type: ignore[arg-type]
    except GunrackError as error:
        return task.void(str(error))
    except (Exception, SystemExit) as error:  # whatever a bot does costs its battle, not the run
        show_traceback(error)
        return task.void(f"a bot crashed: {error!r:.200}")
    void = next(filter(None, map(_benched, tanks)), void)
    found = {"scores": None if void else scores_of(result), "void": void, "turns": result.turns}
    return Played(task.battle.model_copy(update=found | {"seconds": round(time.perf_counter() - began, 3)}), recording)


def start_bots(task: Task) -> list[Tank | Team[Tank]]:
    seeds = itertools.count(task.battle.bot_seed)
    return [each_member(bot, lambda member: _start(member, next(seeds))) for bot in task.bots]


def _start(bot: SingleBot, seed: int) -> Tank:
    if isinstance(bot, OutsideBot):
        return bot
    if repr(bot) not in _warm:
        warm_up(bot.player(0))
        _warm.add(repr(bot))
        gc.collect()
        settle_garbage()
    return bot.player(seed)


def _play_in_process(players: list[Player | Team[Player]], task: Task) -> tuple[MatchResult, bytes | None]:
    if not task.record:
        return play_match(players, task.setup, task.battle.seed), None
    with gzip.open(packed := io.BytesIO(), "wt", GZIP_LEVEL, "utf-8", newline="\n") as lines:
        result = play_match(players, task.setup, task.battle.seed, lambda message: print(message.to_json(), file=lines))
    return result, packed.getvalue()


def _benched(tank: object) -> str | None:
    benched = tank.benched if isinstance(tank, Brain) else {}
    return next((f'"{name}" was benched: {cause}' for name, cause in benched.items()), None)


def scores_of(result: MatchResult) -> list[Scores]:
    shots, hits = sum(one.shots for one in result.players), sum(one.hits for one in result.players)
    return [
        Scores(
            share=player.share,
            survival=100 * player.rounds_survived / result.rounds,
            hit_rate=player.hit_rate,
            hits_taken=100 * min(player.hits_taken, hits - player.hits) / max(shots - player.shots, 1),
            score=player.score,
            shots=player.shots,
            last_standing=100 * player.rounds_last_standing / result.rounds,
        )
        for player in result.players
    ]
