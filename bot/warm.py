"""Throwaway games that take a player down every compiled path, so that nothing compiles or loads in battle."""

import gc
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from numba.core import event as numba_events

from ..arena.game import Game
from ..guns import rack
from ..royale.events import BulletHitBulletEvent, ScannedBotEvent
from ..royale.geometry import bearing, relative_angle
from ..royale.messages import BotIntent, BotState, GameSetup, TickEventForBot
from ..royale.player import Player

Poses = Sequence[tuple[float, float, float]]
DUEL: Poses = [(200, 300, 0), (500, 300, 180)]
BRAWL: Poses = [(30, 30, 225), (70, 40, 200)]
"""In a corner and within reach: walls, ramming and hits both ways."""
MELEE: Poses = [(400, 300, 0), (600, 300, 180), (250, 400, 270)]
GAMES = ([(DUEL, 120), (BRAWL, 40)], [(MELEE, 60)])
"""Each game's rounds: the starting poses, and the turns played."""
SETUP = GameSetup(gun_cooling_rate=0.25)
BLIND_TURNS = {*range(70, 73), *range(90, 102)}
"""A gap in the scans that the rack bridges, and one that it does not."""
BULLETS_MEET_TURNS = range(40, 46)


def warm_up(player: Player) -> None:
    """The player forgets these games at its next `start_game`."""
    with numba_events.install_listener("numba:compile", _CompileNotice()), _quiet(rack.log):
        for rounds in GAMES:
            game = Game(SETUP, len(rounds[0][0]), seed=0)
            player.start_game(game.start_for(0))
            for poses, turns in rounds:
                game.start_round(poses)
                while not game.round_over and game.turn_number < turns:
                    for slot, tick in game.step():
                        intent = _attack(tick, game.states.get(0)) if slot else player.answer(_eventful(tick, game))
                        game.order(slot, intent)


def settle_garbage() -> None:
    """Hide all that lives now from the collector, whose walk over numba's objects would outlast a turn."""
    gc.freeze()


def _attack(tick: TickEventForBot, target: BotState | None) -> BotIntent:
    me = tick.bot_state
    aim = bearing(me.x, me.y, target.x, target.y) if target else 0.0
    return BotIntent(
        target_speed=8 if tick.turn_number % 40 < 25 else -4,
        turn_rate=3,
        gun_turn_rate=relative_angle(aim - me.gun_direction),
        firepower=1,
        adjust_gun_for_body_turn=True,
    )


def _eventful(tick: TickEventForBot, game: Game) -> TickEventForBot:
    """`tick`, with the mishaps that so short a game would seldom bring."""
    events = tick.events
    if tick.turn_number in BLIND_TURNS:
        events = [event for event in events if not isinstance(event, ScannedBotEvent)]
    theirs = [bullet for bullet in game.bullets if bullet not in tick.bullet_states]
    if tick.turn_number in BULLETS_MEET_TURNS and tick.bullet_states and theirs:
        met = BulletHitBulletEvent(turn_number=tick.turn_number, bullet=tick.bullet_states[0], hit_bullet=theirs[0])
        events = [*events, met]
    return tick.model_copy(update={"events": events})


class _CompileNotice(numba_events.Listener):
    told = False

    def on_start(self, event: numba_events.Event) -> None:
        if not _CompileNotice.told:
            _CompileNotice.told = True
            print("compiling, once: this can take a minute, and later starts are quick", file=sys.stderr, flush=True)

    def on_end(self, event: numba_events.Event) -> None:
        pass


@contextmanager
def _quiet(logger: logging.Logger) -> Iterator[None]:
    """A faulty gun is reported in the real game."""
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = False
