import csv
import tracemalloc

import numpy as np
import pytest
from pyarrow import parquet
from recorded import QUITTER, counts, example_rounds, save, scripted_lines, shoot
from scipy import stats
from scripted import Tank, drive

from gunrack.lab.range import samples
from gunrack.lab.range.clusters import hit_rate
from gunrack.royale.errors import GunrackError
from gunrack.royale.events import BulletFiredEvent
from gunrack.royale.reader import Recording


@pytest.fixture
def duel(tmp_path):
    return save(tmp_path / "duel.battle", example_rounds(1, 3))


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_with_equal_rounds_the_interval_is_students_on_their_rates():
    hits = np.array([12, 40, 33, 7, 25, 29])
    expected = stats.ttest_1samp(hits / 2, 0).confidence_interval()
    assert hit_rate(hits, np.full(6, 200))["interval"] == pytest.approx(expected)


def test_one_round_gives_no_interval_and_none_gives_no_rate():
    assert hit_rate(np.array([5, 0]), np.array([20, 0])) == {"samples": 20, "hits": 5, "hit_rate": 25, "interval": None}
    assert hit_rate(np.zeros(0), np.zeros(0))["hit_rate"] is None


def test_the_rows_add_up_to_every_figure_of_the_report(duel, tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "BATCH", 500)
    document = shoot(duel, "linear", "knn", rows=tmp_path / "rows.csv")
    rows = read_csv(tmp_path / "rows.csv")
    assert len(rows) == sum(count[2] for count in counts(document))
    assert all((float(row["hit_from"]) <= float(row["aim"]) <= float(row["hit_to"])) == int(row["hit"]) for row in rows)
    assert {row["share"] for row in rows if row["gun"] == "linear"} == {""}
    knn, rate = [row for row in rows if row["gun"] == "knn"], document["guns"]["knn"]
    assert all(0 <= float(row["share"] or 0) <= 1.001 for row in knn)
    for figure, chosen in (
        (rate, knn),
        (rate["firing"], [row for row in knn if row["fired"] == "1"]),
        (rate["by_lateral_speed"]["7+"], [row for row in knn if abs(float(row["lateral_speed"])) >= 7]),
        (rate["by_wall_room"]["0-50"], [row for row in knn if float(row["room_ahead"]) < 50]),
        (rate["by_power"]["2"], [row for row in knn if float(row["power"]) == 2]),
        (rate["by_distance"]["150-300"], [row for row in knn if 150 <= float(row["range"]) < 300]),
    ):
        by_round = [[int(row["hit"]) for row in chosen if row["round"] == number] for number in "123"]
        hits, sizes = np.array([(sum(each), len(each)) for each in by_round]).T
        assert (figure["hits"], figure["samples"]) == (hits.sum(), sizes.sum())
        assert figure["interval"] == pytest.approx(hit_rate(hits, sizes)["interval"])


