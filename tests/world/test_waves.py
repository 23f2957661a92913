import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import Tank, drive, new_rack, play_round, show

from gunrack.arena.game import Game
from gunrack.arena.setup import Pose
from gunrack.guns.racks import Racks
from gunrack.guns.settings import GunnerySettings, RackSettings
from gunrack.royale.events import BulletHitBotEvent
from gunrack.royale.messages import BotIntent, GameSetup
from gunrack.world.waves import HIT_TARGET, hits
from gunrack.world.world import World

SHOOTER = Tank(100, 300)
STILL = Tank(500, 300)


def brute_force(origin, speed, angles, later_positions):
    """Which angles hit, and the k at which the wave passes. The positions are those of ticks t + 2, t + 3..."""
    heading = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    hit = np.zeros(len(angles), bool)
    for k, tank in enumerate(later_positions, 1):
        centre = np.array([tank.x - origin.x, tank.y - origin.y])
        if k * speed > np.hypot(*centre) + 18:
            return hit, k
        closest = np.clip(heading @ centre, k * speed, (k + 1) * speed)
        hit |= np.hypot(*(heading * closest[:, None] - centre).T) <= 18
    raise AssertionError("the track is too short")


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.floats(45, 500),
    st.floats(0, 360),
    st.floats(0.1, 3),
    st.lists(st.tuples(st.floats(-8, 8), st.floats(-10, 10)), min_size=4, max_size=4),
)
def test_a_wave_holds_exactly_the_angles_that_brute_force_finds(distance, bearing, power, legs):
    planned, origin = Tank(2000.0, 2000.0), Tank(2003.0, 1998.0)
    start = Tank(2000 + distance * math.cos(math.radians(bearing)), 2000 + distance * math.sin(math.radians(bearing)))
    track = drive(start, [order for order in legs for _ in range(5)] * 10)
    rack = new_rack("head-on", powers=(power,), arena=(4000, 4000))
    show(rack, 1, planned, start)
    for turn, target in enumerate(track[1:], 2):
        rack.waves.observe(1, turn, origin, target)
        if len(rack.passed):
            break
    (wave,) = rack.passed
    angles = bearing + np.arange(-90, 90, 0.02)

    expected, k = brute_force(origin, 20 - 3 * power, angles, track[2:])

    assert turn == 2 + k
    offsets = (angles - wave["bearing"] + 180) % 360 - 180
    assert np.count_nonzero(expected != ((wave["low"] <= offsets) & (offsets <= wave["high"]))) == 0


def one_real_shot(rng):
    """Both tanks drive at random. Returns whether the engine's bullet hit, and its virtual and real waves."""
    game = Game(GameSetup(arena_width=2000, arena_height=2000, gun_cooling_rate=0.5), 2, 0)
    game.start_round([Pose(1000, 1000, 0), Pose(1000 + rng.uniform(200, 450), 1000, rng.uniform(0, 360))])
    power, error = rng.uniform(0.1, 3), rng.uniform(-5, 5)
    world = World(game.start_for(0), [power])
    racks = Racks(GunnerySettings(rack=RackSettings(guns=("circular",), powers=(power,))), world, 0)
    free = {"adjust_gun_for_body_turn": True, "adjust_radar_for_body_turn": True, "adjust_radar_for_gun_turn": True}
    mine, theirs = rng.uniform(-6, 6, (2, 2))
    really_hit, angle = False, 0.0
    for turn in itertools.count(1):
        tick = dict(game.step())[0]
        me, target = tick.bot_state, game.states[1]
        really_hit |= any(type(event) is BulletHitBotEvent for event in tick.events)
        world.observe(tick)
        racks.learn()
        world.launch_waves(origin := world.next_position(mine[0]))
        racks.aim()
        rack = racks.get(2)
        if turn > 10 and (aimed_in_10 := rack.passed[rack.passed["turn"] == 10]).size:
            return really_hit, angle, aimed_in_10[0], rack.waves.passed_shots[0]
        if rack and turn <= 10:
            angle = rack.aims[0, 0]["angle"] + error
        sweep_to = math.degrees(math.atan2(target.y - origin[1], target.x - origin[0])) + (-1) ** turn * 10
        intent = BotIntent(
            target_speed=mine[0],
            turn_rate=mine[1],
            gun_turn_rate=(angle - me.gun_direction + 180) % 360 - 180,
            radar_turn_rate=(sweep_to - me.radar_direction + 180) % 360 - 180,
            firepower=power * (turn == 11),
            fire_assist=False,
            **free,
        )
        game.order(0, intent)
        game.order(1, BotIntent(target_speed=theirs[0], turn_rate=theirs[1]))


