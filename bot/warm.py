"""Throwaway games that take a player down every compiled path, so that nothing compiles or loads in battle."""

import gc
import inspect
import logging
import os
import subprocess
import sys
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from numba.core import event as numba_events

from ..arena.game import Game
from ..arena.setup import Pose
from ..guns.catalog import BUILT_IN, gun_class
from ..guns.rack import Rack
from ..guns.settings import GunnerySettings, RackSettings
from ..learn.factors import factor_of
from ..movement.predictor import Circle, drive, next_waves, predict, smooth_walls
from ..royale.events import BulletHitBulletEvent, ScannedBotEvent
from ..royale.geometry import bearing, relative_angle
from ..royale.kernel_cache import cache_folder
from ..royale.messages import BotIntent, GameSetup, TickEventForBot
from ..royale.player import Player
from ..world import plugin
from ..world.waves import wave_radius
from .brain import Brain
from .parts import stand_ins


class Drill(NamedTuple):
    """A round, cut short. The player has the first pose; `firepower` and `aim_error` are its opponents'."""

    poses: Sequence[Pose]
    turns: int
    firepower: float = 1.0
    aim_error: float = 0.0
    """In degrees. A player may shield against none, and must surf against some."""
    blind_turns: Container[int] = ()
    bullets_meet_turns: Container[int] = ()
    disabled_turns: Container[int] = ()
    """When the opponents seem to have no energy."""


DUEL = Pose(200, 300, 90), Pose(450, 300, 270)
CORNER = Pose(19, 19, 225), Pose(60, 30, 200)
CRASH = Pose(400, 300, 0), Pose(690, 300, 340)
MELEE = Pose(400, 300, 0), Pose(600, 300, 180), Pose(250, 400, 270)
GAMES = (
    [Drill(DUEL, 50), Drill(CORNER, 25), Drill(CRASH, 25, firepower=0, disabled_turns=range(22, 26))],
    # The rack bridges the first gap in the scans, and not the second.
    [Drill(DUEL, 130, aim_error=3, blind_turns={*range(90, 93), *range(110, 122)}, bullets_meet_turns=range(70, 76))],
    [Drill(MELEE, 50)],
)
SETUP = GameSetup(gun_cooling_rate=0.25)


class Rehearsal(Brain):
    """Also calls all that a plug-in or a `Turret`'s bot may steer by, so that none of it compiles in battle."""

    def answer(self, tick: TickEventForBot) -> BotIntent:
        intent, world = super().answer(tick), self.world
        for wave in next_waves(world)[:1]:
            self.dangers.along(wave, predict(world, Circle(wave, 1), wave).path)
            predict(world, lambda world, pose: drive(world, pose, smooth_walls(world, pose, 0, 1)), 1)
            Circle(wave, 1)(world, world.me), world.shadows(wave), factor_of(wave, 0.0), wave_radius(wave, world.turn)
        return intent


def warm_up(player: Player) -> None:
    """The player forgets these games at its next `start_game`."""
    if isinstance(player, Brain) and (ours := stand_ins(player.settings)):
        warm_up(Rehearsal(ours, 0))  # they take over in mid-round if a plug-in fails
    with numba_events.install_listener("numba:compile", _CompileNotice()), _quiet(plugin.log), _helped(player):
        for drills in GAMES:
            game = Game(SETUP, len(drills[0].poses), seed=0)
            player.start_game(game.start_for(0))
            for drill in drills:
                game.start_round(drill.poses)
                while not game.round_over and game.turn_number < drill.turns:
                    for slot, tick in game.step():
                        intent = _attack(tick, game, drill) if slot else player.answer(_eventful(tick, game, drill))
                        game.order(slot, intent)


@contextmanager
def _helped(player: Player) -> Iterator[None]:
    """The first bot ever to need `ace` has a second process compile the guns, while it starts on the movement."""
    guns = player.settings.rack.guns if isinstance(player, Brain) else ()
    if "ace" not in guns or os.cpu_count() == 1 or not _is_first_to_need_ace():
        yield
        return
    code = f"from {__name__} import compile_guns; compile_guns({[gun for gun in guns if gun in BUILT_IN]})"
    silence: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([sys.executable, "-P", "-c", code], **silence) as helper:
        try:
            yield
        finally:
            helper.kill()


def _is_first_to_need_ace() -> bool:
    ace = gun_class("ace")
    try:
        cache_folder(Path(inspect.getfile(ace)).resolve(), ace.__module__).mkdir(parents=True)
    except OSError:
        return False
    return True


def compile_guns(guns: Sequence[str]) -> None:
    """In the opposite order to a game's, so that the two processes seldom wait for each other."""
    rack = Rack(GunnerySettings(rack=RackSettings(guns=tuple(reversed(guns)))), SETUP, seed=0)
    for job in ("learn", -1, "observe"):
        rack.prepare(job)


def settle_garbage() -> None:
    """Hide all that lives now from the collector, whose walk over numba's objects would outlast a turn."""
    gc.freeze()


def _attack(tick: TickEventForBot, game: Game, drill: Drill) -> BotIntent:
    me = tick.bot_state
    target = game.states.get(0, me)
    aim = bearing(me.x, me.y, target.x, target.y) + drill.aim_error
    return BotIntent(
        target_speed=8 if tick.turn_number % 40 < 25 else -4,
        turn_rate=3,
        gun_turn_rate=relative_angle(aim - me.gun_direction),
        firepower=drill.firepower,
        adjust_gun_for_body_turn=True,
    )


def _eventful(tick: TickEventForBot, game: Game, drill: Drill) -> TickEventForBot:
    """`tick`, with the mishaps that so short a game would seldom bring."""
    events = tick.events
    if tick.turn_number in drill.blind_turns:
        events = [event for event in events if not isinstance(event, ScannedBotEvent)]
    if tick.turn_number in drill.disabled_turns:
        events = [e.model_copy(update={"energy": 0.0}) if isinstance(e, ScannedBotEvent) else e for e in events]
    theirs = [bullet for bullet in game.bullets if bullet not in tick.bullet_states]
    if tick.turn_number in drill.bullets_meet_turns and tick.bullet_states and theirs:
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
    """A faulty gun or plug-in is reported in the real game."""
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = False
