"""The server's side of the protocol: handshakes, who may say what, and the start of games. It does no I/O."""

import logging
import secrets
from dataclasses import dataclass, field
from typing import Any

from ..royale import control
from ..royale.errors import GunrackError
from ..royale.events import Wire
from ..royale.messages import BotHandshake, BotIdentity, BotReady, Features, GameSetup, ServerHandshake
from ..royale.observer import Participant
from ..royale.recorder import Recorder
from .formats import FORMATS
from .inbox import FROM_BOTS, HANDSHAKES, Refusal, SentIntent, read_message
from .peers import Audience, Clock, Peer, Timer, encoded
from .referee import Referee, Seat

log = logging.getLogger(__name__)

PROTOCOL_VERSION = "1.4.0"
"""That of the official server whose rules these are. The official APIs compare it with their own."""
BEHAVIOR_VERSION = 1
"""The official number of these physics and scores. The official Runner can demand it."""
GAME_TYPES = ["classic", *FORMATS, "custom"]
HANDSHAKE_TIMEOUT_S = 30.0


@dataclass(frozen=True)
class ServerSettings:
    seed: int | None = None
    """Of every game. None draws a new one for each."""
    tps: int = control.UNLIMITED_TPS
    bot_secret: str | None = field(default=None, repr=False)
    controller_secret: str | None = field(default=None, repr=False)
    """For observers too."""
    origins: tuple[str, ...] = ()
    """Of the web pages that may join as observers."""


