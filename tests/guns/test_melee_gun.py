import pytest
from duels import champion

from gunrack.arena.match import play_match
from gunrack.guns.melee.gun import MeleeGun, MeleeGunSettings
from gunrack.royale.events import ScannedBotEvent
from gunrack.royale.messages import BotState, GameSetup, GameStartedEventForBot, TickEventForBot
from gunrack.sparring.catalog import SPARRING
from gunrack.world.world import World


def gun_that_saw(places, turns=200):
    """Tanks that stand still, seen from (500, 500) by a gun that points east."""
    world = World(GameStartedEventForBot(my_id=1, game_setup=GameSetup(arena_width=1000, arena_height=1000)))
    gun = MeleeGun(MeleeGunSettings(), world)
    me = BotState(**dict.fromkeys(BotState.model_fields, 0) | {"x": 500, "y": 500, "enemy_count": len(places)})
    for turn in range(1, turns):
        seen = {"turn_number": turn, "scanned_by_bot_id": 1, "energy": 100, "direction": 90, "speed": 0}
        scans = [ScannedBotEvent(scanned_bot_id=id_, x=x, y=y, **seen) for id_, (x, y) in enumerate(places, 2)]
        world.observe(TickEventForBot(round_number=1, turn_number=turn, bot_state=me, bullet_states=[], events=scans))
        gun.observe()
    return gun


def test_two_tanks_in_line_outweigh_one_that_is_nearer():
    (choice,) = gun_that_saw([(600, 500), (500, 800), (500, 900)]).aim((500.0, 500.0), 9, [2.0])
    assert choice.angle == pytest.approx(90, abs=0.3)


def test_it_aims_for_any_number_of_powers():
    gun, powers = gun_that_saw([(600, 500), (500, 800)]), [tenths / 10 for tenths in range(1, 21)]
    assert gun.aim((500.0, 500.0), 9, powers) == [gun.aim((500.0, 500.0), 9, [power])[0] for power in powers]


def test_of_two_equal_marks_it_takes_the_one_that_it_can_turn_to_in_time():
    (choice,) = gun_that_saw([(200, 500), (800, 500)]).aim((500.0, 500.0), 0, [2.0])
    assert (choice.angle, choice.target) == (pytest.approx(0, abs=0.3), 3)


@pytest.mark.parametrize(("overrides", "gun"), [([], "melee"), (["policy.own_aim=true"], "ace")])
def test_it_fires_in_the_place_of_ace_and_hits_tanks_that_circle(overrides, gun):
    brain, guns = champion(*overrides), set()
    answer = brain.answer

    def watched(tick):
        intent = answer(tick)
        if brain.gunner.fired and tick.bot_state.enemy_count > 1:
            guns.add(brain.gunner.fired.gun)
        return intent

    brain.answer = watched
    result = play_match([brain, *(SPARRING["circler"](seed) for seed in range(3))], GameSetup(number_of_rounds=3), 1)
    assert guns == {gun}
    assert result.players[0].hit_rate > 50
