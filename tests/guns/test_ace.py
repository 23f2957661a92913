import math
import re
from pathlib import Path

import numpy as np
import pytest
from scripted import Tank, drive, hit_rates, new_rack, play_round, show

from gunrack.bot.presets import load_settings
from gunrack.guns import DISTRIBUTION_BIN_DEGREES
from gunrack.guns.ace import features, play_it_forward
from gunrack.guns.ace.bins import BINS, cover
from gunrack.guns.ace.evidence import BULLETS, VIEW_KINDS, add_evidence, new_evidence, weigh
from gunrack.guns.ace.model import ACE
from gunrack.lab.range.replay import Replay
from gunrack.lab.range.settings import replay_settings
from gunrack.learn.dense import dense, descend
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording
from gunrack.world.waves import FLYING, HIT_TARGET, WAVE

SHOOTER = Tank(400, 60)
UNSEEN_BATTLE = Path(__file__).parents[2] / "recordings" / "examples" / "test" / "drussgt-vs-corners.battle.gz"


def shuttle(laps, ticks=25):
    return drive(Tank(330, 450), ([(8, 0)] * ticks + [(1e-9, 0)] * 4 + [(-8, 0)] * ticks + [(-1e-9, 0)] * 4) * laps)


def test_a_layer_is_a_matrix_product_and_descends_its_gradient():
    rng = np.random.default_rng(0)
    layer, errors = rng.normal(size=(6, 4)).astype("f4"), rng.normal(size=4).astype("f4")
    inputs, outputs, back = np.array([1, 0, 2, 0.5, 0], "f4"), np.zeros(4, "f4"), np.zeros(5, "f4")
    dense(inputs, layer, outputs, True)
    assert outputs == pytest.approx(np.maximum(inputs @ layer[:-1] + layer[-1], 0), abs=1e-6)
    before = layer.copy()
    descend(inputs, layer, errors, back, 0.1)
    assert layer == pytest.approx(before - 0.1 * np.outer([*inputs, 1], errors), abs=1e-6)
    assert back == pytest.approx(before[:-1] @ errors * (inputs > 0), abs=1e-6)


