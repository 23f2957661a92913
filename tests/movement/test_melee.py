from duels import champion

from gunrack.arena.match import play_match
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING


def test_the_champion_outlives_four_simple_bots_far_more_often_than_one_time_in_five():
    others = [SPARRING[name](1) for name in ("linear", "circler", "wall-hugger", "oscillator")]
    result = play_match([champion(), *others], GameSetup(number_of_rounds=12), 1)
    assert result.players[0].rounds_survived >= 7