class Lobby:
    """A client that sends anything that it may not is dropped, and nobody else notices more than its leaving."""

    def __init__(self, settings: ServerSettings, clock: Clock) -> None:
        self._settings, self._clock, self._tps = settings, clock, settings.tps
        self._strangers: dict[Peer, tuple[str, Timer]] = {}  # with their session ids
        self._bots: dict[Peer, control.BotInfo] = {}
        self._handshakes: dict[Peer, BotHandshake] = {}
        self._controllers: set[Peer] = set()
        self._audience = Audience()
        self._referee: Referee | None = None
        self._last_setup: GameSetup | None = None

    def connect(self, peer: Peer) -> None:
        session_id = secrets.token_urlsafe(16)
        timer = self._clock.call_at(self._clock.time() + HANDSHAKE_TIMEOUT_S, lambda: self._drop(peer, "no handshake"))
        self._strangers[peer] = session_id, timer
        hello = ServerHandshake(
            session_id=session_id,
            name="gunrack arena",
            version=PROTOCOL_VERSION,
            game_types=GAME_TYPES,
            game_setup=self._last_setup,
            behavior_version=BEHAVIOR_VERSION,
            features=Features(debug_mode=True),
        )
        peer.send(encoded(hello))

    def receive(self, peer: Peer, text: bytes) -> None:
        try:
            if (message := read_message(text)) is not None:
                self._handle(peer, message)
        except Refusal as refusal:
            self._drop(peer, str(refusal))

    def disconnect(self, peer: Peer) -> None:
        """May be called again for the same peer."""
        if stranger := self._strangers.pop(peer, None):
            stranger[1].cancel()
        self._controllers.discard(peer)
        self._audience.remove(peer)
        if self._bots.pop(peer, None):
            del self._handshakes[peer]
            self._audience.show(self._bot_list())
            if self._referee:
                self._referee.leave(peer)

    def record(self, recorder: Recorder | None) -> None:
        """What observers see from now on, without the cost of sending it to one."""
        self._audience.recorder = recorder

    def skipped_turns(self) -> dict[str, int]:
        """In the latest game, by session id. The protocol tells only the bots themselves."""
        seats = self._referee.seats if self._referee else []
        return {seat.participant.session_id: seat.skipped_turns for seat in seats}

    def close(self) -> None:
        if self._referee:
            self._referee.abort()

    def _drop(self, peer: Peer, reason: str) -> None:
        log.warning("dropped the client at %s:%d: %s", peer.host, peer.port, reason)
        peer.refuse(reason)
        self.disconnect(peer)

    def _handle(self, peer: Peer, message: Wire) -> None:
        if peer in self._bots and type(message) in FROM_BOTS:
            if self._referee and isinstance(message, SentIntent):
                self._referee.answer(peer, message)
            elif self._referee and isinstance(message, BotReady):
                self._referee.ready(peer)
        elif peer in self._strangers and isinstance(message, HANDSHAKES):
            self._admit(peer, message)
        elif peer in self._controllers and not isinstance(message, HANDSHAKES + FROM_BOTS):
            self._obey(message)
        else:
            raise Refusal(f"this client may not send {vars(message)['type']} now")

    def _admit(self, peer: Peer, hello: BotHandshake | control.ObserverHandshake | control.ControllerHandshake) -> None:
        session_id, timer = self._strangers[peer]
        secret = self._settings.bot_secret if isinstance(hello, BotHandshake) else self._settings.controller_secret
        if hello.session_id != session_id:
            raise Refusal("Missing session id")
        if secret and not secrets.compare_digest(secret.encode(), (hello.secret or "").encode()):
            raise Refusal("Invalid secret")
        if peer.is_web_page and not isinstance(hello, control.ObserverHandshake):
            raise Refusal("a web page may only be an observer")
        if isinstance(hello, BotHandshake):
            self._handshakes[peer] = hello
            self._bots[peer] = control.BotInfo(
                **_identity(hello), session_id=session_id, host=peer.host, port=peer.port
            )
            self._audience.show(self._bot_list())
        else:
            self._audience.add(peer, every_tick=not getattr(hello, "eventful_ticks_only", False))
            if isinstance(hello, control.ControllerHandshake):
                self._controllers.add(peer)
            peer.send(encoded(self._bot_list()))
        timer.cancel()
        del self._strangers[peer]

    def _bot_list(self) -> control.BotListUpdate:
        return control.BotListUpdate(bots=list(self._bots.values()))

    def _obey(self, order: Wire) -> None:
        if isinstance(order, control.StartGame):
            self._start_game(order)
        elif isinstance(order, control.ChangeTps) and order.tps != self._tps:
            self._tps = order.tps
            self._audience.show(control.TpsChangedEvent(tps=order.tps))
        if (referee := self._referee) is None:
            return
        match order:
            case control.StopGame():
                referee.abort()
            case control.PauseGame():
                referee.pause()
            case control.ResumeGame():
                referee.resume()
            case control.NextTurn():
                referee.next_turn()
            case control.ChangeTps(tps=tps):
                referee.change_tps(tps)
            case control.EnableDebugMode() | control.DisableDebugMode():
                referee.single_stepping = isinstance(order, control.EnableDebugMode)
            case control.BotPolicyUpdate(bot_id=bot_id, debugging_enabled=bool(enabled)):
                referee.set_debugging(bot_id, enabled)

    def _start_game(self, order: control.StartGame) -> None:
        """Bots that have left are passed over. A game under way ends without a word, as on the official server."""
        at_address = {(bot.host, bot.port): peer for peer, bot in self._bots.items()}
        addresses = dict.fromkeys((address.host, address.port) for address in order.bot_addresses)
        peers = [at_address[address] for address in addresses if address in at_address]
        seats = []
        for id_, peer in enumerate(peers, start=1):
            hello = self._handshakes[peer]
            seats.append(Seat(peer, Participant(**_identity(hello), id=id_, session_id=hello.session_id), hello))
        seed = secrets.randbits(32) if self._settings.seed is None else self._settings.seed
        try:
            referee = Referee(seats, order.game_setup, seed, self._audience, self._clock, self._tps)
        except GunrackError as error:
            raise Refusal(f"StartGame: {error}") from None
        if self._referee:
            self._referee.dismiss()
        self._referee, self._last_setup = referee, order.game_setup
        referee.single_stepping = order.debug_mode
        referee.invite()


def _identity(bot: BotIdentity) -> dict[str, Any]:
    return {name: getattr(bot, name) for name in BotIdentity.model_fields}
