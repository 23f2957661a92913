"""A bot's side of the protocol after the handshake, with no network in it: texts in, texts out."""

import gc
import logging
import math
from collections import deque
from collections.abc import Callable
from pathlib import Path

from pydantic import ValidationError

from ..royale.events import Wire
from ..royale.messages import (
    TO_BOT,
    BotIntent,
    BotReady,
    GameEndedEventForBot,
    GameStartedEventForBot,
    RoundEndedEventForBot,
    SkippedTurnEvent,
    TickEventForBot,
)
from ..royale.plausible import is_playable
from ..royale.player import Player
from .live_game import LiveGame
from .report import GameReport

log = logging.getLogger(__name__)


class Session:
    """`receive` each text. While the `inbox` has any, call `think`, receive what came meanwhile, and send `reply`."""

    def __init__(
        self,
        player: Player,
        seed: int = 0,
        record_dir: Path | None = None,
        on_game: Callable[[GameReport], None] | None = None,
    ) -> None:
        self.inbox: deque[tuple[Wire, str]] = deque()
        self.game: LiveGame | None = None
        self.reports: list[GameReport] = []
        self.messages_since_skip = math.inf
        self._new_game = lambda start: LiveGame(player, start, seed, record_dir)
        self._on_game = on_game
        self._waiting_turns = 0
        """Ticks and game starts in the inbox: any of them makes an older tick's intent useless."""
        self._thought: tuple[TickEventForBot, str, BotIntent] | None = None
        self._owes_ready = False
        self._warned: set[str] = set()

    def receive(self, text: str) -> None:
        try:
            message = TO_BOT.validate_json(text)
        except ValidationError:
            self._warn("a malformed message", text)
            return
        self._waiting_turns += isinstance(message, TickEventForBot | GameStartedEventForBot)
        self.inbox.append((message, text))

    def think(self) -> None:
        """Take the oldest message of the inbox."""
        message, text = self.inbox.popleft()
        self._waiting_turns -= isinstance(message, TickEventForBot | GameStartedEventForBot)
        self.messages_since_skip = 0 if isinstance(message, SkippedTurnEvent) else self.messages_since_skip + 1
        if isinstance(message, GameStartedEventForBot):
            self._start_game(message, text)
        elif self.game is None:
            return
        elif isinstance(message, TickEventForBot):
            if self.game.could_bring(message):
                self._thought = message, text, self.game.think(message)
            else:
                self._warn("a tick that breaks the game's rules", text)
        elif isinstance(message, SkippedTurnEvent | RoundEndedEventForBot | GameEndedEventForBot):
            self.game.note(message, text)
            if isinstance(message, GameEndedEventForBot):
                self.end_game()

    def reply(self) -> str | None:
        """What to send for the last `think`. Call `record` once it is on its way."""
        if self._owes_ready:
            self._owes_ready = False
            return BotReady().to_json()
        if self._thought is None or self.game is None or self._waiting_turns:
            return None
        tick, _, intent = self._thought
        return self.game.painted(tick, intent).to_json()

    def record(self, sent: bool) -> None:
        if self._thought and self.game:
            _, text, intent = self._thought
            self.game.record(text, intent, sent)
        self._thought = None

    def end_game(self) -> None:
        """May wait a moment for the disk."""
        game, self.game = self.game, None
        if game:
            self.reports.append(game.close())
            if self._on_game:
                self._on_game(self.reports[-1])

    def _start_game(self, start: GameStartedEventForBot, text: str) -> None:
        self.end_game()
        if not is_playable(start.game_setup):
            self._warn("a game whose arena or gun cooling rate is out of range", text)
            return
        self.game, self._owes_ready = self._new_game(start), True
        gc.collect()  # the last game's racks, now rather than in some turn of this one

    def _warn(self, kind: str, text: str) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            log.warning("ignoring %s, and any more like it: %.200s", kind, text)
