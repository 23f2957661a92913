"""A controller: it starts a game on any server, follows it, and records what observers see."""

import asyncio
import contextlib
import json
import re
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from ..royale.connection import CONNECT_TIMEOUT_S, greeted
from ..royale.control import BotAddress, BotInfo, BotListUpdate, ChangeTps, ControllerHandshake, StartGame, StopGame
from ..royale.errors import GunrackError
from ..royale.events import BotDeathEvent, BulletFiredEvent, BulletHitBotEvent, Wire, any_of
from ..royale.messages import GameSetup
from ..royale.names import distinct_names
from ..royale.observer import (
    RECORDED,
    GameAbortedEvent,
    GameEndedEventForObserver,
    GameStartedEventForObserver,
    Participant,
    RoundEndedEventForObserver,
    TickEventForObserver,
)
from ..royale.recorder import Recorder
from .result import MatchResult, PlayerResult, Tally, count_hit, count_survivors, player_results
from .teams import entrant_slots

_TO_CONTROLLER: TypeAdapter[Wire] = TypeAdapter(any_of([*RECORDED, BotListUpdate]))
_COUNTED = re.compile("BulletFiredEvent|BulletHitBotEvent|BotDeathEvent")
LEAVING_SLACK_TURNS = 2
"""A bot that leaves as the game ends may be seen to go before the last ticks: the official server sends in parallel."""
START_PATIENCE_S = 10.0
"""Beyond the ready timeout. The official server gives no answer at all to a game that it refuses."""


@dataclass(frozen=True)
class TimedResult(MatchResult):
    seconds: float
    """From the first turn to the last, by the wall clock."""
    left: list[bool]
    """Which entrants had a bot disconnect in mid-game. Its tank played on, repeating its last intent."""


class Controller:
    def __init__(self, socket: ClientConnection, url: str) -> None:
        self._socket, self.url = socket, url
        self.server_port: int = socket.remote_address[1]
        self.bots: list[BotInfo] = []

    async def next_bot_list(self) -> list[BotInfo]:
        """May be cancelled."""
        while not isinstance(self._read(await self._receive()), BotListUpdate):
            pass
        return self.bots

    async def play(
        self,
        bots: Sequence[BotInfo],
        setup: GameSetup,
        tps: int,
        recorder: Recorder | None = None,
        on_progress: Callable[[int], object] | None = None,
    ) -> TimedResult:
        """Results are by entrant, in the order of `bots`. `on_progress` gets the number of rounds played, 0 first."""
        on_progress = on_progress or (lambda _: None)
        on_progress(0)  # now: whatever it has to set up must not run on a turn's clock
        addresses = [BotAddress(host=bot.host, port=bot.port) for bot in bots]
        # A server says who was not ready only by starting without them.
        setup = setup.model_copy(update={"min_number_of_participants": 1})
        await self.send(ChangeTps(tps=tps))
        await self.send(StartGame(game_setup=setup, bot_addresses=addresses))
        try:
            playing = await self._await_start(bots, setup, recorder)
            return await self._follow(playing, setup.number_of_rounds, recorder, on_progress)
        except (asyncio.CancelledError, KeyboardInterrupt):
            await self.send(StopGame())
            raise

    async def _await_start(
        self, bots: Sequence[BotInfo], setup: GameSetup, recorder: Recorder | None
    ) -> list[Participant]:
        """Returns the participants, in the order of `bots`."""
        start: Wire | None = None
        try:
            async with asyncio.timeout(setup.ready_timeout / 1e6 + START_PATIENCE_S):
                while not isinstance(start, GameStartedEventForObserver | GameAbortedEvent):
                    start = self._read(text := await self._receive())
        except TimeoutError:
            raise GunrackError(f"{self.url}: the server did not start the game; see its log") from None
        playing = {bot.session_id: bot for bot in getattr(start, "participants", ())}
        here, names = {bot.session_id for bot in self.bots}, distinct_names([bot.name for bot in bots])
        late = f"was not ready within {setup.ready_timeout / 1e6:g} s"
        if missing := [
            f"{name} {late if bot.session_id in here else 'left'}"
            for bot, name in zip(bots, names, strict=True)
            if bot.session_id not in playing
        ]:
            await self.send(StopGame())
            raise GunrackError(f"the game did not start: {', '.join(missing)}")
        if recorder:  # with the bots in the order given, by which a reader numbers namesakes
            fields, order = json.loads(text), [bot.session_id for bot in bots]
            fields["participants"].sort(key=lambda bot: order.index(bot["sessionId"]))
            recorder.write(json.dumps(fields, separators=(",", ":")))
        return [playing[bot.session_id] for bot in bots]

    async def _follow(
        self, bots: Sequence[Participant], rounds: int, recorder: Recorder | None, on_progress: Callable[[int], object]
    ) -> TimedResult:
        tallies = _Tallies(bots)
        last_turns: dict[int, int] = {}
        turns = earlier_turns = 0
        ending: GameEndedEventForObserver | None = None
        began = time.perf_counter()
        while True:
            text = await self._receive()
            message = None if _is_uneventful_tick(text) else self._read(text)
            # The official server tells the bots of the end first. If they all leave at once, it tells us of an abort.
            if ending and isinstance(message, GameAbortedEvent):
                message, text = ending, ending.to_json()
            if recorder and (message is None or isinstance(message, RECORDED)):
                recorder.write(text)
            match message:
                case None:
                    turns += 1
                case TickEventForObserver():
                    turns = earlier_turns + message.turn_number
                    tallies.count(message)
                case RoundEndedEventForObserver():
                    turns = earlier_turns = earlier_turns + message.turn_number
                    tallies.end_round()
                    if message.round_number == rounds:
                        ending = GameEndedEventForObserver(number_of_rounds=rounds, results=message.results)
                    on_progress(message.round_number)
                    if recorder:
                        recorder.flush()
                case BotListUpdate():
                    here = {bot.session_id for bot in self.bots}
                    last_turns = {bot.id: turns for bot in bots if bot.session_id not in here} | last_turns
                case GameAbortedEvent() | GameStartedEventForObserver():
                    raise GunrackError("the game was stopped: by another controller, or because all its bots left")
                case GameEndedEventForObserver():
                    break
        seconds = time.perf_counter() - began
        gone = {id_ for id_, turn in last_turns.items() if turn < turns - LEAVING_SLACK_TURNS}
        left = [any(bot.id in gone for bot in members) for members in tallies.entrants]
        return TimedResult(tallies.results(message), message.number_of_rounds, turns, seconds, left)

    async def send(self, message: Wire) -> None:
        with contextlib.suppress(ConnectionClosed):  # the next read says why
            await self._socket.send(message.to_json())

    async def _receive(self) -> str:
        try:
            return await self._socket.recv(decode=True)
        except ConnectionClosed as closed:
            reason = closed.rcvd and closed.rcvd.reason
            raise GunrackError(f"{self.url}: the server closed the connection ({reason or 'no reason'})") from None

    def _read(self, text: str) -> Wire:
        try:
            message = _TO_CONTROLLER.validate_json(text)
        except ValidationError:
            raise GunrackError(f"{self.url}: cannot read the server's message {text[:80]}") from None
        if isinstance(message, BotListUpdate):
            self.bots = message.bots
        return message


