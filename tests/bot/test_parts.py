"""Plug-ins in one process: the examples, and what becomes of one that fails."""

import itertools
import subprocess
import sys
from pathlib import Path

import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.arena.match import play_match
from gunrack.arena.teams import Team
from gunrack.bot.brain import Brain
from gunrack.bot.parts import stand_ins
from gunrack.bot.presets import load_settings
from gunrack.bot.sketch import sketch
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING

ALL = str(Path(__file__).parents[2] / "examples" / "plugins" / "all.toml")
KINDS = {
    "Movement": ("movement.kind", "plan(self, world)", "Plan(8, 5)"),
    "Danger": ("surf.danger", "chances(self, wave)", "np.ones(96)"),
    "Firepower": ("firepower.kind", "choose(self, world, target)", "1"),
    "Radar": ("radar.kind", "turn(self, world, origin)", "45"),
}
PLUGIN = """
import sys
import numpy as np
from gunrack.bot import Firepower, Radar
from gunrack.movement import Danger, Movement, Plan, Pose

class Mine({kind}):
    {member}

    def {method}:
        if self.world.turn > 60:
            return {late}
        return {good}
"""


def with_plugin(folder, kind, late="None", member="pass", gun=CHEAP_GUN):
    key, method, good = KINDS[kind]
    (file := folder / "mine.py").write_text(
        PLUGIN.format(kind=kind, member=member, method=method, late=late, good=good)
    )
    return champion(f"{key}={file}:Mine", "surf.shield=false", *gun)


def trace(brain, turns=200, enemies=1):
    """Our state in each turn against tanks that circle and fire."""
    played = turns_of([brain, *(Turret("circler", scatter=8) for _ in range(enemies))])
    return [tick.bot_state for _, tick in itertools.islice(played, turns)]


FAULTS = [
    *((kind, "1 / 0", "ZeroDivisionError: division by zero at mine.py, line 12") for kind in KINDS),
    *((kind, "sys.exit(3)", "it called exit(3) at mine.py, line 12") for kind in KINDS),
    ("Movement", "(8, 5)", "plan returned (8, 5), which is not a Plan"),
    ("Movement", "Plan(float('nan'))", "target_speed is nan"),
    ("Movement", "Plan(8, 'left')", "turn_rate is 'left'"),
    ("Movement", "Plan(8, 0, 5)", "path is 5"),
    ("Movement", "Plan(8, 0, [(1, np.inf)])", "path is [(1, inf)]"),
    ("Movement", "Plan(parry=(3, None))", "parry's angle is None"),
    ("Movement", "Plan(mirror_lag=2)", "for gunrack's own surfer"),
    ("Danger", "None", "96 finite numbers"),
    ("Danger", "np.ones(31)", "96 finite numbers"),
    ("Danger", "-np.ones(96)", "none below 0"),
    ("Danger", "setattr(self, 'skill', 'high') or np.ones(96)", "skill is 'high'"),
    ("Firepower", "None", "choose returned None"),
    ("Firepower", "setattr(self, 'hit_worth', None) or 1", "hit_worth is None"),
    ("Radar", "np.inf", "turn returned inf"),
    ("Radar", "[45]", "turn returned [45]"),
]


@pytest.mark.parametrize(("kind", "late", "cause"), FAULTS)
def test_a_plugin_that_fails_in_mid_round_is_benched_and_the_bot_fights_on(tmp_path, kind, late, cause):
    brain = with_plugin(tmp_path, kind, late)
    later = trace(brain)[120:]
    assert list(brain.benched) == ["Mine"] and cause in brain.benched["Mine"]
    assert any(state.speed for state in later) and any(state.gun_heat > 1 for state in later)


