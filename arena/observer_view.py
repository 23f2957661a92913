"""A game as its observers see it."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from ..royale.messages import BotIntent
from ..royale.observer import (
    BotStateWithId,
    GameEndedEventForObserver,
    GameStartedEventForObserver,
    Participant,
    ResultsForObserver,
    RoundEndedEventForObserver,
    TickEventForObserver,
)
from .game import Game
from .trusted import maker

LOOKS = (*(name for name in BotStateWithId.model_fields if name.endswith("_color")), "debug_graphics")
CONSOLE = ("std_out", "std_err")

_looks = attrgetter(*LOOKS)
_tick, _bot_state = maker(TickEventForObserver), maker(BotStateWithId)


class ObserverView:
    """Builds the observer's messages of `game`, whose slots `participants` fill."""

    def __init__(self, game: Game, participants: Sequence[Participant]) -> None:
        self.game, self.participants = game, list(participants)
        self.start_round()

    def start_round(self) -> None:
        self._printed: dict[int, dict[str, str | None]] = {}
        self._labels: list[dict[str, Any]] = [
            {"id": bot.id, "session_id": bot.session_id, "name": bot.name, "version": bot.version}
            | dict.fromkeys((*LOOKS, *CONSOLE))
            for bot in self.participants
        ]

    def dress(self, slot: int, intent: BotIntent) -> None:
        """A colour or a drawing lasts until the round ends or an intent replaces it; a blank one removes it."""
        for name, look in zip(LOOKS, _looks(intent), strict=True):
            if look is not None:
                self._labels[slot][name] = look.strip() or None

    def echo(self, slot: int, std_out: str | None, std_err: str | None) -> None:
        """What a bot printed goes out with the next tick only."""
        self._printed[slot] = dict(zip(CONSOLE, (std_out, std_err), strict=True))

    def game_started(self) -> GameStartedEventForObserver:
        return GameStartedEventForObserver(game_setup=self.game.setup, participants=self.participants)

    def tick(self) -> TickEventForObserver:
        game = self.game
        bot_states = []
        for slot, bot_state in game.states.items():
            values = vars(bot_state) | self._labels[slot]
            if not bot_state.is_debugging_enabled:
                values["debug_graphics"] = None
            if slot in self._printed:
                values |= self._printed.pop(slot)
            bot_states.append(_bot_state(values))
        return _tick(
            {
                "type": "TickEventForObserver",
                "round_number": game.round_number,
                "turn_number": game.turn_number,
                "bot_states": bot_states,
                "bullet_states": game.bullets,
                "events": game.events,
            }
        )

    def round_ended(self) -> RoundEndedEventForObserver:
        game = self.game
        return RoundEndedEventForObserver(
            round_number=game.round_number, turn_number=game.turn_number, results=self._results()
        )

    def game_ended(self) -> GameEndedEventForObserver:
        return GameEndedEventForObserver(number_of_rounds=self.game.round_number, results=self._results())

    def _results(self) -> list[ResultsForObserver]:
        results = []
        for slots, scores in zip(self.game.entrants, self.game.scoreboard.results(), strict=True):
            bot = self.participants[slots[0]]
            label: dict[str, Any] = {"id": bot.id, "name": bot.name, "version": bot.version}
            if bot.team_id is not None:
                name, version = bot.team_name or bot.name, bot.team_version or bot.version
                label = {"id": bot.team_id, "name": name, "version": version, "is_team": True}
            results.append(ResultsForObserver(**vars(scores), **label))
        return sorted(results, key=attrgetter("rank", "id"))
