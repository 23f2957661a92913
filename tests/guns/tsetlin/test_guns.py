import copy

import numpy as np
import pytest
from automata import FIRST_INCLUDING, LAST_EXCLUDING, set_states, states_of
from pydantic import ValidationError
from saturation import PATTERNS, SHOOTER, recovery, saturated_rack, shuttle, sizes_by_tick
from scripted import Tank, drive, hit_rates, new_rack, play_round, show

from gunrack.arena.match import play_match
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.guns import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS
from gunrack.guns.catalog import gun_class
from gunrack.guns.tsetlin.inputs import READINGS
from gunrack.guns.tsetlin.machine import teach_class, vote
from gunrack.guns.tsetlin.rules import condition, rules
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING

GUNS = ("tsetlin", "tm-pattern", "tm-horizon")
each_gun = pytest.mark.parametrize("name", GUNS)


def trained(*names, ticks=400, **options):
    rack = new_rack(*names, **options)
    play_round(rack, SHOOTER, shuttle(ticks))
    return rack


def test_untaught_tsetlin_aims_as_linear_does():
    rack = trained("tsetlin", "linear", ticks=10)
    assert rack.aims["angle"][0, :4] == pytest.approx(rack.aims["angle"][1, :4])
    assert not rack.aims["confidence"].any()


def test_a_still_target_gives_no_feedback_and_is_never_missed():
    rack = new_rack(*GUNS)
    assert set(hit_rates(rack, SHOOTER, [Tank(100, 500)] * 300).values()) == {1}
    assert [gun.clause_sizes().any() for gun in rack.guns.values()] == [False, True, False]


@each_gun
@pytest.mark.parametrize("pattern", PATTERNS)
def test_clauses_stay_short_against_a_pattern_and_fire(name, pattern):
    sizes = sizes_by_tick(rack := new_rack(name), PATTERNS[pattern])
    assert 1 <= sizes[-1] < 10
    assert sizes[sizes > 0].mean() < 10
    assert rack.aims_at_launch["confidence"].any()


def test_tsetlin_corrects_linear_against_a_pattern():
    rates = hit_rates(new_rack("tsetlin", "linear"), SHOOTER, shuttle(600), after=300)
    assert rates["tsetlin"] > rates["linear"] + 0.2


@each_gun
def test_a_gun_hits_a_pattern_more_often_than_with_shuffled_labels(name):
    true, shuffled = (
        hit_rates(new_rack(name, guns={name: {"shuffle_labels": shuffle}}), SHOOTER, shuttle(1500), after=500)[name]
        for shuffle in (False, True)
    )
    assert true > shuffled + 0.15


def test_a_saturated_machine_aims_as_linear_does_and_then_recovers():
    rack = saturated_rack("tsetlin")
    assert (sizes_by_tick(rack, shuttle(25)) == 131).all()
    assert rack.aims["angle"][0, :4] == pytest.approx(rack.aims["angle"][1, :4])
    ticks = recovery(rack, shuttle(600))
    assert ticks["first vote"] < ticks["as short"] < 300
    rates = hit_rates(rack, SHOOTER, shuttle(400))
    assert rates["tsetlin"] > rates["linear"] + 0.2


def test_each_result_is_taught_in_full_with_its_own_inputs_however_long_the_flight():
    thresholds = {"distance": tuple(range(5800, 6400, 5)), "flight": tuple(range(300, 600, 3))}
    rack = new_rack("tm-pattern", arena=(5000, 5000), guns={"tm-pattern": {"inputs": thresholds, "rehearsals": 0}})
    gun, at_launch, expected = rack.guns[0], {}, []
    twin = copy.deepcopy(gun.machine)
    for turn, target in enumerate(drive(Tank(4400, 4200, 0, 8), [(8, 2.1)] * 1500), 1):
        show(rack, turn, Tank(20, 20), target)
        at_launch[turn] = gun.senses.literals[rack.scene.slot].copy()
        expected += [at_launch[wave["turn"]][wave["bin"]] for wave in rack.passed]
        assert (rack.passed["flight"] > 300).all()
    assert len({literals.tobytes() for literals in expected}) > 300
    assert np.array_equal(gun.samples.literals[: gun.samples.training["taught"][0]], expected)
    for literals, label in zip(expected, gun.samples.labels.tolist(), strict=False):
        teach_class(twin.automata, twin.dials[0], literals, label)
    assert np.array_equal(twin.automata, gun.machine.automata)
    assert rack.trace_misses == 0


@pytest.mark.parametrize("name", ["tsetlin", "tm-horizon"])
def test_a_correcting_gun_learns_from_the_inputs_at_fire_time(name):
    rack = new_rack(name, arena=(5000, 5000), guns={name: {"dead_zone": 0}})
    gun, at_launch, expected = rack.guns[0], {}, []
    for turn, target in enumerate(drive(Tank(4400, 4200), ([(8, 4)] * 30 + [(-3, 5)] * 17) * 20), 1):
        show(rack, turn, Tank(20, 20), target)
        at_launch[turn] = gun.senses.literals[rack.scene.slot].copy()
        expected += [at_launch[wave["turn"]][wave["bin"]] for wave in rack.passed for _ in gun.meanings]
    assert len(expected) > 1000
    assert np.array_equal(gun.samples.literals[: gun.samples.training["taught"][0]], expected)


@each_gun
def test_real_shots_and_virtual_aims_change_nothing_in_a_gun(name):
    quiet, firing, lean = new_rack(name), new_rack(name), new_rack(name, virtual=False)
    for turn, target in enumerate(shuttle(300), 1):
        show(quiet, turn, SHOOTER, target)
        for rack in (firing, lean):
            show(rack, turn, SHOOTER, target, shot_gun=0, shot_power=1.7 if turn % 2 else 2.0)
        assert quiet.aims[0, :4].tolist() == firing.aims[0, :4].tolist()
        assert lean.aims[0, 4].tolist() == firing.aims[0, 4].tolist()
        assert (firing.aims["angle"][0, 4] == firing.aims["angle"][0, 2]) or turn % 2