def test_a_real_bullet_hits_exactly_when_the_virtual_one_does():
    rng, outcomes = np.random.default_rng(1), []
    for _ in range(300):
        really_hit, angle, virtual, real = one_real_shot(rng)
        assert not virtual["interpolated"]
        assert really_hit == hits(virtual, angle) == (real["bullet_fate"] == HIT_TARGET)
        assert (real["low"], real["high"], real["turn"]) == (virtual["low"], virtual["high"], 10)
        assert (real["bearing"] + real["bullet_offset"] - angle + 180) % 360 == pytest.approx(180)
        outcomes.append(really_hit)
    assert 100 < sum(outcomes) < 240


def counts(track):
    """Samples and interpolated samples at power 2: 14 pixels a tick, so a wave at 400 passes 31 ticks after its aim."""
    rack = new_rack("head-on", powers=(2.0,))
    play_round(rack, SHOOTER, track)
    assert rack.trace_misses == 0
    return rack.tally["samples"].item(), rack.tally["interpolated_samples"].item()


def test_a_wave_is_a_sample_only_once_it_has_passed():
    assert counts([STILL] * 31) == (0, 0)
    assert counts([STILL] * 32) == (1, 0)


def test_the_end_of_a_round_drops_its_waves_and_its_track():
    rack = new_rack("head-on", powers=(2.0,))
    play_round(rack, SHOOTER, [STILL] * 40)
    show(rack, 1, SHOOTER, Tank(200, 100, 90, 3), round_number=2)
    assert (rack.scene.run, rack.scene.turn_rate, rack.scene.acceleration) == (1, 0, 0)
    for turn in range(2, 33):
        show(rack, turn, SHOOTER, STILL, round_number=2)
    assert rack.tally["samples"].item() == 9 + 1


def test_a_scan_missed_before_any_crossing_costs_only_its_own_wave():
    assert counts([STILL] * 5 + [None] + [STILL] * 44) == (50 - 31 - 1, 0)


def test_waves_that_cross_during_a_short_gap_are_counted_apart():
    samples, interpolated = counts([STILL] * 50 + [None] * 8 + [STILL] * 22)
    assert samples + interpolated == 80 - 31
    assert 8 + 2 <= interpolated <= 8 + 4  # each wave spends three ticks on the tank


def test_waves_that_cross_during_a_long_gap_are_dropped():
    samples, interpolated = counts([STILL] * 50 + [None] * 9 + [STILL] * 21)
    assert interpolated == 0
    assert 80 - 31 - 9 - 4 <= samples <= 80 - 31 - 9 - 2


def test_a_short_gap_is_bridged_on_the_track_and_a_long_one_starts_a_new_run():
    track = drive(Tank(300, 200, 350, 4), [(4, 2)] * 30)
    rack = new_rack("head-on")
    play_round(rack, SHOOTER, [*track[:3], *[None] * 4, track[7]])
    assert (rack.scene.run, rack.scene.turn_rate) == (8, pytest.approx(2))
    assert [rack.scene.past(ago)["x"] for ago in range(8)] == pytest.approx([tank.x for tank in track[7::-1]], abs=0.3)
    show(rack, 18, SHOOTER, track[17])
    assert (rack.scene.run, rack.scene.turn_rate) == (1, 0)


def test_the_longest_flight_in_the_arena_keeps_its_trace():
    rack = new_rack("head-on")
    play_round(rack, Tank(18, 18), [Tank(782, 582)] * 300)
    assert rack.trace_misses == 0
    assert (rack.tally["samples"] == rack.tally["hits"]).all()
    assert rack.tally["samples"].min() > 200


def test_a_flight_longer_than_the_arena_allows_is_counted_as_a_trace_miss():
    rack = new_rack("head-on", powers=(3.0,))
    play_round(rack, SHOOTER, [Tank(3000, 300)] * 300)
    assert rack.trace_misses == 300 - rack.waves.slots
    assert rack.tally["samples"].item() == 0