def test_an_interval_covers_its_end_bins_in_part():
    bins = np.zeros(BINS, "f4")
    cover(bins, -0.5 / BINS, 5 / BINS, 2.0)
    assert bins[BINS // 2 - 2 : BINS // 2 + 4].tolist() == [0, 0.5, 2, 2, 1, 0]


def test_a_wall_shortens_the_reach_on_its_side_only():
    rack = new_rack("head-on")
    show(rack, 1, Tank(782, 100), Tank(782, 400))  # anticlockwise is into the field
    inputs = np.zeros(features.INPUTS, "f4")
    features.describe_shot(rack.scene.record, np.zeros(features.SITUATION, "f4"), 14.0, inputs)
    assert (
        inputs[[features.INPUT_NAMES.index(f"escape_{way}") for way in ("ahead", "behind")]] + 3
    ) / 4 == pytest.approx([1, 0], abs=0.02)


def test_ace_never_misses_a_tank_that_stands_still():
    assert hit_rates(new_rack("ace"), SHOOTER, [Tank(100, 500)] * 300, after=60)["ace"] == 1


@pytest.mark.parametrize(("speed", "turn_rate"), [(8, 4), (5, -6), (-8, 3)])
def test_ace_hits_a_tank_on_a_circle_within_a_hundred_turns(speed, turn_rate):
    track = drive(Tank(400, 400, 90 if speed * turn_rate > 0 else 270, speed), [(speed, turn_rate)] * 300)
    assert hit_rates(new_rack("ace"), SHOOTER, track, after=100)["ace"] > 0.97


def test_ace_solves_a_shuttle_that_defeats_a_lead_and_is_sure_of_it():
    rack = new_rack("ace", "linear")
    rates = hit_rates(rack, SHOOTER, shuttle(8), after=200)
    assert rates["ace"] > 0.97 > 0.4 > rates["linear"]
    assert rack.aims[0, :4]["confidence"].min() > 0.8


def test_ace_learns_a_new_habit_once_its_memories_have_wrapped_round():
    rack = new_rack("ace", virtual=False)
    play_round(rack, SHOOTER, shuttle(play_it_forward.TRAIL_LENGTH // 58 + 10))
    aims, hits = {}, []
    for turn, target in enumerate(shuttle(24, ticks=18), 1):
        show(rack, turn, SHOOTER, target, 2, shot_gun=0, shot_power=2.0)
        aims[turn] = rack.aims[0, -1]["angle"] - rack.scene.bearing
        for wave in rack.passed[(rack.passed["bin"] == 2) & (rack.passed["turn"] > 800)]:
            hits.append(wave["low"] <= aims[wave["turn"]] <= wave["high"])
    assert np.mean(hits) == 1
    assert not rack.benched


def test_a_hit_raises_the_evidence_of_bullets_at_its_angle_and_a_miss_does_not():
    evidence = new_evidence(ACE.load())
    situations, of_bullets = np.zeros((1, features.SITUATION), "f4"), np.equal(VIEW_KINDS, BULLETS)
    shot = np.zeros(1, WAVE)
    shot[["bullet_speed", "distance", "orbit", "low", "high", "bullet_offset"]] = 16, 500, -1, 13, 17, 15
    shot["bullet_fate"] = FLYING
    assert not add_evidence(evidence, situations, shot)
    weigh(evidence, situations[0])
    assert np.ptp(evidence.votes[of_bullets], axis=1).max() == 0
    shot["bullet_fate"] = HIT_TARGET
    assert add_evidence(evidence, situations, shot)
    weigh(evidence, situations[0])
    # 15 of 30 degrees, against the orbit: guess factor -0.5, between two bins.
    assert set(evidence.votes.argmax(1)) <= {BINS // 4 - 1, BINS // 4}


def test_real_shots_change_no_aim_and_need_no_virtual_bullets():
    plain, shooting, lean = new_rack("ace"), new_rack("ace"), new_rack("ace", virtual=False)
    for turn, target in enumerate(shuttle(5), 1):
        shot = {"shot_gun": 0, "shot_power": 2.0} if turn % 3 else {}
        show(plain, turn, SHOOTER, target)
        show(shooting, turn, SHOOTER, target, **shot)
        show(lean, turn, SHOOTER, target, **shot)
        assert (plain.aims[:, :4] == shooting.aims[:, :4]).all()
        assert not shot or plain.aims[0, 2] == shooting.aims[0, -1] == lean.aims[0, -1]


def test_the_distribution_and_the_shots_chances_peak_at_the_aim():
    rack = new_rack("ace", distributions=True)
    for turn, target in enumerate(shuttle(5)[:240], 1):
        show(rack, turn, SHOOTER, target, shot_gun=0, shot_power=1.5)
    aim, distribution = rack.aims[0, -1], rack.distributions[0, -1]
    offset = aim["angle"] - rack.scene.bearing
    offsets = (np.arange(len(distribution)) + 0.5) * DISTRIBUTION_BIN_DEGREES - 45
    assert abs(offset) > 5
    assert abs(offsets[distribution.argmax()] - offset) < math.degrees(18 / rack.scene.distance)
    assert distribution.max() == pytest.approx(aim["confidence"])
    assert rack.guns[0].shot_chances(offsets) == pytest.approx(distribution, abs=0.05)
    assert rack.guns[0].shot_chances(np.array([offset, 60, -170])) == pytest.approx([aim["confidence"], 0, 0])


@pytest.mark.parametrize("target", [Tank(400, 60), Tank(400, 61, 90, -8), Tank(18, 18, 225, 8), Tank(782, 582, 0, 8)])
def test_ace_does_not_fault_on_top_of_its_target_or_with_it_pressed_into_a_corner(target):
    rack = new_rack("ace", distributions=True)
    play_round(rack, SHOOTER, [target] * 150)
    assert not rack.benched
    assert np.isfinite(rack.distributions).all()


def test_ace_hits_a_circle_that_it_sees_only_every_fifth_tick():
    track = drive(Tank(400, 400, 90, 6), [(6, 4)] * 1000)
    assert hit_rates(new_rack("ace"), SHOOTER, [None if i % 5 else t for i, t in enumerate(track)], 400)["ace"] > 0.9


def test_on_an_unseen_battle_ace_beats_knn_and_its_confidence_is_its_hit_rate():
    recording = Recording(UNSEEN_BATTLE)
    replay, results = Replay(recording, replay_settings(recording, ["ace", "knn"])[0]), []
    for step in replay:
        for rack in (replay.racks[target] for target in step.observed):
            aims = rack.aims_at_launch[rack.passed["slot"], 0, rack.passed["bin"]]
            offsets = (aims["angle"] - rack.passed["bearing"] + 180) % 360 - 180
            results.append([aims["confidence"], (rack.passed["low"] <= offsets) & (offsets <= rack.passed["high"])])
    confidences, hits = np.concatenate(results, axis=1)
    for third in np.array_split(np.argsort(confidences), 3):
        assert confidences[third].mean() == pytest.approx(hits[third].mean(), abs=0.08)
    for rack in replay.racks.values():
        assert rack.tally["hits"][0].sum() > rack.tally["hits"][1].sum()


def test_a_model_file_that_cannot_be_used_is_refused_by_name(tmp_path):
    (text := tmp_path / "text.npz").write_text("not an archive")
    ACE.save(ACE.load() | {"mixing": np.zeros((2, 2), "f4")}, small := tmp_path / "small.npz")
    for path, cause in (
        (text, "not a file from"),
        (tmp_path / "absent.npz", "cannot be read"),
        (small, "gunrack fit ace"),
    ):
        with pytest.raises(GunrackError, match=f"{re.escape(path.name)}: .*{cause}"):
            ACE.load(path)
        with pytest.raises(GunrackError, match=cause):
            load_settings("champion", [f"guns.ace.model={path.as_posix()}"])
