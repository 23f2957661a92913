"""A game in this process, with no sockets and no JSON."""

from collections.abc import Callable, Sequence

from ..royale.errors import GunrackError
from ..royale.events import Wire
from ..royale.messages import BotIntent, GameSetup, RoundStartedEvent, TickEventForBot
from ..royale.observer import Participant
from ..royale.player import Player
from .game import Game
from .observer_view import ObserverView
from .result import MatchResult, PlayerResult, player_results
from .teams import Team, members_of, message_fault
from .trusted import PLAIN, WIRE

__all__ = ["MatchResult", "PlayerResult", "Team", "play_match"]

Answer = Callable[[TickEventForBot], BotIntent]


def play_match(
    players: Sequence[Player | Team[Player]],
    setup: GameSetup,
    seed: int,
    on_observer_message: Callable[[Wire], object] | None = None,
) -> MatchResult:
    """Play a whole game. The tanks get the ids 1, 2... and never skip a turn; they must not change their ticks.

    The embedded server plays the same game from the same seed. A player whose `is_droid` is true has no radar.
    If every player's `reads_bullet_states` is false, the game is quicker and those lists stay empty.
    """
    tanks = [player for entrant in players for player in members_of(entrant)]
    participants = _participants(players)
    game = Game.of(setup, participants, seed)
    told = setup.model_copy(update={"max_number_of_participants": len(tanks)})  # so that none prepares for more
    for slot, player in enumerate(tanks):
        player.start_game(game.start_for(slot).model_copy(update={"game_setup": told}))
    answers = [
        _within_message_rules(player, mates) if mates else player.answer
        for player, mates in zip(tanks, game.teammate_ids, strict=True)
    ]
    if on_observer_message is None:
        game.lists_bullets = any(getattr(player, "reads_bullet_states", True) for player in tanks)
        game.makers = [PLAIN if getattr(player, "takes_plain_ticks", False) else WIRE for player in tanks]
        _play(game, answers)
    else:
        _play_watched(game, answers, ObserverView(game, participants), on_observer_message)
    names = [entrant.name for entrant in players]
    results = player_results(names, game.scoreboard.results(), game.scoreboard.tallies)
    results = [result.shield_apart(members_of(entrant)) for result, entrant in zip(results, players, strict=True)]
    return MatchResult(results, game.round_number, game.turns)


def _participants(entrants: Sequence[Player | Team[Player]]) -> list[Participant]:
    participants: list[Participant] = []
    for number, entrant in enumerate(entrants, start=1):
        for player in members_of(entrant):
            id_ = len(participants) + 1
            bot = Participant(id=id_, session_id=str(id_), name=player.name, version="1", authors=["gunrack"])
            bot.is_droid = getattr(player, "is_droid", False)
            if isinstance(entrant, Team):
                bot.team_id, bot.team_name, bot.team_version = number, entrant.name, entrant.version
            participants.append(bot)
    return participants


def _within_message_rules(player: Player, teammates: Sequence[int]) -> Answer:
    def answer(tick: TickEventForBot) -> BotIntent:
        intent = player.answer(tick)
        if intent.team_messages and (fault := message_fault(intent.team_messages, teammates)):
            raise GunrackError(f"{player.name} sent {fault}; a server would drop it")
        return intent

    return answer


def _play(game: Game, answers: Sequence[Answer]) -> None:
    while not game.over:
        game.start_round()
        while not game.round_over:
            for slot, tick in game.step():
                game.order(slot, answers[slot](tick))


def _play_watched(game: Game, answers: Sequence[Answer], view: ObserverView, show: Callable[[Wire], object]) -> None:
    show(view.game_started())
    while not game.over:
        game.start_round()
        view.start_round()
        show(RoundStartedEvent(round_number=game.round_number))
        while not game.round_over:
            ticks = game.step()
            show(view.tick())
            for slot, tick in ticks:
                intent = answers[slot](tick)
                game.order(slot, intent)
                view.dress(slot, intent)
        show(view.round_ended())
    show(view.game_ended())
