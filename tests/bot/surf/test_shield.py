from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.royale.events import BulletHitBulletEvent

APART = [(200, 300, 0), (600, 250, 90)]


def fight(enemy, rounds):
    brain, met, shielding = champion(*CHEAP_GUN), 0, []
    for game, tick in turns_of([brain, enemy], rounds, poses=APART):
        met += sum(isinstance(event, BulletHitBulletEvent) for event in tick.events)
        shielding.append(brain.driver.rest == "shielding")
        tallies = game.scoreboard.tallies
    return tallies[1], met, shielding


def test_every_bullet_of_a_gun_that_aims_straight_at_us_is_shot_down():
    for legs in ("sitting-duck", "oscillator"):
        enemy, met, _ = fight(Turret(legs), rounds=2)
        assert enemy.hits == 0
        assert met >= 0.95 * enemy.shots > 50


def test_a_gun_that_scatters_its_aim_ends_the_shielding_within_two_hits():
    enemy, _, shielding = fight(Turret(scatter=1.5), rounds=2)
    assert any(shielding[:100])
    assert not any(shielding[120:])
    assert enemy.hits <= 2


def test_bullets_as_cheap_as_ours_are_not_shielded_against():
    _, _, shielding = fight(Turret(power=0.1), rounds=1)
    assert not any(shielding[60:])
