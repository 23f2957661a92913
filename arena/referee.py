"""Runs one game for connected bots: who is ready, who has answered, and when the next turn is due."""

import enum
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..royale.control import UNLIMITED_TPS, GamePausedEventForObserver, GameResumedEventForObserver
from ..royale.events import Wire
from ..royale.messages import (
    BotHandshake,
    BotName,
    GameEndedEventForBot,
    GameSetup,
    GameStartedEventForBot,
    RoundEndedEventForBot,
    RoundStartedEvent,
    SkippedTurnEvent,
    TeamMessage,
)
from ..royale.observer import GameAbortedEvent, Participant
from .game import Game
from .inbox import Refusal, SentIntent
from .observer_view import ObserverView
from .peers import Audience, Clock, Peer, Timer, encoded
from .setup import check_game, fewest_tanks
from .teams import entrant_slots, message_fault

log = logging.getLogger(__name__)

LATE_IN_A_ROW, LATE_IN_ALL = 10, 100
"""The skipped turns at which a bot is named in the log."""
GIVEN_UP_AFTER_S = 30.0
"""No turn waits for a late bot that has been silent this long, until it answers again."""
MICROSECOND = 1e-6
# An answer to a bot's last tick of a round is thrown away, but if it came after the next round began it would put that
# bot a turn behind. So it is waited for, though only briefly from a bot that has shown that it may send none.
LAST_ANSWER_PATIENCE_S = 0.5
SILENT_BOT_PATIENCE_S = 0.01


class Stage(enum.Enum):
    GATHERING = enum.auto()
    RUNNING = enum.auto()
    PAUSED = enum.auto()
    OVER = enum.auto()


@dataclass(eq=False)
class Seat:
    peer: Peer
    participant: Participant
    handshake: BotHandshake
    teammates: dict[int, "Seat"] = field(default_factory=dict)  # by id, as invited
    slot: int = -1
    connected: bool = True
    owes_answer: bool = False
    skipped_turns: int = 0
    skipped_in_a_row: int = 0
    named_late: bool = False
    intent: SentIntent | None = None  # this turn's
    last_answer_patience_s: float = LAST_ANSWER_PATIENCE_S

    def tell(self, message: Wire) -> None:
        if self.connected:
            self.peer.send(encoded(message))

    def check_messages(self, messages: Sequence[TeamMessage]) -> None:
        mates = self.teammates.items()
        old = [id_ for id_, mate in mates if mate.connected and mate.handshake.team_message_batch_version != 1]
        if fault := message_fault(messages, self.teammates, without_batches=old):
            raise Refusal(f"BotIntent: {fault}")

    def skip(self, turn_number: int) -> None:
        self.skipped_turns += 1
        self.skipped_in_a_row += 1
        self.tell(SkippedTurnEvent(turn_number=turn_number))
        is_late = self.skipped_in_a_row >= LATE_IN_A_ROW or self.skipped_turns >= LATE_IN_ALL
        if is_late and self.connected and not self.named_late:
            self.named_late = True
            bot = self.participant
            log.warning("%s (bot %d) keeps answering too late: %d turns skipped", bot.name, bot.id, self.skipped_turns)


def _battle_names(seats: Sequence[Seat]) -> list[BotName]:
    """As the official APIs' `getBotName` describes them: with the version, and a number for each namesake."""
    names = [f"{seat.handshake.team_member_name or seat.handshake.name} {seat.handshake.version}" for seat in seats]
    return [
        BotName(bot_id=seat.participant.id, name=name + f" ({names[: n + 1].count(name)})" * (names.count(name) > 1))
        for n, (seat, name) in enumerate(zip(seats, names, strict=True))
    ]