def test_confidences_are_those_of_the_votes():
    rack = new_rack(*GUNS, guns={"tsetlin": {"threshold": 3}})
    clamped = False
    for turn, target in enumerate(drive(Tank(400, 300), ([(8, 4)] * 30 + [(-3, 5)] * 17) * 6), 1):
        show(rack, turn, SHOOTER, target)
        residual, pattern, horizon = (
            np.array([vote(gun.machine.automata, bank, literals) for bank in range(len(gun.meanings))])
            for gun in rack.guns.values()
            for literals in [gun.senses.literals[rack.scene.slot, 1]]
        )
        clamped |= abs(residual).max() > 3
        expected = np.hypot(*residual.clip(-3, 3)), pattern.max(), abs(horizon[0]) / 64
        assert rack.aims["confidence"][:, 1] == pytest.approx(expected)
        assert rack.aims["weight"][1, 1] == pattern.clip(0).sum()
    assert clamped


def test_tm_patterns_distribution_peaks_at_its_aim_and_confidence():
    rack = trained("tm-pattern", distributions=True)
    for aim, distribution in zip(rack.aims[0, :4], rack.distributions[0], strict=False):
        place = int(DISTRIBUTION_BINS / 2 + (aim["angle"] - rack.scene.bearing) / DISTRIBUTION_BIN_DEGREES)
        assert distribution[place] == distribution.max() == aim["confidence"] > 0
        assert distribution.min() == 0


def test_readings_describe_the_target_along_its_own_travel():
    rack = new_rack("tsetlin", powers=(2.0,))
    play_round(rack, SHOOTER, drive(Tank(480, 340, 0, -8), [(-8, 0)] * 10))
    readings = dict(zip(READINGS, rack.guns[0].senses.readings, strict=True))
    expected = {"speed": 8, "acceleration": 0, "lateral_speed": 8, "advancing_speed": 0, "distance": 280, "flight": 20}
    expected |= {"room_ahead": 382, "flights_to_wall_ahead": 382 / 160, "speed_4_ago": 8, "progress_in_8": 64}
    assert {name: readings[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_a_clause_reads_as_its_tightest_bounds():
    gun = new_rack("tsetlin", guns={"tsetlin": {"inputs": {"lateral_speed": (2, 4, 6), "room_ahead": (50, 90)}}}).guns[
        0
    ]
    states = np.full_like(states_of(gun.machine), LAST_EXCLUDING)
    states[0, 0, 0, [0, 1]] = states[0, 0, 1, [2, 3, 4]] = FIRST_INCLUDING
    set_states(gun.machine, states)
    assert (
        condition(gun.senses.inputs, gun.machine.automata[0, 7, :, 0]) == "4 < lateral speed <= 6 and room ahead <= 50"
    )
    assert gun.clause_sizes()[0, 0] == gun.clause_sizes().sum() == 5


def test_a_rule_is_scored_on_the_remembered_results_of_its_own_bank():
    gun = new_rack("tsetlin", guns={"tsetlin": {"inputs": {"speed": (6,)}}}).guns[0]
    states = np.full_like(states_of(gun.machine), LAST_EXCLUDING)
    states[0, [1, 3], 0, 0] = FIRST_INCLUDING
    set_states(gun.machine, states)
    fast, slow, behind, ahead, out = 1, 1 << 32, 0, 1, 3
    samples = [(fast, behind)] * 3 + [(fast, ahead)] + [(slow, ahead)] * 6 + [(fast, out)] * 5
    gun.samples.literals[:15, 0], gun.samples.labels[:15] = zip(*samples, strict=True)
    gun.samples.training["taught"] = 15
    (rule,) = rules(gun)
    assert (rule.condition, rule.conclusion, rule.clauses) == ("speed > 6", "further behind", 2)
    assert (rule.fires, rule.right, rule.base_rate) == pytest.approx((40, 75, 30))


@each_gun
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"inputs": {"sped": (1,)}}, 'did you mean "speed"'),
        ({"inputs": {}}, "1 to 1024 thresholds"),
        ({"clauses": 7}, "multiple of 2"),
        ({"threshold": 0}, "greater than or equal to 1"),
    ],
)
def test_bad_settings_are_refused(name, settings, message):
    with pytest.raises(ValidationError, match=message):
        gun_class(name).Settings.model_validate(settings)


def live_hits(opponent, **setup):
    brain = Brain(load_settings("only:tsetlin", ["rack.guns=[tsetlin,linear]", "rack.virtual=true"]), 0)
    play_match([brain, SPARRING[opponent](0)], GameSetup(number_of_rounds=3, **setup), 0)
    (rack,) = brain.racks.values()
    assert rack.trace_misses == 0 < rack.tally["samples"].min()
    return rack.tally["hits"].sum(axis=1), rack.aims_at_launch["angle"].swapaxes(0, 1)


def test_live_against_the_linear_bot_tsetlin_parts_from_the_linear_gun():
    hits, angles = live_hits("linear")
    assert hits[0] != hits[1]
    assert abs(angles[0] - angles[1]).max() > 1


def test_live_against_the_duck_tsetlin_hits_as_often_as_linear():
    hits, _ = live_hits("sitting-duck")
    assert hits[0] == hits[1] > 0


def test_live_in_the_largest_arena_no_result_loses_its_trace():
    hits, _ = live_hits("linear", arena_width=5000, arena_height=5000)
    assert hits.all()
