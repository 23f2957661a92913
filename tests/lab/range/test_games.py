import gzip
import json
import shutil

import pytest
from recorded import counts, example_rounds, play_recorded, save, shoot

from gunrack.lab.range.games import distinct_games
from gunrack.lab.range.jobs import plan
from gunrack.lab.range.scores import score
from gunrack.royale.errors import GunrackError
from gunrack.sparring.catalog import SPARRING


def play(folder, *opponents, seed=0):
    """The `linear` bot's own recording, and the observer's."""
    report, observed = play_recorded(SPARRING["linear"](1), seed, [SPARRING[each](1) for each in opponents], folder, 3)
    return report.recording, observed


@pytest.mark.parametrize("opponents", [["oscillator"], ["oscillator", "circler", "rammer"]], ids=["duel", "melee"])
def test_a_game_played_twice_and_seen_twice_gives_the_figures_of_one_observer(tmp_path, opponents):
    _, observed = play(tmp_path / "first", *opponents)
    play(tmp_path / "again", *opponents)
    together = shoot(tmp_path, "linear")
    assert together["guns"] == shoot(observed, "linear")["guns"]
    assert sum("is left out" in note for note in together["notes"]) == 3


def test_a_bots_own_view_does_not_bring_back_a_tank_that_target_leaves_out(tmp_path):
    play(tmp_path, "oscillator")
    assert [file["target"] for file in shoot(tmp_path, "linear", target="linear")["files"]] == ["linear"]


def test_games_that_only_start_alike_both_count(tmp_path):
    files = [play(tmp_path / name, name)[1] for name in ("oscillator", "circler")]
    sources, notes = distinct_games(files)
    assert [(source.game, source.repeats) for source in sources] == [(0, set()), (1, set())]
    assert not notes


def test_a_copy_is_known_with_its_ids_swapped_and_in_another_encoding(tmp_path):
    lines = example_rounds(1, 2)
    swapped = [line.replace('"id":1', '"id":3').replace('"id":2', '"id":1') for line in lines]
    assert swapped != lines
    text = "\r\n".join(json.dumps(json.loads(line)) for line in swapped)
    (tmp_path / "b.battle.gz").write_bytes(gzip.compress(text.encode()))
    first = save(tmp_path / "a.battle", lines)
    assert [source.path for source in distinct_games([tmp_path])[0]] == [first]


def test_rounds_that_two_files_share_count_once(tmp_path):
    parts = [save(tmp_path / f"{first}.battle", example_rounds(first, first + 2)) for first in (1, 3)]
    whole = shoot(save(tmp_path / "whole", example_rounds(1, 5)), "head-on")["guns"]["head-on"]
    joined = score(plan(parts, guns=["head-on"]))["guns"]["head-on"]
    assert (joined["samples"], joined["hits"]) == (whole["samples"], whole["hits"])
    assert joined["interval"] == pytest.approx(whole["interval"])


@pytest.mark.parametrize("left", [b"", b'{"type":"RecordingHea', gzip.compress(b"", mtime=0)[:10]])
def test_what_a_full_disk_leaves_does_not_stop_a_folder(tmp_path, left):
    (empty := tmp_path / "a.jsonl").write_bytes(left)
    for path in (tmp_path, empty):
        with pytest.raises(GunrackError, match=r"empty|not a recording"):
            shoot(path, "linear")
    good = shutil.copy(save(tmp_path / "good", example_rounds(1, 1)), tmp_path / "b.battle")
    document = shoot(tmp_path, "linear")
    assert counts(document) == counts(shoot(good, "linear"))
    assert f"{empty}: is empty, and is left out" in document["notes"]
