import numpy as np
import pytest
from duels import Turret, champion, turns_of

from gunrack.arena.match import play_match
from gunrack.movement.danger.attention import mix_melee
from gunrack.movement.danger.model import BINS, FACTORS
from gunrack.movement.surf.crowd import crowd_cost
from gunrack.movement.surf.paths import FIELD as SURFER_FIELD
from gunrack.movement.surf.paths import WAYPOINT
from gunrack.royale.events import BulletFiredEvent, ScannedBotEvent
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING
from gunrack.world.tanks import CROWD, ENEMY, US
from gunrack.world.waves import WAVE

FIELD = {"arena_width": 1000, "arena_height": 1000}


def simple_bots():
    return [SPARRING[name](1) for name in ("linear", "circler", "wall-hugger", "oscillator")]


def test_the_champion_outlives_four_simple_bots_in_most_rounds():
    result = play_match([champion(), *simple_bots()], GameSetup(number_of_rounds=8, **FIELD), 1)
    assert result.players[0].rounds_survived >= 7


def test_most_shots_in_a_melee_get_a_wave_within_its_doubt_of_the_true_turn():
    brain, fired, errors = champion(), {}, []
    shots = 0
    for game, tick in turns_of([brain, *(SPARRING["skirmisher"](seed) for seed in range(4))], rounds=2, **FIELD):
        if tick.bot_state.enemy_count < 2:
            continue
        for event in game.events:
            if type(event) is BulletFiredEvent and event.bullet.owner_id != 1:
                fired[event.bullet.owner_id], shots = (tick.turn_number, event.bullet.power), shots + 1
        for enemy in brain.world.enemies.values():
            if enemy.incoming.new_shot >= 0 and (wave := enemy.incoming.shots[enemy.incoming.new_shot]).certainty == 1:
                turn, power = fired[enemy.id]
                errors.append(abs(wave.turn + 2 - turn) <= wave.doubt + 0.5 and abs(wave.power - power) < 1e-6)
    assert len(errors) > 0.7 * shots > 100
    assert np.mean(errors) > 0.9


def danger_of_a_shot_from_the_origin(other_x, other_y):
    wave = np.zeros(1, WAVE)[0]
    wave["shooter"], wave["distance"], wave["orbit"], wave["bullet_speed"], wave["certainty"] = 2, 500, 1, 14, 1
    crowd = np.array([(1, 500, 0, 100, US), (2, 0, 0, 100, ENEMY), (3, other_x, other_y, 100, ENEMY)], CROWD)
    chances = np.float32(abs(FACTORS + 0.5) < 0.05) / 4
    return mix_melee(wave, crowd, False, 0.0, chances, np.zeros(BINS, "f4")), chances


def test_a_shot_is_shared_between_us_and_another_tank_that_is_as_near():
    at_us, chances = danger_of_a_shot_from_the_origin(0, -500)
    assert at_us == 0.5
    assert 0.49 < chances.sum() < 0.51  # the other half flies at right angles to us


def test_a_shot_at_a_tank_in_line_with_us_is_a_danger_to_us_too():
    at_us, chances = danger_of_a_shot_from_the_origin(100, 0)
    assert at_us == pytest.approx(1 / (1 + 5**4))
    assert chances.sum() > 0.99
    assert abs(FACTORS[chances.argmax()]) < 0.03


def test_an_enemy_that_shoots_at_us_from_afar_is_learnt_to():
    class Grudge(Turret):
        def answer(self, tick):
            scans = [event for event in tick.events if getattr(event, "scanned_bot_id", 1) == 1]
            return super().answer(tick.model_copy(update={"events": scans}))

    brain = champion("firepower.kind=fixed", "firepower.fixed=0.1")
    players = [brain, Grudge(scatter=20, power=0.1), SPARRING["sitting-duck"](1), Turret(power=0.1)]
    poses = [(100, 100, 0), (600, 700, 0), (700, 800, 0), (800, 800, 180)]
    for _ in turns_of(players, rounds=3, poses=poses, **FIELD):
        pass
    assert brain.dangers[2].interest > 2 * brain.dangers[4].interest


def test_a_tank_beyond_the_radar_is_found_before_inactivity_ends_the_round():
    setup = GameSetup(number_of_rounds=20, arena_width=5000, arena_height=5000)
    ours, duck = play_match([champion(), SPARRING["sitting-duck"](0)], setup, 0).players
    assert ours.rounds_last_standing >= 19  # no route shows all of so large an arena in time
    assert duck.rounds_last_standing == 0


def cost_of_standing(here, enemy):
    fields, path = np.zeros(1, SURFER_FIELD), np.zeros(7, WAYPOINT)
    fields[["width", "height", "horizon", "tanks", "crowd_cost", "cramped_cost"]] = 1000, 1000, 6, 1, 1, 1
    fields["tank_x"], fields["tank_y"], fields["tank_menace"] = *enemy, 1
    path["x"], path["y"] = here
    return crowd_cost(fields[0], path)


def test_a_wall_costs_more_when_it_stands_in_the_way_of_a_dodge():
    assert cost_of_standing((500, 500), (900, 500)) == pytest.approx(1)
    assert cost_of_standing((18, 500), (418, 500)) == pytest.approx(1)  # the wall is behind us
    assert cost_of_standing((18, 500), (18, 900)) == pytest.approx(2.4 / 1.4)  # it takes half of the room


def test_the_tick_in_which_we_die_of_two_heavy_hits_raises_nothing():
    brain = champion()
    turns = turns_of([brain, *simple_bots()], **FIELD)
    tick = next(tick for _, tick in turns if tick.turn_number > 30 and tick.bot_state.gun_heat == 0)
    for turn in range(1, 4):
        state = tick.bot_state.model_copy(update={"energy": -30.0, "gun_heat": 0.0})
        last = tick.model_copy(update={"bot_state": state, "turn_number": tick.turn_number + turn, "events": []})
        assert brain.answer(last).firepower == 0 or turn == 1


def test_a_drop_in_energy_in_a_tick_that_comes_twice_gives_no_wave_from_nowhere():
    brain = champion()
    turns = turns_of([brain, *(SPARRING["sitting-duck"](0) for _ in range(3))], **FIELD)
    tick = next(tick for _, tick in turns if tick.turn_number > 50 and brain.world.scanned)
    scans = [
        event.model_copy(update={"energy": event.energy - 2}) for event in tick.events if type(event) is ScannedBotEvent
    ]
    brain.answer(tick.model_copy(update={"events": scans}))
    assert any(enemy.incoming.shot_power for enemy in brain.world.scanned)
    assert all(np.isfinite(enemy.incoming.shots["x"]).all() for enemy in brain.world.scanned)