def test_parquet_holds_the_same_rows_as_csv(duel, tmp_path):
    for name in ("rows.csv", "rows.parquet"):
        shoot(duel, "linear", "knn", target="drussgt", rows=tmp_path / name)
    table, rows = parquet.read_table(tmp_path / "rows.parquet").to_pydict(), read_csv(tmp_path / "rows.csv")
    assert list(table) == list(rows[0])
    for column, values in table.items():
        texts = [row[column] for row in rows]
        if isinstance(values[0], str):
            assert values == texts
        else:
            assert np.allclose(np.array(values, float), [float(text or "nan") for text in texts], 1e-6, 1e-9, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["duel.battle", "rows.csv", "rows.parquet"]


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    tracks = {'=HYPERLINK("x"),\n1': [Tank(100, 100)] * 20, "@Ünï": [Tank(200, 100)] * 20}
    shoot(save(tmp_path / "duel", scripted_lines(tracks)), "head-on", rows=tmp_path / "rows.csv")
    assert {row["target"] for row in read_csv(tmp_path / "rows.csv")} == {f"'{name}" for name in tracks}


def test_a_failed_run_leaves_the_earlier_rows_alone(duel, tmp_path):
    (out := tmp_path / "rows.csv").write_text("earlier")
    save(duel, [*example_rounds(1, 2), "garbage", "{}"])
    with pytest.raises(GunrackError, match="not JSON"):
        shoot(duel, "linear", rows=out)
    assert out.read_text() == "earlier"
    with pytest.raises(GunrackError, match=r"\.csv or \.parquet"):
        shoot(duel, "linear", rows=duel)


def test_a_users_gun_that_fails_is_benched_and_counted_only_until_then(tmp_path, capsys):
    (tmp_path / "gun.py").write_text(QUITTER)
    path = save(tmp_path / "duel", scripted_lines({"A": [Tank(100, 100)] * 100, "B": [Tank(200, 100)] * 100}))
    document = shoot(path, f"{tmp_path / 'gun.py'}:Quitter", "head-on", target="a", overrides=["rack.powers=[3]"])
    # At 11 px a tick a wave is past 100 + 18 px when k = 11, twelve ticks after its aim.
    assert counts(document) == [("A", "Quitter", 60 - 12, 60 - 12), ("A", "head-on", 100 - 12, 100 - 12)]
    assert (document["ranking"], document["guns"]["Quitter"]["hit_rate"]) == (["head-on"], None)
    assert "tired" in document["notes"][0]
    assert capsys.readouterr().out == ""


def test_two_workers_give_one_workers_result(duel):
    assert shoot(duel, "knn", workers=2)["files"] == shoot(duel, "knn")["files"]


def test_memory_is_flat_on_a_file_ten_times_the_size(tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "BATCH", 500)
    tracks, peaks = {"A": [Tank(100, 100)] * 200, "B": [Tank(200, 100)] * 200}, []
    for rounds in (1, 2, 20):  # the first loads the kernels
        path = save(tmp_path / "duel", scripted_lines(tracks, rounds))
        tracemalloc.start()
        shoot(path, "head-on", target="a", rows=tmp_path / "rows.csv")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


def test_an_interval_stays_within_0_and_100():
    assert hit_rate(np.array([0, 0, 90]), np.full(3, 100))["interval"] == [0, 100]


def test_the_difference_is_paired_by_round(duel, tmp_path):
    document = shoot(duel, "head-on", "knn", rows=tmp_path / "rows.csv")
    best, other = document["ranking"]
    by_round = np.zeros((3, 2))
    for row in read_csv(tmp_path / "rows.csv"):
        by_round[int(row["round"]) - 1] += (int(row["hit"]), 1) if row["gun"] == other else (-int(row["hit"]), 0)
    value = 100 * by_round[:, 0].sum() / by_round[:, 1].sum()
    without_each = 100 * np.divide(*(by_round.sum(axis=0) - by_round).T)
    margin = stats.t.ppf(0.975, 2) * np.sqrt(2 * without_each.var())
    assert document["baseline"] == best
    assert document["guns"][other]["difference"]["interval"] == pytest.approx([value - margin, value + margin])


def test_a_firing_tick_is_two_before_its_bullet_is_first_seen(duel, tmp_path):
    shoot(duel, "head-on", target="Ram Fire", rows=tmp_path / "rows.csv")
    firing = {(int(row["round"]), int(row["tick"])) for row in read_csv(tmp_path / "rows.csv") if row["fired"] == "1"}
    recording = Recording(duel)
    fired = {
        (tick.round_number, tick.turn_number - 2)
        for tick in recording
        for event in getattr(tick, "events", ())
        if type(event) is BulletFiredEvent and recording.names[event.bullet.owner_id] == "DrussGT"
    }
    assert firing <= fired
    assert len(firing) > 0.8 * len(fired) > 0


def test_a_row_holds_the_scene_that_it_was_aimed_in(tmp_path):
    tracks = {"A": drive(Tank(400, 100, 90, 8), [(8, 0)] * 55), "B": [Tank(100, 108)] * 56}
    document = shoot(save(tmp_path / "duel", scripted_lines(tracks)), "head-on", target="a", rows=tmp_path / "rows.csv")
    row = next(row for row in read_csv(tmp_path / "rows.csv") if (row["tick"], row["power"]) == ("2", "2.0"))
    expected = {"target_y": 108, "bearing": 0, "lateral_speed": 8, "room_ahead": 582 - 108, "room_behind": 108 - 18}
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected)
    assert float(row["guess_factor"]) == pytest.approx(1, abs=0.05)  # full speed at right angles
    assert document["guns"]["head-on"]["error"]["guess_factor"]["value"] < -0.8


def test_from_a_later_round_only_its_samples_count(duel, tmp_path):
    shoot(duel, "knn", rows=tmp_path / "rows.csv")
    later = [int(row["hit"]) for row in read_csv(tmp_path / "rows.csv") if row["round"] == "3"]
    rate = shoot(duel, "knn", from_round=3)["guns"]["knn"]
    assert (rate["samples"], rate["hits"]) == (len(later), sum(later))
