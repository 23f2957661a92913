import itertools
import math

import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.movement.shield.parry import SIDESTEPS, sidestep_speeds
from gunrack.royale.events import BulletHitBulletEvent
from gunrack.royale.rules import next_speed

APART = [(200, 300, 0), (600, 250, 90)]


def fight(enemy, rounds, poses=APART, turns=None):
    brain, met, shielding = champion(*CHEAP_GUN), 0, []
    for game, tick in itertools.islice(turns_of([brain, enemy], rounds, poses=poses), turns):
        met += brain.plan.shielding * sum(isinstance(event, BulletHitBulletEvent) for event in tick.events)
        shielding.append(brain.plan.hold == "shielding")
        tallies = game.scoreboard.tallies
    return tallies[1], met, shielding


def test_every_bullet_of_a_gun_that_aims_straight_at_us_is_shot_down():
    enemy, met, _ = fight(Turret("oscillator"), rounds=2)
    assert enemy.hits == 0
    assert met >= 0.95 * enemy.shots > 50


@pytest.mark.parametrize("legs", ["circler", "wall-hugger"])
def test_a_tank_that_is_easy_to_hit_is_shot_instead(legs):
    enemy, _, shielding = fight(Turret(legs), rounds=2)
    assert not any(shielding[150:])
    assert enemy.hits == 0
    assert enemy.rounds_survived == 0


def test_a_tank_that_stands_and_fires_is_shielded_against_with_steps_too_small_to_see():
    brain, places = champion(*CHEAP_GUN), []
    for game, tick in turns_of([brain, Turret()], poses=APART):
        places += [(tick.bot_state.x, tick.bot_state.y)] * (brain.plan.hold == "shielding")
        enemy = game.scoreboard.tallies[1]
    assert enemy.hits == 0 and enemy.shots > 40
    assert 0 < np.ptp(places, axis=0).max() < 1e-4


def test_a_gun_that_starts_adding_a_hair_to_every_aim_is_still_shielded_against():
    errors = (0.08 * (turn > 200) for turn in itertools.count())
    enemy, met, shielding = fight(Turret("oscillator", errors=errors), rounds=2)
    assert enemy.hits <= 2  # the second is on its way when the first shows
    assert met > 0.9 * enemy.shots
    assert np.mean(shielding) > 0.7


def test_a_gun_that_strays_by_the_same_angle_again_gets_a_second_parry():
    errors = (1.5 * (turn % 97 < 15) * (turn > 300) for turn in itertools.count())
    enemy, met, _ = fight(Turret("oscillator", errors=errors), rounds=3, poses=[(100, 300, 0), (700, 250, 90)])
    assert enemy.hits <= 2
    assert met > 0.8 * enemy.shots


@pytest.mark.parametrize("degrees", [-0.8, 0.3])
def test_a_gun_that_always_aims_a_little_aside_costs_at_most_two_hits(degrees):
    enemy, met, _ = fight(Turret("oscillator", errors=itertools.repeat(degrees)), rounds=2)
    assert enemy.hits <= 2
    assert met > 0.9 * enemy.shots > 50


@pytest.mark.parametrize("pixels", SIDESTEPS)
def test_a_sidestep_goes_out_so_far_and_ends_at_rest_where_it_began(pixels):
    speeds = list(itertools.accumulate(sidestep_speeds(-pixels), next_speed, initial=0.0))
    assert (np.cumsum(speeds).min(), sum(speeds), speeds[-1]) == (-pixels, 0, 0)


def test_a_cramped_start_is_left_before_shielding():
    brain = champion(*CHEAP_GUN)
    turns = turns_of([brain, Turret("oscillator")], poses=[(400, 300, 90), (480, 300, 90)])
    game, tick = next((game, tick) for game, tick in turns if tick.turn_number == 60)
    assert brain.plan.hold == "shielding"
    assert math.dist((tick.bot_state.x, tick.bot_state.y), (400, 300)) > 50
    assert game.scoreboard.tallies[1].hits == 0


def test_a_gun_that_scatters_its_aim_ends_the_shielding_within_two_hits():
    enemy, _, shielding = fight(Turret("oscillator", scatter=1.5), rounds=1, turns=150)
    assert any(shielding[:60])
    assert not any(shielding[80:])
    assert enemy.hits <= 2


def test_bullets_as_cheap_as_ours_are_not_shielded_against():
    _, _, shielding = fight(Turret("oscillator", power=0.1), rounds=1)
    assert not any(shielding[60:])


def test_a_gun_that_strays_by_a_quarter_of_a_pixel_has_most_of_its_bullets_stopped():
    enemy, met, _ = fight(Turret("oscillator", scatter=0.035), rounds=2)  # at 400 px
    assert met > 0.9 * enemy.shots > 50


def test_our_own_gun_cannot_be_shielded_against():
    shooter = champion("surf.shield=false", "firepower.kind=fixed", "rack.guns=[head-on]", "policy.gun=head-on")
    _, met, shielding = fight(shooter, rounds=1)
    assert met <= 2
    assert not any(shielding[200:])
