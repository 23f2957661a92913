import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.bot.power_model import DUEL, best_shot, chance_width, note_turn, solve

DISTANCE = 500.0


def shot(our_rate, their_rate, their_power, ours=100.0, theirs=100.0, share=0.7, luck=1.0):
    """The rates are those of bullets of power 2. An enemy of power 0 holds its fire."""
    duels, blind = np.zeros(1, DUEL), chance_width(2.0, DISTANCE)
    duels[["our_skill", "their_skill", "distance", "share"]] = our_rate / blind, their_rate / blind, DISTANCE, share
    duels[["cooling_rate", "patience", "survivor_points"]] = 0.1, 450, 60
    for turn in range(1400):
        note_turn(duels, ours, theirs, their_power * (turn % 14 == 0))
    solve(duels, ours + theirs)
    return best_shot(duels, ours, theirs, DISTANCE, luck)


def power(*arguments, **more):
    return shot(*arguments, **more)[0]


def test_a_target_that_is_easy_to_hit_gets_heavy_bullets():
    assert power(0.6, 0.06, 2.0) >= 2


def test_when_shots_cost_more_than_they_win_the_lightest_are_fired():
    # At 6% a bullet of power p costs p and moves the lead in energy by 0.06 * 7p.
    assert power(0.06, 0.06, 0.15, share=0.5) <= 0.1


def test_a_lead_in_energy_is_spent_on_damage():
    assert power(0.08, 0.05, 0.15, ours=90.0, theirs=20.0) > power(0.08, 0.05, 0.15, ours=50.0, theirs=50.0)


def test_a_likelier_shot_than_usual_is_a_heavier_one():
    assert power(0.08, 0.08, 0.15, luck=2.5) > 1 > power(0.08, 0.08, 0.15)


def test_against_an_enemy_that_holds_its_fire_a_small_lead_is_kept():
    assert power(0.07, 0.07, 0.0, ours=23.0, theirs=20.0, share=0.5) <= 0.1


@pytest.mark.parametrize("ours", [6.0, 10.0])
def test_against_an_enemy_that_holds_its_fire_a_deficit_is_gambled_on(ours):
    """The server's drain would win it the round, and only a heavy bullet's hit makes up 5 energy."""
    assert power(0.07, 0.07, 0.0, ours=ours, theirs=ours + 5, share=0.5) > 0.9


def test_a_hit_is_worth_less_to_us_the_larger_our_share():
    low, high = (shot(0.1, 0.04, 2.0, ours=90.0, theirs=30.0, share=share)[1] for share in (0.6, 0.9))
    assert high < low


def test_the_bot_never_disables_itself_by_firing():
    lowest = 100
    players = [champion("movement.kind=orbit", "firepower.kind=fixed", *CHEAP_GUN), Turret("circler", power=0)]
    for game, tick in turns_of(players, max_inactivity_turns=10**6):
        if tick.turn_number == 1:
            game.tanks["energy"][:] = 0.7, 10**6
        game.tanks["energy"][0] = min(game.tanks["energy"][0], tick.bot_state.energy, lowest)
        lowest = min(lowest, tick.bot_state.energy)
        if tick.turn_number == 400:
            break
    assert 0 < lowest < 0.2
