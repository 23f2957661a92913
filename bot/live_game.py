"""One game on a server, as the bot lives it: thinking, surviving faults, recording and keeping count."""

import logging
import time
from pathlib import Path

from ..royale.errors import show_traceback
from ..royale.messages import (
    BotIntent,
    GameEndedEventForBot,
    GameStartedEventForBot,
    RoundEndedEventForBot,
    SkippedTurnEvent,
    TickEventForBot,
)
from ..royale.plausible import is_plausible
from ..royale.player import Player
from ..royale.recorder import Recorder, recording_path
from ..royale.recording import Decision, Header, turn_line
from .brain import Brain
from .paint import paint
from .report import GameReport, Stopwatch, gun_tallies

log = logging.getLogger(__name__)

MAX_TURN_JUMP = 10_000
"""A server sends every turn, and the brain takes time to catch up on those that it missed."""


class LiveGame:
    """For each tick call `think`, then `record`. Only `close` may wait for the disk."""

    def __init__(self, player: Player, start: GameStartedEventForBot, seed: int, record_dir: Path | None) -> None:
        self.report = GameReport()
        self.recorder = Recorder(recording_path(record_dir, player.name)) if record_dir else None
        self._setup = start.game_setup
        self._turn_number = 0
        self._player = player
        self._brain = player if isinstance(player, Brain) else None
        self._stopwatch = Stopwatch()
        self._gunner_worked = False
        player.start_game(start)
        if self.recorder:
            Decision.model_rebuild()  # now, rather than in the first turn
            settings = self._brain.settings.model_dump(mode="json") if self._brain else None
            self.recorder.write(Header(name=player.name, seed=seed, settings=settings, start=start).to_json())

    def could_bring(self, tick: TickEventForBot) -> bool:
        return tick.turn_number <= self._turn_number + MAX_TURN_JUMP and is_plausible(tick, self._setup)

    def think(self, tick: TickEventForBot) -> BotIntent:
        self._turn_number = tick.turn_number
        began = time.thread_time_ns()
        try:
            intent = self._player.answer(tick)
            self._gunner_worked = True
        except Exception as error:
            self._count_fault(tick, error)
            intent, self._gunner_worked = BotIntent(), False
        self._stopwatch.add(time.thread_time_ns() - began)
        return intent

    def painted(self, tick: TickEventForBot, intent: BotIntent) -> BotIntent:
        """`intent`, with debug graphics if the GUI asks for them."""
        if not (tick.bot_state.is_debugging_enabled and self._brain and self._gunner_worked):
            return intent

        try:
            return intent.model_copy(update={"debug_graphics": paint(self._brain)})
        except Exception as error:
            self._count_fault(tick, error)
            return intent

    def record(self, tick_text: str, intent: BotIntent, sent: bool) -> None:
        self.report.turns += 1
        if self.recorder:
            shots = {}
            if self._brain and self._gunner_worked:
                gunner = self._brain.gunner
                shots = {"fired": gunner.fired, "hold": gunner.hold, "aimed": gunner.aimed}
            self.recorder.write(
                turn_line(tick_text, Decision.model_validate({"intent": intent, "sent": sent, **shots}))
            )

    def note(self, message: SkippedTurnEvent | RoundEndedEventForBot | GameEndedEventForBot, text: str) -> None:
        if self.recorder:
            self.recorder.write(text)
        if isinstance(message, SkippedTurnEvent):
            self.report.skipped += 1
            return
        self.report.score = message.results.total_score
        if isinstance(message, GameEndedEventForBot):
            self.report.finished, self.report.rounds = True, message.number_of_rounds
        else:
            self.report.rounds = message.round_number
        if self.recorder:
            self.recorder.flush()

    def close(self) -> GameReport:
        """Call it before the player starts another game."""
        report = self.report
        report.think_us = self._stopwatch.microseconds()
        if self._brain:
            report.guns = gun_tallies(self._brain.racks.values())
            report.faults += len(self._brain.benched)
            report.shield_shots, report.shield_hits = self._brain.shield_shots, self._brain.shield_hits
        if self.recorder:
            self.recorder.close()
            report.recording = None if self.recorder.failed else self.recorder.path
        return report

    def _count_fault(self, tick: TickEventForBot, error: Exception) -> None:
        show_traceback(error)
        if not self.report.faults:
            log.warning("round %d, turn %d: the brain raised %r", tick.round_number, tick.turn_number, error)
        self.report.faults += 1
