import itertools
import math
import subprocess
import sys
from statistics import median

import pytest

from gunrack.arena.match import play_match
from gunrack.guns.catalog import gun_class
from gunrack.royale.events import BotHitWallEvent
from gunrack.royale.messages import GameSetup
from gunrack.royale.observer import TickEventForObserver
from gunrack.sparring.catalog import SPARRING
from gunrack.sparring.partner import FROZEN_GUNS
from gunrack.sparring.random_movers import FROZEN_STRONG_GUNS


def fight(*names, rounds=3, seed=1, watch=None, **setup):
    players = [SPARRING[name](seed + place) for place, name in enumerate(names)]
    return play_match(players, GameSetup(number_of_rounds=rounds, **setup), seed, watch)


def ticks_of(name, opponent="sitting-duck", **setup):
    messages = []
    fight(name, opponent, watch=messages.append, **setup)
    return [one for one in messages if isinstance(one, TickEventForObserver) and len(one.bot_states) == 2]


def tank(tick, id_=1):
    return next(state for state in tick.bot_states if state.id == id_)


def test_the_names_load_without_numba():
    check = "import sys, gunrack.sparring.catalog; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", check]).returncode == 0


@pytest.mark.parametrize("gun", FROZEN_GUNS | FROZEN_STRONG_GUNS)
def test_every_setting_of_a_sparring_gun_is_frozen(gun):
    assert (FROZEN_GUNS | FROZEN_STRONG_GUNS)[gun].keys() == gun_class(gun).Settings.model_fields.keys()


@pytest.mark.parametrize("name", [name for name in SPARRING if name != "sitting-duck"])
def test_every_armed_bot_beats_the_sitting_duck(name):
    bot, duck = fight(name, "sitting-duck").players
    assert (bot.name, bot.rounds_survived, duck.shots) == (name, 3, 0)


def test_a_seed_decides_a_melee_of_all():
    names = [name for name in SPARRING if not name.endswith("-ace")]  # which move as their twins do, and are slow
    assert fight(*names, rounds=1) == fight(*names, rounds=1) != fight(*names, rounds=1, seed=2)


@pytest.mark.parametrize("name", ["linear", "wall-hugger", "circler", "orbiter", "surfer", "mirror"])
@pytest.mark.parametrize("size", [400, 1000])
def test_steering_bots_meet_no_wall(name, size):
    ticks = ticks_of(name, arena_width=size, arena_height=size)
    assert not [event for tick in ticks for event in tick.events if isinstance(event, BotHitWallEvent)]


def test_linear_never_turns_while_it_drives():
    moving = [tank(tick) for tick in ticks_of("linear") if tank(tick).speed]
    assert len(moving) > 100
    assert all(state.turn_rate == 0 for state in moving)


def test_the_wall_hugger_keeps_to_the_walls():
    states = [tank(tick) for tick in ticks_of("wall-hugger") if tick.turn_number > 100]
    assert max(min(state.x, state.y, 800 - state.x, 600 - state.y) for state in states) < 40


def test_the_circler_keeps_one_speed_and_turn_rate():
    assert {(tank(tick).speed, tank(tick).turn_rate) for tick in ticks_of("circler") if tick.turn_number > 80} == {
        (6, 5)
    }


def test_the_rammer_scores_by_ramming():
    assert fight("rammer", "sitting-duck").players[0].results.ram_damage > 0


def test_the_mirror_stays_at_its_opponents_reflection():
    pairs = [(tank(tick), tank(tick, 2)) for tick in ticks_of("mirror", "orbiter") if tick.turn_number > 100]
    assert median(math.hypot(800 - it.x - me.x, 600 - it.y - me.y) for me, it in pairs) < 18


def test_the_surfer_dodges_a_head_on_gun_far_better_than_the_orbiter():
    surfed, orbited = (fight(name, "circler", rounds=12).players[1].hit_rate for name in ("surfer", "orbiter"))
    assert surfed < orbited / 2


@pytest.mark.parametrize("name", ["random-knn", "stop-and-go-knn"])
def test_a_random_mover_stops_dead_from_full_speed(name):
    speeds = [abs(tank(tick).speed) for tick in ticks_of(name, "orbiter", rounds=1)]
    assert list(itertools.pairwise(speeds)).count((8, 0)) > 5


def test_stop_and_go_stands_still_when_most_shots_at_it_are_aimed():
    ticks = ticks_of("stop-and-go-knn", "orbiter", rounds=1)
    fired = [at for at, tick in enumerate(ticks[1:], 1) if tank(tick, 2).gun_heat > tank(ticks[at - 1], 2).gun_heat]
    assert sum(tank(ticks[at - 2]).speed == 0 for at in fired) > 0.8 * len(fired) > 5
