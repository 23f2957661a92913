import json
from dataclasses import replace

import numpy as np
import pytest
from recorded import battle, counts, example_rounds, play_recorded, save, scripted_lines, shoot
from scripted import Tank, drive

from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.guns.catalog import BUILT_IN
from gunrack.lab.range.replay import Replay, find_targets
from gunrack.lab.range.settings import replay_settings
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING


@pytest.mark.parametrize(
    ("opponent", "samples", "hits"), [("corners", 15_172, 3_094), ("raiko", 38_528, 8_724), ("spinbot", 23_296, 7_616)]
)
def test_head_on_gives_the_check_values(opponent, samples, hits):
    document = shoot(battle(f"test/drussgt-vs-{opponent}"), "head-on", target="dRUSSgt")
    assert counts(document) == [("DrussGT", "head-on", samples, hits)]
    assert document["files"][0]["trace_misses"] == 0


def test_knn_beats_the_plain_knns_mean_on_six_duels():
    duels = [f"test/drussgt-vs-{opponent}" for opponent in ("corners", "raiko", "spinbot")]
    duels += [f"other/{name}" for name in ("cassiusclay-vs-komarious", "raiko-vs-floodht", "walls-vs-velocibot")]
    files = [file for path in list(map(battle, duels)) for file in shoot(path, "knn")["files"]]
    assert np.mean([file["guns"]["knn"]["hit_rate"] for file in files]) >= 38.8


@pytest.fixture(scope="module", params=[["orbiter"], ["circler", "linear", "oscillator"]], ids=["duel", "melee"])
def live(request, tmp_path_factory):
    brain = Brain(load_settings(overrides=["rack.powers=[0.7, 2.5]", "guns.knn.neighbours=7"]), seed=41)
    opponents = [SPARRING[name](3) for name in request.param]
    report, _ = play_recorded(brain, 41, opponents, tmp_path_factory.mktemp("live"), rounds=2)
    assert report.faults == 0
    return report, brain.racks


def test_replaying_a_live_recording_gives_the_live_counts_of_every_gun(live):
    report, racks = live
    document = shoot(report.recording)
    assert counts(document) == [
        (f"opponent {id_}", gun, tally["samples"].sum(), tally["hits"].sum())
        for id_, rack in sorted(racks.items())
        for gun, tally in zip(BUILT_IN, rack.tally, strict=True)
    ]
    assert document["guns"]["tsetlin"]["hits"] > 0
    unseen = sum(rack.tally["interpolated_samples"][0].sum() for rack in racks.values())
    assert document["guns"]["head-on"]["interpolated"]["samples"] == unseen


def test_the_recorded_seed_and_settings_hold_unless_others_are_given(live):
    path = live[0].recording
    own, same, other = (shoot(path, "tm-pattern", seed=seed)["guns"] for seed in (None, 41, 0))
    assert own == same != other
    settings, _ = replay_settings(Recording(path), ["knn"], ["guns.knn.neighbours=50"])
    assert (settings.rack.powers, settings.guns["knn"]) == ((0.7, 2.5), {"neighbours": 50})


def test_a_bots_recording_without_its_first_line_needs_only_the_arena(live, tmp_path):
    path = live[0].recording
    headless = save(tmp_path / "headless.jsonl", path.read_text().splitlines()[1:])
    again = shoot(headless, "linear", arena=(800, 600), overrides=["rack.powers=[0.7, 2.5]"])
    assert counts(again) == counts(shoot(path, "linear"))


def with_settings(live, tmp_path, change):
    header, *lines = live[0].recording.read_text().splitlines()[:150]
    header = json.loads(header)
    change(header["settings"])
    return save(tmp_path / "old.jsonl", [json.dumps(header), *lines])


def test_a_recorded_setting_that_is_gone_is_noted_and_the_rest_still_hold(live, tmp_path):
    def age(settings):
        settings["wings"] = {"span": 3}
        settings["rack"] |= {"colour": "red", "guns": ["knn", "blunderbuss"], "rolling_window": -1}
        settings["guns"]["knn"]["flavour"] = 1

    recording = Recording(with_settings(live, tmp_path, age))
    settings, seed = replay_settings(recording)
    assert (settings.rack.guns, settings.rack.powers, seed) == (("knn",), (0.7, 2.5), 41)
    assert settings.guns["knn"] == {"neighbours": 7}
    for named in ("wings no longer exists", "rack.colour", "guns.knn.flavour", "blunderbuss", "rolling_window"):
        assert sum(named in note for note in recording.notes) == 1