@contextlib.asynccontextmanager
async def controlling(
    url: str, secret: str | None = None, patience_s: float = CONNECT_TIMEOUT_S, eventful_ticks_only: bool = False
) -> AsyncIterator[Controller]:
    """A controller that the server has admitted, and that knows which bots are there.

    With `eventful_ticks_only` it costs our server less, but cannot record.
    """
    async with greeted(url, patience_s) as (socket, hello):
        controller = Controller(socket, url)
        await controller.send(
            ControllerHandshake(
                session_id=hello.session_id,
                name="gunrack",
                version="1",
                secret=secret,
                eventful_ticks_only=eventful_ticks_only,
            )
        )
        try:
            await asyncio.wait_for(controller.next_bot_list(), patience_s)
        except TimeoutError:
            raise GunrackError(f"{url}: the server did not answer the controller's handshake") from None
        yield controller


def _is_uneventful_tick(text: str) -> bool:
    """Most are, and need not be parsed. Inside a JSON string these quotes would be escaped, so no name can fool it."""
    return '"type":"TickEventForObserver"' in text and not _COUNTED.search(text)


class _Tallies:
    """What each entrant did, as an observer sees it."""

    def __init__(self, bots: Sequence[Participant]) -> None:
        self.entrants = [[bots[slot] for slot in slots] for slots in entrant_slots([bot.team_id for bot in bots])]
        self._tallies = [Tally() for _ in self.entrants]
        self._entrant_of = {bot.id: entrant for entrant, members in enumerate(self.entrants) for bot in members}
        self._alive = set(self._entrant_of)

    def count(self, tick: TickEventForObserver) -> None:
        for event in tick.events:
            if isinstance(event, BulletFiredEvent):
                self._tallies[self._entrant_of[event.bullet.owner_id]].shots += 1
            elif isinstance(event, BulletHitBotEvent):
                count_hit(*(self._tallies[self._entrant_of[id_]] for id_ in (event.bullet.owner_id, event.victim_id)))
            elif isinstance(event, BotDeathEvent):
                self._alive.discard(event.victim_id)

    def end_round(self) -> None:
        count_survivors([self._tallies[entrant] for entrant in {self._entrant_of[id_] for id_ in self._alive}])
        self._alive = set(self._entrant_of)

    def results(self, end: GameEndedEventForObserver) -> list[PlayerResult]:
        """A team's id can equal a lone bot's."""
        by_id, results = {(result.is_team, result.id): result for result in end.results}, []
        for bot, *_ in self.entrants:
            if (result := by_id.get((False, bot.id) if bot.team_id is None else (True, bot.team_id))) is None:
                raise GunrackError(f"the server sent no result for {bot.team_name or bot.name}")
            results.append(result)
        return player_results([result.name for result in results], results, self._tallies)