class Referee:
    """The bots' slots, and so the game that `seed` gives, follow the order of `seats`."""

    def __init__(
        self, seats: Sequence[Seat], setup: GameSetup, seed: int, audience: Audience, clock: Clock, tps: int
    ) -> None:
        check_game(setup, len(seats))
        self.seats = list(seats)
        self.stage = Stage.GATHERING
        self.tps = tps
        self.single_stepping = False
        self._setup, self._seed, self._audience, self._clock = setup, seed, audience, clock
        self._seat_of = {seat.peer: seat for seat in seats}
        self._debugged: set[int] = set()
        self._awaited = set(seats)
        self._earliest = self._deadline = self._alarm_time = math.inf
        self._alarm: Timer | None = None

    def invite(self) -> None:
        names = _battle_names(self.seats)
        for slots in entrant_slots([seat.participant.team_id for seat in self.seats]):
            team = {self.seats[slot].participant.id: self.seats[slot] for slot in slots}
            known = [names[slot] for slot in slots]
            for id_, seat in team.items():
                seat.teammates = {mate_id: mate for mate_id, mate in team.items() if mate is not seat}
                start = GameStartedEventForBot(
                    my_id=id_, teammate_ids=list(seat.teammates), bot_names=known, game_setup=self._setup
                )
                seat.tell(start)
        self._wait(0.0, self._setup.ready_timeout * MICROSECOND)

    def ready(self, peer: Peer) -> None:
        if self.stage is Stage.GATHERING and (seat := self._seat_of.get(peer)):
            self._awaited.discard(seat)
            self._proceed()

    def answer(self, peer: Peer, intent: SentIntent) -> None:
        seat = self._seat_of.get(peer)
        if seat is None or self.stage is Stage.GATHERING:
            return
        if intent.team_messages:
            seat.check_messages(intent.team_messages)
        if seat.intent is not None:  # a second intent in one turn overwrites only the fields that it has
            intent = seat.intent.model_copy(update={name: vars(intent)[name] for name in intent.model_fields_set})
        seat.intent, seat.owes_answer = intent, False
        self._awaited.discard(seat)
        self._proceed()

    def leave(self, peer: Peer) -> None:
        """Its tank stays on the field, repeating its last intent."""
        if seat := self._seat_of.pop(peer, None):
            seat.connected = seat.owes_answer = False
            self._awaited.discard(seat)
            if self._seat_of:
                self._proceed()
            else:
                self.abort()

    def abort(self) -> None:
        if self.stage is not Stage.OVER:
            self._finish(GameAbortedEvent())

    def dismiss(self) -> None:
        self.stage = Stage.OVER
        self._seat_of = {}
        if self._alarm:
            self._alarm.cancel()

    def pause(self, cause: str = "pause") -> None:
        if self.stage is Stage.RUNNING:
            self.stage = Stage.PAUSED
            self._audience.show(GamePausedEventForObserver(pause_cause=cause))

    def resume(self) -> None:
        if self.stage is Stage.PAUSED and self.tps != 0:
            self.stage, self.single_stepping = Stage.RUNNING, False
            self._audience.show(GameResumedEventForObserver())
            self._await_answers()

    def next_turn(self) -> None:
        if self.stage is Stage.PAUSED:
            self._play_turn()

    def change_tps(self, tps: int) -> None:
        was_stopped, self.tps = self.tps == 0, tps
        if tps == 0:
            self.pause()
        elif was_stopped:
            self.resume()

    def set_debugging(self, bot_id: int, enabled: bool) -> None:
        for seat in self.seats:
            if seat.participant.id == bot_id:
                (self._debugged.add if enabled else self._debugged.discard)(bot_id)
                if seat.slot >= 0:
                    self._game.set_debugging(seat.slot, enabled)

    def _wait(self, at_least_s: float, at_most_s: float) -> None:
        now = self._clock.time()
        on_schedule = 0 <= now - self._earliest < at_least_s  # then the timers' small delays must not add up
        self._earliest = (self._earliest if on_schedule else now) + at_least_s
        self._deadline = max(self._earliest, now + at_most_s)
        self._wake_at(self._deadline if self._awaited else self._earliest)

    def _wake_at(self, when: float) -> None:
        """An alarm that is already set for earlier stays: one a turn would cost more than the turn."""
        if when < self._alarm_time:
            if self._alarm:
                self._alarm.cancel()
            self._alarm, self._alarm_time = self._clock.call_at(when, self._ring), when

    def _ring(self) -> None:
        timed_out = self._alarm_time >= self._deadline
        self._alarm, self._alarm_time = None, math.inf
        self._proceed(timed_out)

    def _proceed(self, timed_out: bool = False) -> None:
        """Only the deadline's own alarm ends a wait: by then every answer is read, even if the server was held up."""
        if self.stage in (Stage.PAUSED, Stage.OVER):
            return
        due = self._deadline if self._awaited else self._earliest
        if (self._awaited and not timed_out) or self._clock.time() < due:
            self._wake_at(due)
        elif self.stage is Stage.RUNNING:
            self._play_turn()
        else:
            self._start()

    def _start(self) -> None:
        """With those that are ready."""
        self.seats = [seat for seat in self.seats if seat.connected and seat not in self._awaited]
        if len(self.seats) < fewest_tanks(self._setup):
            self.abort()
            return
        self._seat_of = {seat.peer: seat for seat in self.seats}
        participants = [seat.participant for seat in self.seats]
        self._game = Game.of(self._setup, participants, self._seed)
        self._view = ObserverView(self._game, participants)
        for slot, seat in enumerate(self.seats):
            seat.slot = slot
            self._game.set_debugging(slot, seat.participant.id in self._debugged)
        self.stage = Stage.RUNNING
        self._audience.show(self._view.game_started())
        self._play_turn()
        if self.tps == 0:
            self.pause()

    def _play_turn(self) -> None:
        game, seats = self._game, self.seats
        if game.round_over:
            self._start_round()
        else:
            self._pass_on_intents()
        for slot, tick in game.step():
            seats[slot].tell(tick)
            seats[slot].owes_answer = seats[slot].connected
        watched_live = self.tps != UNLIMITED_TPS or self.stage is Stage.PAUSED
        self._audience.show_tick(self._view.tick, game.eventful, urgent=watched_live)
        if game.round_over:
            self._end_round()
        if self.stage is Stage.RUNNING:
            self._await_answers()
            if self.single_stepping:
                self.pause("debug_step")

    def _pass_on_intents(self) -> None:
        for slot in self._game.alive:
            seat = self.seats[slot]
            intent, seat.intent = seat.intent, None
            if intent is None:
                seat.skip(self._game.turn_number)
                continue
            seat.skipped_in_a_row = 0
            self._game.order(slot, intent)
            self._view.dress(slot, intent)
            if intent.std_out or intent.std_err:
                self._view.echo(slot, intent.std_out, intent.std_err)

    def _await_answers(self) -> None:
        timeout_s = self._setup.turn_timeout * MICROSECOND
        if self._game.round_over:
            self._awaited = {seat for seat in self.seats if seat.owes_answer}
            timeout_s = min(timeout_s, max((seat.last_answer_patience_s for seat in self._awaited), default=0.0))
        else:
            patience = max(LATE_IN_A_ROW, GIVEN_UP_AFTER_S / timeout_s)
            alive = map(self.seats.__getitem__, self._game.alive)
            self._awaited = {seat for seat in alive if seat.owes_answer and seat.skipped_in_a_row < patience}
        self._wait(1 / self.tps if self.tps > 0 else 0.0, timeout_s)

    def _start_round(self) -> None:
        self._game.start_round()
        self._view.start_round()
        started = RoundStartedEvent(round_number=self._game.round_number)
        for seat in self.seats:
            if seat.owes_answer:
                seat.last_answer_patience_s = SILENT_BOT_PATIENCE_S
            seat.intent = None
            seat.tell(started)
        self._audience.show(started)

    def _end_round(self) -> None:
        game = self._game
        for seat in self.seats:
            results = game.scoreboard.results_for_bot(seat.slot)
            seat.tell(
                RoundEndedEventForBot(round_number=game.round_number, turn_number=game.turn_number, results=results)
            )
            if game.over:
                seat.tell(GameEndedEventForBot(number_of_rounds=game.round_number, results=results))
        self._audience.show(self._view.round_ended())
        if game.over:
            self._finish(self._view.game_ended())

    def _finish(self, last_word: Wire) -> None:
        self.dismiss()
        self._audience.show(last_word)
