"""The rules that no capture exercises, and what must hold in any game."""

import math
import os
import random

import pytest
from arena_support import Wild, wild_intent
from hypothesis import given, settings
from hypothesis import strategies as st

from gunrack.arena.game import Game
from gunrack.arena.match import play_match
from gunrack.arena.setup import Pose, starting_poses
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import BotIntent, GameSetup
from gunrack.royale.observer import TickEventForObserver

LONG_RUN = "GUNRACK_FUZZ_SECONDS" in os.environ
examples = settings(max_examples=1000 if LONG_RUN else 20, derandomize=not LONG_RUN, deadline=None, database=None)
setups = st.builds(
    GameSetup,
    arena_width=st.integers(400, 900),
    arena_height=st.integers(400, 900),
    gun_cooling_rate=st.sampled_from([0.1, 0.7, 5.0]),
    max_inactivity_turns=st.sampled_from([0, 30, 450]),
    number_of_rounds=st.just(1),
)


def staged(*poses, **setup):
    """A game after its first turn, with cold guns."""
    game = Game(GameSetup(**{"gun_cooling_rate": 3.0} | setup), len(poses), seed=0)
    game.start_round([Pose(*pose) for pose in poses])
    game.step()
    return game


def play_until(game, kind):
    for _ in range(200):
        game.step()
        if events := [event for event in game.events if event.type == kind]:
            return events
    raise AssertionError(f"no {kind}")


def energy_change(game, slot, intent, idle):
    """What the turn's events account for, walls aside, by the published figures."""
    id_, change = game.ids[slot], -0.1 * idle
    for event in game.events:
        match event.type:
            case "BulletFiredEvent" if event.bullet.owner_id == id_:
                change -= intent.firepower
            case "BulletHitBotEvent":
                power = event.bullet.power
                change += 3 * power * (event.bullet.owner_id == id_)
                change -= (4 * power + 2 * max(power - 1, 0)) * (event.victim_id == id_)
            case "BotHitBotEvent" if event.bot_id == id_:
                change -= 0.6
    return change


@examples
@given(setups, st.integers(2, 7), st.integers(0, 2**32))
def test_energy_is_accounted_for_and_nobody_leaves_the_arena(setup, count, seed):
    game, random_ = Game(setup, count, seed), random.Random(seed)
    game.start_round()
    game.step()
    intents, quiet_turns, flying = [BotIntent()] * count, 1, set()
    while not game.round_over and game.turn_number < 500:
        before = game.states
        intents = [wild_intent(random_) if random_.random() < 0.05 else intent for intent in intents]
        for slot in game.alive:
            game.order(slot, intents[slot])
        game.step()
        kinds = [event.type for event in game.events]
        quiet_turns = 0 if "BulletHitBotEvent" in kinds else quiet_turns
        for slot, tank in game.states.items():
            assert 18 - 1e-9 <= tank.x <= setup.arena_width - 18 + 1e-9
            assert 18 - 1e-9 <= tank.y <= setup.arena_height - 18 + 1e-9
            assert math.dist((tank.x, tank.y), (before[slot].x, before[slot].y)) <= 8 + 1e-9
            assert all(0 <= angle < 360 for angle in (tank.direction, tank.gun_direction, tank.radar_direction))
            assert (slot in game.alive) == (tank.energy >= 0)
            unexplained = tank.energy - before[slot].energy
            unexplained -= energy_change(game, slot, intents[slot], idle=quiet_turns > setup.max_inactivity_turns)
            hit_wall = any(event.type == "BotHitWallEvent" and event.victim_id == slot + 1 for event in game.events)
            worst_wall_damage = max(min(abs(before[slot].speed) + 1, 8) / 2 - 1, 0) * hit_wall
            assert -worst_wall_damage - 1e-9 <= unexplained <= 1e-9
        quiet_turns += 1

        for event in game.events:  # a bullet flies from its firing until an event ends it
            if event.type == "BulletFiredEvent":
                flying.add(event.bullet.bullet_id)
            elif event.type.startswith("BulletHit"):
                flying -= {event.bullet.bullet_id, getattr(event, "hit_bullet", event.bullet).bullet_id}
        assert flying == {bullet.bullet_id for bullet in game.bullets}


@settings(examples, max_examples=100 if LONG_RUN else 4)
@given(setups, st.integers(2, 4), st.integers(0, 2**32))
def test_a_match_reports_what_its_observer_saw_and_watching_changes_nothing(setup, count, seed):
    def players():
        return [Wild(seed + place) for place in range(count)]

    messages = []
    result = play_match(players(), setup, seed, messages.append)
    ticks = [message for message in messages if isinstance(message, TickEventForObserver)]
    events = [event for tick in ticks for event in tick.events]
    assert result == play_match(players(), setup, seed)
    assert result.turns == len(ticks)
    assert sum(player.share for player in result.players) == pytest.approx(100)
    for id_, player in enumerate(result.players, start=1):
        hits = [event for event in events if event.type == "BulletHitBotEvent"]
        assert player.shots == sum(e.type == "BulletFiredEvent" and e.bullet.owner_id == id_ for e in events)
        assert player.hits == sum(hit.bullet.owner_id == id_ for hit in hits)
        assert player.hits_taken == sum(hit.victim_id == id_ for hit in hits)
    for message in messages[::37]:  # they are built unchecked
        assert type(message).model_validate_json(message.to_json()) == message


