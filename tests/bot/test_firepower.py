from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.bot.power_model import Duel, Side, best_shot


def power(our_skill, their_skill, their_power, ours=100.0, theirs=100.0, distance=500.0):
    duel = Duel(their_power, distance, 0.1, 0.7)
    return best_shot(Side(ours, our_skill, 0.0), Side(theirs, their_skill, 0.0), duel)[0]


def test_a_target_that_is_easy_to_hit_gets_heavy_bullets():
    assert power(10.0, 1.0, 2.0) >= 2


def test_when_shots_cost_more_than_they_win_the_lightest_are_fired():
    # At 8% a bullet of power p costs p and moves the lead in energy by 0.08 * 7p.
    assert power(1.0, 1.0, 0.15) <= 0.15


def test_a_lead_in_energy_is_spent_on_damage():
    assert power(1.2, 0.8, 0.15, ours=90.0, theirs=20.0) > power(1.2, 0.8, 0.15, ours=50.0, theirs=50.0)


def test_a_hit_is_worth_less_to_us_the_larger_our_share():
    worth = [
        best_shot(Side(90.0, 1.5, 0.0), Side(30.0, 0.6, 0.0), Duel(2.0, 500.0, 0.1, share)) for share in (0.6, 0.9)
    ]
    assert worth[1][1] < worth[0][1]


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
