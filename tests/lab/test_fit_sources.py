import logging

import pytest
from recorded import EXAMPLES, example_rounds, save

from gunrack.lab.fit.models import MODELS, read_samples
from gunrack.lab.fit.sources import distinct_recordings
from gunrack.royale.errors import GunrackError

CORNERS = EXAMPLES / "train" / "drussgt-vs-corners.battle.gz"


def examples(model, files):
    field = {"knn": "known", "danger": "factors", "ace": "waves"}[model]
    return sum(len(getattr(each, field)) for each in read_samples(MODELS[model], files).training)


@pytest.mark.parametrize("model", ["ace", "danger", "knn"])
def test_copies_and_overlaps_of_a_game_add_no_examples(model, tmp_path, monkeypatch):
    monkeypatch.setattr("gunrack.lab.fit.ace_trace.FEWEST_SHOTS", 0)
    whole = save(tmp_path / "whole.battle", example_rounds(1, 3, CORNERS))
    parts = [save(tmp_path / f"{first}.battle", example_rounds(first, first + 1, CORNERS)) for first in (1, 2)]
    once = examples(model, [whole])
    assert once > 10
    assert examples(model, [tmp_path]) == once
    assert examples(model, parts) == once


def test_shots_that_gunrack_fired_are_learned_from(tmp_path):
    lines = example_rounds(1, 3, CORNERS)
    ours = save(tmp_path / "ours.battle", [line.replace('"name":"', '"name":"gunrack ') for line in lines])
    assert ours.read_text().count("gunrack") > 1
    assert examples("danger", [ours]) == examples("danger", [save(tmp_path / "theirs.battle", lines)])


def test_of_four_tanks_one_only_says_when_to_stop(tmp_path, caplog):
    first = save(tmp_path / "a.battle", example_rounds(1, 1, CORNERS))
    with caplog.at_level(logging.WARNING):
        assert not read_samples(MODELS["knn"], [first]).stopping
    assert "none is held out" in caplog.text
    other = save(tmp_path / "b.battle", [line.replace('"name":"', '"name":"other ') for line in example_rounds(1, 1)])
    split = read_samples(MODELS["knn"], [first, other])
    assert (len(split.training), len(split.stopping)) == (3, 1)


def test_a_file_that_is_left_out_is_named(tmp_path, caplog):
    files = [save(tmp_path / f"{name}.battle", example_rounds(1, 1)) for name in "ab"]
    assert [recording.path for recording, _ in distinct_recordings(files)] == files[:1]
    assert "b.battle: holds the same game as" in caplog.text


def test_a_tank_is_left_out_by_the_first_words_of_its_name_and_an_unknown_one_is_an_error(tmp_path):
    lines = [line.replace('"name":"Corners', '"name":"gunrack Corners') for line in example_rounds(1, 1, CORNERS)]
    files = [save(tmp_path / "a.battle", lines)]
    assert [len(read_samples(MODELS["knn"], files, names).training) for names in ([], ["Gunrack"])] == [2, 1]
    with pytest.raises(GunrackError, match='unknown tank "gun"'):
        read_samples(MODELS["knn"], files, ["gun"])