@examples
@given(setups, st.integers(2, 64), st.integers(-(2**70), 2**70))
def test_tanks_start_clear_of_the_walls_and_of_each_other(setup, count, seed):
    poses = starting_poses(setup, count, seed, round_number=1)
    assert all(18 <= x <= setup.arena_width - 18 and 18 <= y <= setup.arena_height - 18 for x, y, _ in poses)
    assert all(math.dist(a[:2], b[:2]) > 36 for place, a in enumerate(poses) for b in poses[:place])


def test_starting_positions_depend_on_the_seed_and_the_round_but_not_on_the_play():
    def starts(seed, players_seed):
        players = [Wild(players_seed), Wild(players_seed + 1)]
        play_match(players, GameSetup(number_of_rounds=3), seed)
        return [(tick.bot_state.x, tick.bot_state.y) for tick in players[0].ticks if tick.turn_number == 1]

    first = starts(1, 0)
    assert len(set(first)) == 3
    assert first == starts(1, 10) != starts(2, 0)


@pytest.mark.parametrize(("distance", "seen"), [(1217.9, True), (1218.1, False)])
def test_a_radar_reaches_a_tank_whose_edge_is_within_1200(distance, seen):
    game = staged((100, 100, 350), (100 + distance, 100, 0), arena_width=2000)
    game.order(0, BotIntent(radar_turn_rate=20))
    game.step()
    assert bool(game.events) == seen


def test_a_tank_driven_into_a_corner_stops_inside_both_walls():
    game = staged((18.5, 18.6, 225), (400, 300, 0))
    game.order(0, BotIntent(target_speed=8))
    play_until(game, "BotHitWallEvent")
    assert (game.states[0].x, game.states[0].y, game.states[0].speed) == pytest.approx((18, 18.1, 0))


def test_a_fast_bullet_meets_its_own_tanks_slow_one():
    game = staged((100, 100, 0), (400, 500, 0))
    for power in (3, 0, 0, 0, 0, 0.1):
        game.order(0, BotIntent(firepower=power))
        game.step()
    game.order(0, BotIntent())
    [event] = play_until(game, "BulletHitBulletEvent")
    assert (event.bullet.bullet_id, event.hit_bullet.bullet_id, game.bullets) == (1, 2, [])


def test_the_last_tanks_dying_together_each_get_ten_points_a_tank():
    game = staged((100, 100, 0), (136.5, 100, 180))
    game.tanks["energy"] = 0.05
    for slot in (0, 1):
        game.order(slot, BotIntent(target_speed=1))
    assert len(play_until(game, "BotDeathEvent")) == 2
    assert game.round_over
    for results in game.scoreboard.results():  # 20, and 1.2 for the ram, and 0.18 for the kill
        assert (results.last_survivor_bonus, results.survival, results.total_score, results.rank) == (20, 0, 21, 1)


def test_a_bullet_keeps_the_colour_that_its_tank_had_before_it_fired():
    game = staged((100, 100, 0), (400, 500, 0))
    game.order(0, BotIntent(bullet_color="#FF0000"))
    game.step()
    game.order(0, BotIntent(firepower=1, bullet_color="#00FF00"))
    for _ in range(3):
        game.step()
    assert [bullet.color for bullet in game.bullets] == ["#FF0000", "#00FF00"]


def test_the_largest_arena_has_room_for_guns_that_never_rest():
    game = staged((20, 20, 45), (4980, 20, 135.5), arena_width=5000, arena_height=5000, max_inactivity_turns=10**6)
    game.tanks["energy"] = 10_000
    for slot in (0, 1):
        game.order(slot, BotIntent(firepower=3, gun_turn_rate=1e-4))
    most = max((game.step(), len(game.bullets))[1] for _ in range(700))
    assert 300 < most <= len(game._bullets)


@pytest.mark.parametrize(
    ("setup", "count", "cause"),
    [
        ({"arena_width": 399}, 2, "arena width must be from 400 to 5000, not 399"),
        ({"number_of_rounds": 0}, 2, "number of rounds"),
        ({}, 1, "2 to 64 bots, not 1"),
        ({}, 65, "2 to 64 bots, not 65"),
        ({"max_number_of_participants": 2}, 3, "2 to 2 bots, not 3"),
    ],
)
def test_a_game_that_cannot_be_played_is_refused_with_its_cause(setup, count, cause):
    with pytest.raises(GunrackError, match=cause):
        play_match([Wild(0)] * count, GameSetup(**setup), 0)