@pytest.mark.parametrize("member", ["def start(self): raise KeyError('weights')", "def __init__(self): pass"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_plugin_that_cannot_be_made_leaves_exactly_our_own_bot(tmp_path, kind, member):
    brain = with_plugin(tmp_path, kind, member=member)
    assert trace(brain) == trace(champion("surf.shield=false", *CHEAP_GUN))
    assert list(brain.benched) == ["Mine"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_plugin_that_gives_rubbish_in_a_melee_is_benched(tmp_path, kind):
    brain = with_plugin(tmp_path, kind, "float('nan')", gun=[])
    later = trace(brain, enemies=3)[100:]
    assert list(brain.benched) == ["Mine"] and any(state.speed for state in later) and brain.world.duel is None


@pytest.mark.parametrize("enemies", [1, 3])
def test_our_surfer_takes_over_from_a_movement_that_asked_for_no_danger(tmp_path, enemies):
    brain = with_plugin(tmp_path, "Movement", member="uses_danger = False")
    trace(brain, enemies=enemies)
    assert list(brain.benched) == ["Mine"] and brain.dangers[2].sums.any()


@pytest.mark.parametrize("member", ["belief = {'my': 'own'}", "skill = 0"])
def test_a_danger_models_attributes_cannot_break_the_surfer(tmp_path, member):
    brain = with_plugin(tmp_path, "Danger", "np.zeros(96)", member)
    for _ in turns_of([brain, SPARRING["rammer"](1)]):
        pass
    assert not brain.benched


def test_a_path_of_poses_or_pairs_is_drawn(tmp_path):
    brain = with_plugin(tmp_path, "Movement", "Plan(8, 0, [world.me, (1, 2), Pose(3, 4, 0, 0)])")
    me = trace(brain, 70)[-1]
    assert sketch(brain).path == [(me.x, me.y), (1, 2), (3, 4)]


@pytest.mark.parametrize(("kind", "late"), [("Movement", "Plan(8, 5, hold=True)"), ("Firepower", "0")])
def test_a_movement_or_a_firepower_can_hold_fire(tmp_path, kind, late):
    brain = with_plugin(tmp_path, kind, late)
    heats = [state.gun_heat for state in trace(brain)]
    assert not any(heats[85:]) and not brain.benched


def test_a_parry_leaves_in_its_turn_at_its_angle(tmp_path):
    brain = with_plugin(tmp_path, "Movement", "Plan(hold=True, parry=(100, 33))")
    fired = [(tick.turn_number, brain.world.fired) for _, tick in itertools.islice(turns_of([brain, Turret()]), 120)]
    late = [(turn, bullet.power, bullet.direction) for turn, bullet in fired[70:] if bullet]
    assert late == [(100, 0.1, pytest.approx(33))]


def example(*overrides):
    return Brain(load_settings(ALL, [*CHEAP_GUN, *overrides]), 1)


@pytest.mark.parametrize(
    "setting",
    ["basic-surfer.distance=200", "past-hits.width=0.5", "by-distance.full_power_within=50", "wide-lock.overshoot=5"],
)
def test_each_example_heeds_its_own_setting(setting):
    usual, changed = example(), example(f"plugins.{setting}")
    assert trace(usual, 600) != trace(changed, 600)
    assert not usual.benched and not changed.benched


def test_the_examples_play_a_melee_and_fire_the_melee_gun():
    brain = Brain(load_settings(ALL, ["rack.guns=[ace]"]), 1)
    later = trace(brain, 400, enemies=3)[100:]
    assert any(state.speed for state in later) and any(state.gun_heat > 1 for state in later) and not brain.benched


def test_the_examples_play_as_a_team():
    brains, others = (example(), example()), tuple(SPARRING["linear"](seed) for seed in (1, 2))
    ours, _ = play_match([Team("ours", brains), Team("theirs", others)], GameSetup(number_of_rounds=2), 1).players
    assert ours.hits > 5 and all(brain.world.heard_from_team and not brain.benched for brain in brains)


@pytest.mark.parametrize(
    ("override", "error"),
    [
        ("plugins.basic-surfer.distanse=1", 'did you mean "plugins.basic-surfer.distance"'),
        ("plugins.basic-surfr.distance=1", 'did you mean "basic-surfer"'),
        ("plugins.wide-lock.overshoot=far", "plugins.wide-lock.overshoot = 'far'"),
        (f"radar.kind={Path(ALL).with_name('surfer.py')}:BasicSurfer", "subclass of Radar"),
        ("movement.kind=surfer.py", "names no class"),
    ],
)
def test_a_mistake_in_a_plugins_settings_is_named(override, error):
    with pytest.raises(GunrackError, match=error):
        load_settings(ALL, [override])


LATE_FAILURE = """
import sys
from numba.core import event
from gunrack.arena.match import play_match
from gunrack.bot.warm import warm_up
from gunrack.lab.roster import find_in_process_bot
from gunrack.royale.messages import GameSetup

ours, rammer = find_in_process_bot("champion", sys.argv[1:]).player(1), find_in_process_bot("rammer").player(1)
warm_up(ours)
answer, loaded = ours.answer, event.RecordingListener()

def watched(tick):
    with event.install_listener("numba:compiler_lock", loaded if tick.turn_number < 100 else event.RecordingListener()):
        return answer(tick)

ours.answer = watched
play_match([ours, rammer], GameSetup(number_of_rounds=1), 1)
print(list(ours.benched), len(loaded.buffer))
"""


def test_our_movement_is_ready_to_take_over_without_loading_a_kernel(tmp_path):
    with_plugin(tmp_path, "Movement", "Plan(8) if world.setup.gun_cooling_rate > 0.1 else None")  # only in earnest
    command = [sys.executable, "-c", LATE_FAILURE, "movement.kind=mine.py:Mine", *CHEAP_GUN]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == "['Mine'] 0", done.stderr


def test_the_basic_surfer_is_hit_less_than_half_as_often_as_orbit():
    surfer, orbit = (
        play_match(
            [champion(f"movement.kind={kind}", *CHEAP_GUN), SPARRING["orbiter"](1)], GameSetup(number_of_rounds=5), 1
        )
        for kind in (f"{Path(ALL).with_name('surfer.py')}:BasicSurfer", "orbit")
    )
    assert surfer.players[1].hit_rate < orbit.players[1].hit_rate / 2


def test_the_stand_ins_of_a_bot_are_our_own_parts():
    assert stand_ins(load_settings("orbit")) is None
    assert stand_ins(load_settings(ALL)).model_copy(update={"plugins": {}}) == load_settings("default")
