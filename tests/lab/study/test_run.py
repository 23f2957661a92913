import gzip
import json

import pytest
from browser import NARROW, assert_fits, opened
from recorded import EXAMPLES, counts, example_rounds, play_recorded, save, shoot

from gunrack.bot.presets import load_settings
from gunrack.lab.range import samples
from gunrack.lab.range.jobs import plan
from gunrack.lab.study.page import study_page
from gunrack.lab.study.run import run_study
from gunrack.royale.errors import GunrackError
from gunrack.sparring.catalog import SPARRING

NAME = '</script><img src=x onerror="alert(1)">&amp;'
GUNS = '''
from gunrack.guns import Gun

class Hedger(Gun):
    """Aims wide, but nearly as much of its distribution is on a bin that sweeps to and fro."""
    name = "<b>hedger</b>"
    has_distribution = True
    wide = 40

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + self.wide
        aims.confidence[:] = 1 + scene.turn % 2 / 10
        if aims.distribution.size:
            aims.distribution[:] = 0
            aims.distribution[:, 90 + 2 * self.wide] = aims.confidence
            aims.distribution[:, 70 + scene.turn % 40] = 0.9 * aims.confidence

class OtherHedger(Hedger):
    wide = -40

class Sweeper(Gun):
    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + (70 + scene.turn % 40 + 0.5) / 2 - 45

class Broken(Gun):
    pass
'''


def study(train, test, guns=("linear",), **options):
    return run_study(*(plan(paths, guns=guns, **options) for paths in (train, test)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "guns.py").write_text(GUNS)
    save(folder / "train", example_rounds(1, 4))
    save(folder / "test", [line.replace('"DrussGT"', json.dumps(NAME)) for line in example_rounds(5, 10)])
    return folder


@pytest.fixture(scope="module")
def document(folder):
    guns = ("linear", "knn", "guess-factor", "tsetlin", f"{folder / 'guns.py'}:Hedger")
    return study([folder / "train"], [folder / "test"], guns)


def test_the_study_counts_what_the_range_does(folder, document):
    studied = counts({"files": document["test"]})
    assert [count for count in studied if count[1] == "knn"] == counts(shoot(folder / "test", "knn"))
    assert document["pooled"]["rounds"] == 6  # both targets' samples of a round are one cluster
    assert "share" in document["pooled"]["guns"]["knn"]
    assert "share" not in document["pooled"]["guns"]["linear"]


def test_from_a_later_round_the_guns_have_still_learnt_from_the_earlier_ones(folder, document):
    later = study([EXAMPLES / "test"], [folder / "test"], ["knn", "guess-factor"], from_round=8)
    whole, later = document["test"][0]["by_round"], later["test"][0]["by_round"]
    assert later["round"] == [8, 9, 10]
    assert later["hit_rate"]["knn"] == whole["hit_rate"]["knn"][-3:]


def test_the_gate_takes_its_list_from_the_json(tmp_path):
    document = study([EXAMPLES / "train"], [EXAMPLES / "test"], ["linear", "knn"], target="DrussGT")
    (path := tmp_path / "study.json").write_text(json.dumps(document, allow_nan=False))
    assert load_settings(overrides=[f"gate.faithful={path}"]).gate.faithful == ("knn",)


def test_each_distribution_is_cast_on_the_sample_that_it_was_aimed_for(folder, monkeypatch):
    monkeypatch.setattr(samples, "BATCH", 700)
    guns = [f"{folder / 'guns.py'}:{name}" for name in ("Hedger", "OtherHedger", "Sweeper")]
    pooled = study([folder / "train"], [folder / "test"], guns)["pooled"]
    hits = {name: composite["hits"] for name, composite in pooled["composites"].items()}
    assert hits["all"] < hits["all, distributions"] == pooled["guns"]["Sweeper"]["hits"]


def test_the_page_draws_offline_and_names_stay_text(document, tmp_path):
    study_page(document, {}).write(path := tmp_path / "a study.html")
    with opened(path, NARROW) as page:
        assert_fits(page)
        assert page.locator(".chart").count() == 5 + 2 * len(document["test"])
        assert f"{NAME} in test" in " ".join(page.locator("option").all_text_contents())
        best = max(document["pooled"]["guns"].items(), key=lambda item: item[1]["hits"])[0]
        verdicts = page.locator("ul").first.inner_text()
        assert f"The best gun is {best}," in verdicts
        assert "Its members: knn, guess-factor, tsetlin, <b>hedger</b>." in verdicts
        assert "<b>hedger</b>" in page.locator(".key label").all_text_contents()
        assert page.locator("body img").count() == 0


def test_a_battle_on_both_sides_is_refused_however_it_is_saved(folder, tmp_path):
    copy = tmp_path / "other name.battle.gz"
    copy.write_bytes(gzip.compress((folder / "train").read_bytes().replace(b"\n", b"\r\n")))
    tail = save(tmp_path / "tail", example_rounds(8, 10)[1:])
    whole = save(tmp_path / "whole", example_rounds(1, 10))
    for train, test in ((folder / "train", copy), (whole, tail)):
        with pytest.raises(GunrackError, match="hold the same battle"):
            study([train], [test], arena=(800, 600))


def test_a_bots_own_view_and_the_observers_are_one_battle(folder, tmp_path):
    report, observed = play_recorded(SPARRING["linear"](1), 1, [SPARRING["circler"](1)], tmp_path, rounds=2)
    with pytest.raises(GunrackError, match="hold the same battle"):
        study([report.recording], [observed])
    assert study([folder / "train"], [report.recording, observed])["pooled"]["rounds"] == 2


def test_a_gun_that_fails_stops_the_study(folder):
    with pytest.raises(GunrackError, match='gun "Broken" failed: NotImplementedError'):
        study([folder / "train"], [folder / "test"], [f"{folder / 'guns.py'}:Broken"])
