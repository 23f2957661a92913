"""A controller: it starts a game on any server, follows it, and records what observers see."""

import asyncio
import collections
import contextlib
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
from ..royale.observer import (
    GameAbortedEvent,
    GameEndedEventForObserver,
    GameStartedEventForObserver,
    RoundEndedEventForObserver,
    TickEventForObserver,
)
from ..royale.recorder import Recorder
from .result import MatchResult, Tally, player_results

RECORDED = (
    GameStartedEventForObserver,
    TickEventForObserver,
    RoundEndedEventForObserver,
    GameEndedEventForObserver,
    GameAbortedEvent,
)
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
    """Which bots disconnected in mid-game. Their tanks played on, repeating their last intents."""


class Controller:
    def __init__(self, socket: ClientConnection, url: str) -> None:
        self._socket, self._url = socket, url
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
        """Results are in the order of `bots`. `on_progress` gets the number of rounds played, 0 first."""
        addresses = [BotAddress(host=bot.host, port=bot.port) for bot in bots]
        await self.send(ChangeTps(tps=tps))
        await self.send(StartGame(game_setup=setup, bot_addresses=addresses))
        try:
            ids = await self._await_start(bots, setup, recorder)
            return await self._follow(dict(zip(ids, bots, strict=True)), recorder, on_progress or (lambda _: None))
        except (asyncio.CancelledError, KeyboardInterrupt):
            await self.send(StopGame())
            raise

    async def _await_start(self, bots: Sequence[BotInfo], setup: GameSetup, recorder: Recorder | None) -> list[int]:
        """Returns the bots' ids."""
        start: Wire | None = None
        try:
            async with asyncio.timeout(setup.ready_timeout / 1e6 + START_PATIENCE_S):
                while not isinstance(start, GameStartedEventForObserver):
                    start = self._read(text := await self._receive())
                    if isinstance(start, GameAbortedEvent):
                        raise GunrackError("the game did not start: a bot left, or was not ready in time")
        except TimeoutError:
            raise GunrackError(f"{self._url}: the server did not start the game; see its log") from None
        ids = {bot.session_id: bot.id for bot in start.participants}
        if missing := [bot.name for bot in bots if bot.session_id not in ids]:
            await self.send(StopGame())
            raise GunrackError(f"{', '.join(missing)} left, or was not ready in time")
        if recorder:
            recorder.write(text)
        return [ids[bot.session_id] for bot in bots]

    async def _follow(
        self, bots: dict[int, BotInfo], recorder: Recorder | None, on_progress: Callable[[int], object]
    ) -> TimedResult:
        tallies = {id_: Tally() for id_ in bots}
        deaths: collections.Counter[int] = collections.Counter()
        last_turns: dict[int, int] = {}
        turns, began = 0, time.perf_counter()
        on_progress(0)
        while True:
            text = await self._receive()
            message = None if _is_uneventful_tick(text) else self._read(text)
            if recorder and (message is None or isinstance(message, RECORDED)):
                recorder.write(text)
            match message:
                case None:
                    turns += 1
                case TickEventForObserver():
                    turns += 1
                    _count(message, tallies, deaths)
                case RoundEndedEventForObserver():
                    on_progress(message.round_number)
                    if recorder:
                        recorder.flush()
                case BotListUpdate():
                    here = {bot.session_id for bot in self.bots}
                    last_turns = {id_: turns for id_, bot in bots.items() if bot.session_id not in here} | last_turns
                case GameAbortedEvent() | GameStartedEventForObserver():
                    raise GunrackError("the game was stopped: by another controller, or because all its bots left")
                case GameEndedEventForObserver():
                    break
        seconds = time.perf_counter() - began
        for id_, tally in tallies.items():
            tally.rounds_survived = message.number_of_rounds - deaths[id_]
        left = [last_turns.get(id_, turns) < turns - LEAVING_SLACK_TURNS for id_ in bots]
        results = {result.id: result for result in message.results if not result.is_team}
        if results.keys() != bots.keys():
            raise GunrackError("the server scored teams, and a battle here is between single bots")
        names = [bot.name for bot in bots.values()]
        players = player_results(names, [results[id_] for id_ in bots], list(tallies.values()))
        return TimedResult(players, message.number_of_rounds, turns, seconds, left)

    async def send(self, message: Wire) -> None:
        with contextlib.suppress(ConnectionClosed):  # the next read says why
            await self._socket.send(message.to_json())

    async def _receive(self) -> str:
        try:
            return await self._socket.recv(decode=True)
        except ConnectionClosed as closed:
            reason = closed.rcvd and closed.rcvd.reason
            raise GunrackError(f"{self._url}: the server closed the connection ({reason or 'no reason'})") from None

    def _read(self, text: str) -> Wire:
        try:
            message = _TO_CONTROLLER.validate_json(text)
        except ValidationError:
            raise GunrackError(f"{self._url}: cannot read the server's message {text[:80]}") from None
        if isinstance(message, BotListUpdate):
            self.bots = message.bots
        return message


@contextlib.asynccontextmanager
async def controlling(
    url: str, secret: str | None = None, patience_s: float = CONNECT_TIMEOUT_S
) -> AsyncIterator[Controller]:
    """A controller that the server has admitted, and that knows which bots are there."""
    async with greeted(url, patience_s) as (socket, hello):
        controller = Controller(socket, url)
        await controller.send(
            ControllerHandshake(session_id=hello.session_id, name="gunrack", version="1", secret=secret)
        )
        try:
            await asyncio.wait_for(controller.next_bot_list(), patience_s)
        except TimeoutError:
            raise GunrackError(f"{url}: the server did not answer the controller's handshake") from None
        yield controller


def _is_uneventful_tick(text: str) -> bool:
    """Most are, and need not be parsed. Inside a JSON string these quotes would be escaped, so no name can fool it."""
    return '"type":"TickEventForObserver"' in text and not _COUNTED.search(text)


def _count(tick: TickEventForObserver, tallies: dict[int, Tally], deaths: collections.Counter[int]) -> None:
    for event in tick.events:
        if isinstance(event, BulletFiredEvent):
            tallies[event.bullet.owner_id].shots += 1
        elif isinstance(event, BulletHitBotEvent):
            tallies[event.bullet.owner_id].hits += 1
            tallies[event.victim_id].hits_taken += 1
        elif isinstance(event, BotDeathEvent):
            deaths[event.victim_id] += 1
