"""Plays one battle, and judges whether it can be scored."""

import gc
import time

from ...arena.match import MatchResult, play_match
from ...bot.brain import Brain
from ...bot.warm import settle_garbage, warm_up
from ...royale.errors import GunrackError
from ...royale.messages import GameSetup
from ...royale.player import Player
from ..roster import Bot, OutsideBot
from .experiment import Fixture
from .outcome import Outcome, Scores
from .sockets import play_over_sockets

READY_TIMEOUT_US = 60_000_000

_warm: set[str] = set()


def fight(fixture: Fixture) -> Outcome:
    try:
        sides = list(map(_side, fixture.bots, fixture.bot_seeds))
        began = time.perf_counter()
        result = _play(fixture, sides)
    except GunrackError as error:
        return fixture.outcome(void=str(error))
    except Exception as error:  # whatever a bot does costs its battle, not the run
        return fixture.outcome(void=f"a bot crashed: {error!r:.200}")
    void = next(filter(None, map(_benched_gun, sides)), None)
    outcome = fixture.outcome(None if void else _scores(result), void)
    outcome.turns, outcome.seconds = result.turns, round(time.perf_counter() - began, 3)
    return outcome


def _play(fixture: Fixture, sides: list[Player | OutsideBot]) -> MatchResult:
    timeout_us = round(1000 * fixture.venue.turn_timeout_ms)
    setup = GameSetup(number_of_rounds=fixture.rounds, turn_timeout=timeout_us, ready_timeout=READY_TIMEOUT_US)
    players = [side for side in sides if not isinstance(side, OutsideBot)]
    if players == sides and fixture.venue.server is None:
        return play_match(players, setup, fixture.seed)
    return play_over_sockets(fixture, sides, setup)


def _side(bot: Bot, seed: int) -> Player | OutsideBot:
    if isinstance(bot, OutsideBot):
        return bot
    if repr(bot) not in _warm:
        warm_up(bot.player(0))
        _warm.add(repr(bot))
        gc.collect()
        settle_garbage()
    return bot.player(seed)


def _benched_gun(player: Player | OutsideBot) -> str | None:
    racks = player.gunner.armoury.racks.values() if isinstance(player, Brain) else ()
    return next((f'gun "{gun}" was benched: {cause}' for rack in racks for gun, cause in rack.benched.items()), None)


def _scores(result: MatchResult) -> Scores:
    arm, opponent = result.players
    survival = 100 * arm.rounds_survived / result.rounds
    return Scores(share=arm.share, survival=survival, hit_rate=arm.hit_rate, hits_taken=opponent.hit_rate)
