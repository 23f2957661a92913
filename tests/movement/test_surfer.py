import math

import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.arena.match import play_match
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.bot.sketch import sketch
from gunrack.movement.danger.estimators import CURVES
from gunrack.movement.danger.model import BINS
from gunrack.movement.danger.network import DANGER, INPUTS, Network, blend
from gunrack.royale.events import BotHitBotEvent, BotHitWallEvent
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING

SURF = ["surf.shield=false", *CHEAP_GUN]


class WithoutDeadStop:
    """Plays as if on an older server, which brakes by 2 at most."""

    name = "old"

    def __init__(self, player):
        self.player, self.start_game = player, player.start_game

    def answer(self, tick):
        intent, speed = self.player.answer(tick), tick.bot_state.speed
        if intent.target_speed == 0 and abs(speed) > 2:
            intent.target_speed = speed - math.copysign(2, speed)
        return intent


@pytest.mark.parametrize("dead_stop", [True, False])
def test_the_tank_goes_exactly_where_its_path_says_and_meets_no_wall(dead_stop):
    brain = champion(*SURF)
    foretold, surprises, walls, turns = None, 0, 0, 0
    for _, tick in turns_of([brain if dead_stop else WithoutDeadStop(brain), SPARRING["orbiter"](1)], rounds=3):
        me, path = tick.bot_state, sketch(brain).path
        if foretold and tick.turn_number > 1:
            turns += 1
            surprises += math.dist(foretold, (me.x, me.y)) > 1e-6
        foretold = path[1] if path else None
        walls += any(isinstance(event, BotHitWallEvent) for event in tick.events)
    assert turns > 1000
    assert surprises == (0 if dead_stop else 1)  # the one that tells it which server this is
    assert walls == 0


@pytest.mark.parametrize("enemy", [Turret, lambda: SPARRING["oscillator"](1)])
def test_a_simple_gun_soon_stops_hitting(enemy):
    ours, theirs = play_match([champion(*SURF), enemy()], GameSetup(number_of_rounds=12), 3).players
    assert theirs.shots > 80
    assert ours.hits_taken <= 2


def test_surfing_is_hit_less_than_half_as_often_as_orbiting():
    rates = [
        play_match([champion(*SURF, kind), SPARRING["orbiter"](1)], GameSetup(number_of_rounds=8), 2)
        .players[1]
        .hit_rate
        for kind in ("movement.kind=surf", "movement.kind=orbit")
    ]
    assert rates[0] < rates[1] / 2


def test_a_spent_enemy_is_rammed_for_the_larger_bonus():
    brain = champion(*SURF)
    for game, tick in turns_of([brain, Turret()]):
        if tick.turn_number == 1:  # before the first scan, or the drop would pass for a shot
            game.tanks["energy"][1] = 0.05
    assert any(isinstance(event, BotHitBotEvent) and event.rammed for event in tick.events)
    assert game.alive == [0]


def test_the_compiled_network_gives_what_was_fitted():
    pytest.importorskip("jax")
    network = Network(**DANGER.load())
    from gunrack.lab.fit.danger import log_chances

    rng = np.random.default_rng(0)
    context, curves = rng.normal(0, 0.3, INPUTS).astype("f4"), rng.random((CURVES, BINS), "f4")
    chances = np.zeros(BINS, "f4")
    blend(network, context, curves, chances)
    assert chances == pytest.approx(np.exp(log_chances(network, context[None], curves.T[None]))[0], abs=1e-4)


def test_a_mirror_is_recognised_and_an_orbiter_is_not():
    for enemy, expected in (("mirror", True), ("orbiter", False)):
        brain = champion(*SURF)
        mirrored = [brain.plan.mirror_lag is not None for _ in turns_of([brain, SPARRING[enemy](1)], rounds=2)]
        assert (np.mean(mirrored) > 0.5) if expected else not any(mirrored)


def test_foresight_spares_most_of_a_rammers_hits():
    with_it, without = (
        play_match([champion(*SURF, setting), SPARRING["rammer"](1)], GameSetup(number_of_rounds=20), 1).players
        for setting in ("surf.foresight=true", "surf.foresight=false")
    )
    assert with_it[0].rounds_survived == 20
    assert with_it[0].hits_taken < without[0].hits_taken / 3


def test_the_path_foretells_where_a_rammer_drives_and_when_the_tanks_touch():
    brain, foretold, errors = champion(*SURF), None, []
    poses = [(60, 60, 45), (130, 110, 200)]
    for game, tick in turns_of([brain, SPARRING["rammer"](1)], rounds=3, poses=poses):
        if foretold is not None and tick.turn_number > 10 and 1 in game.states:
            ours, theirs = game.states[0], game.states[1]
            errors.append(np.abs(np.subtract(foretold, (ours.x, ours.y, theirs.x, theirs.y))).max())
        surfing = len(brain.plan.path) and tick.round_number > 1
        foretold = brain.plan.path[["x", "y", "enemy_x", "enemy_y"]][1].tolist() if surfing else None
    assert len(errors) > 100
    assert np.mean(np.array(errors) < 0.01) > 0.98


def test_a_tank_that_starts_against_the_enemy_gets_free():
    poses = [(400, 300, 0), (437, 300, 180)]
    players = [champion(*CHEAP_GUN), SPARRING["wall-hugger"](1)]
    bumps = sum(
        any(isinstance(event, BotHitBotEvent) for event in tick.events) and tick.turn_number < 60
        for _, tick in turns_of(players, poses=poses)
    )
    assert bumps <= 5


def test_an_enemy_beyond_the_radar_is_sought_out_and_beaten():
    poses = [(300, 300, 0), (3700, 3500, 0)]
    players = [champion(*CHEAP_GUN), SPARRING["sitting-duck"](1)]
    *_, (game, _) = turns_of(players, poses=poses, arena_width=4000, arena_height=4000, max_inactivity_turns=5000)
    assert game.alive == [0]
    assert game.scoreboard.results()[0].bullet_damage > 90


def test_champion_plays_the_very_game_that_default_plays():
    results = [
        play_match([Brain(load_settings(preset), 1), SPARRING["surfer"](1)], GameSetup(number_of_rounds=2), 1)
        for preset in ("champion", "default")
    ]
    assert results[0] == results[1]