def test_a_gun_file_that_a_recording_names_is_never_run(live, tmp_path):
    (gun := tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")

    def lay_trap(settings):
        settings["rack"]["guns"] = ["linear", f"{gun}:Trap"]
        settings["policy"] = {"kind": "only", "gun": f"{gun}:Trap"}
        settings["guns"] = {f"{gun}:Trap": {}}

    document = shoot(with_settings(live, tmp_path, lay_trap))
    assert list(document["guns"]) == ["linear"]
    assert any("trap.py:Trap" in note for note in document["notes"])
    assert not (tmp_path / "sprung").exists()


def aims_by_tick(path):
    recording = Recording(path)
    replay = Replay(recording, *replay_settings(recording), targets=find_targets(recording, "DrussGT"))
    (rack,) = replay.racks.values()
    aims = [rack.aims[:, :-1].copy() for _ in replay]
    assert not rack.benched
    return aims


@pytest.mark.parametrize("t", [40, 130, 230])
def test_no_gun_sees_the_future(tmp_path, t):
    start, *lines = example_rounds(1, 2)
    ticks = [json.loads(line) for line in lines if "TickEvent" in line][: t + 4]
    before = aims_by_tick(save(tmp_path / "before", [start, *map(json.dumps, ticks)]))
    for at, tick in enumerate(ticks):
        for tank in tick["botStates"]:
            if at > (t if tank["name"] == "DrussGT" else t + 1):
                tank |= {"x": 800 - tank["x"], "direction": 77, "speed": -3, "energy": 5, "gunHeat": 1}
        if at > t:
            tick["events"] = []
    after = aims_by_tick(save(tmp_path / "after", [start, *map(json.dumps, ticks)]))
    assert all(np.array_equal(one, other) for one, other in zip(before[: t + 1], after, strict=False))
    assert (before[t + 1]["angle"] != after[t + 1]["angle"]).all()


def test_in_melee_each_wave_leaves_from_the_tank_that_was_nearest(tmp_path):
    tracks = {"Duck": [Tank(400, 300)] * 120, "Near": [Tank(400, 400)] * 30, "Far": [Tank(100, 300)] * 120}
    tracks["Runner"] = drive(Tank(780, 300, 180, 3), [(3, 0)] * 99)
    recording = Recording(save(tmp_path / "melee", scripted_lines(tracks)))
    replay = Replay(recording, *replay_settings(recording, ["head-on"]), targets=find_targets(recording, "duck"))
    origins = {wave["turn"]: (wave["x"], wave["y"]) for _ in replay for wave in replay.racks[1].passed}
    assert origins[29] == (400, 400)
    assert origins[30] == pytest.approx((780 - 3 * 30, 300))
    assert origins[99] == pytest.approx((780 - 3 * 99, 300))
    assert origins[100] == (100, 300)
    tally = replay.racks[1].tally
    assert tally["hits"].sum() == tally["samples"].sum()


def test_every_tank_is_a_target_and_a_tick_counts_once_for_each(tmp_path):
    still = Tank(100, 100)
    tracks = {"A": [still] * 60, "B": [replace(still, x=200)] * 60, "C": [replace(still, y=200)] * 25}
    document = shoot(save(tmp_path / "melee", scripted_lines(tracks)), "linear")
    assert [(file["target"], file["ticks"]) for file in document["files"]] == [("A", 60), ("B", 60), ("C", 25)]
    assert document["ticks"] == 145


def test_namesakes_are_both_targets_and_an_unknown_target_lists_those_there_are(tmp_path):
    lines = scripted_lines({"Twin": [Tank(100, 100)], "Other": [Tank(200, 100)]})
    recording = Recording(save(tmp_path / "twins", [line.replace("Other", "Twin") for line in lines]))
    assert (find_targets(recording, "twin"), find_targets(recording, "twin #2")) == ([1, 2], [2])
    with pytest.raises(GunrackError, match=r'twins, line 1: unknown target "Tin".* Twin, Twin \(2\)'):
        find_targets(recording, "Tin")
