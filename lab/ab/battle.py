"""Plays one battle, and judges whether it can be scored."""

import asyncio
import gc
import time

from ...arena.match import MatchResult, play_match
from ...bot.brain import Brain
from ...bot.warm import warm_up
from ...royale.errors import GunrackError
from ...royale.messages import GameSetup
from ...royale.player import Player
from ..roster import InProcessBot, OutsideBot
from .experiment import Fixture
from .outcome import Outcome, Scores

_warm: set[str] = set()


def fight(fixture: Fixture) -> Outcome:
    began = time.perf_counter()
    try:
        players = [
            None if isinstance(bot, OutsideBot) else _player(bot, seed)
            for bot, seed in zip(fixture.bots, fixture.bot_seeds, strict=True)
        ]
        began = time.perf_counter()
        setup = GameSetup(number_of_rounds=fixture.rounds, turn_timeout=round(1000 * fixture.venue.turn_ms))
        if all(players) and not (fixture.venue.server or fixture.venue.server_jar):
            result = play_match(list(filter(None, players)), setup, fixture.seed)
        else:
            from .sockets import play_over_sockets

            result = asyncio.run(play_over_sockets(fixture, players, setup))
        void = next(filter(None, map(_benched_gun, players)), None)
        outcome = fixture.outcome(None if void else _scores(result), void, result.turns)
    except Exception as error:  # whatever a bot does costs its battle, not the run
        outcome = fixture.outcome(
            void=str(error) if isinstance(error, GunrackError) else f"a bot crashed: {error!r:.200}"
        )
    outcome.seconds = round(time.perf_counter() - began, 3)
    return outcome


def _player(bot: InProcessBot, seed: int) -> Player:
    if repr(bot) not in _warm:
        warm_up(bot.player(0))
        _warm.add(repr(bot))
        gc.collect()
        gc.freeze()  # or every full collection would walk all of numba's objects
    return bot.player(seed)


def _benched_gun(player: Player | None) -> str | None:
    racks = player.gunner.armoury.racks.values() if isinstance(player, Brain) else ()
    return next((f'gun "{gun}" was benched: {cause}' for rack in racks for gun, cause in rack.benched.items()), None)


def _scores(result: MatchResult) -> Scores:
    arm, opponent = result.players
    survival = 100 * arm.rounds_survived / result.rounds
    return Scores(share=arm.share, survival=survival, hit_rate=arm.hit_rate, hits_taken=opponent.hit_rate)
