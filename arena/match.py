"""A game in this process, with no sockets and no JSON."""

from collections.abc import Callable, Sequence

from ..royale.events import Wire
from ..royale.messages import GameSetup, RoundStartedEvent
from ..royale.observer import Participant
from ..royale.player import Player
from .game import Game
from .result import MatchResult, PlayerResult, player_results
from .spectacle import Spectacle

__all__ = ["MatchResult", "PlayerResult", "play_match"]


def play_match(
    players: Sequence[Player], setup: GameSetup, seed: int, on_observer_message: Callable[[Wire], object] | None = None
) -> MatchResult:
    """Play a whole game. The players get the ids 1, 2... and never skip a turn; they must not change their ticks.

    The embedded server plays the same game from the same seed, turn for turn.
    """
    game = Game(setup, len(players), seed)
    for slot, player in enumerate(players):
        player.start_game(game.start_for(slot))
    if on_observer_message is None:
        _play(game, players)
    else:
        _play_watched(game, players, on_observer_message)
    names = [player.name for player in players]
    results = player_results(names, game.scoreboard.results(), game.scoreboard.tallies)
    return MatchResult(results, game.round_number, game.turns)


def _play(game: Game, players: Sequence[Player]) -> None:
    answers = [player.answer for player in players]
    while not game.over:
        game.start_round()
        while not game.round_over:
            for slot, tick in game.step():
                game.order(slot, answers[slot](tick))


def _play_watched(game: Game, players: Sequence[Player], show: Callable[[Wire], object]) -> None:
    participants = [
        Participant(id=id_, session_id=str(id_), name=player.name, version="1", authors=["gunrack"])
        for id_, player in zip(game.ids, players, strict=True)
    ]
    spectacle = Spectacle(game, participants)
    show(spectacle.game_started())
    while not game.over:
        game.start_round()
        spectacle.start_round()
        show(RoundStartedEvent(round_number=game.round_number))
        while not game.round_over:
            ticks = game.step()
            show(spectacle.tick())
            for slot, tick in ticks:
                intent = players[slot].answer(tick)
                game.order(slot, intent)
                spectacle.dress(slot, intent)
        show(spectacle.round_ended())
    show(spectacle.game_ended())
