import gzip
import json
import sys

import pytest
from ab_support import ended, experiment

from gunrack.lab.roster import OutsideBot
from gunrack.lab.runner.experiment import Header, Options
from gunrack.lab.runner.identity import describe
from gunrack.lab.runner.results import append, read_results, reopen
from gunrack.royale.errors import GunrackError


def battle(arm, number, value):
    return ended(experiment().battle((arm, "linear"), number, "linear"), value)


def shares(path):
    return [one.scores and one.scores[0].share for one in read_results(path).battles]


@pytest.fixture
def path(tmp_path):
    header = Header(options=Options(battles=9), experiment=experiment())
    for line in (header, battle("A", 0, 40), battle("B", 0, 60), battle("A", 1, None)):
        append(tmp_path / "my results.jsonl", line)
    return tmp_path / "my results.jsonl"


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: text[:-9],
        lambda text: text.rstrip(),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["whole", "cut short", "no last line end", "saved on Windows"],
)
def test_results_are_added_to_and_a_void_battle_that_is_played_again_counts_once(path, resave):
    path.write_bytes(resave(path.read_bytes()))
    reopen(read_results(path))
    append(path, battle("A", 1, 5))
    assert shares(path) == [40, 60, 5]


def test_gzipped_results_are_read_but_not_added_to(path):
    path.write_bytes(gzip.compress(path.read_bytes()))
    with pytest.raises(GunrackError, match="is gzipped"):
        reopen(read_results(path))
    assert shares(path) == [40, 60, None]


def test_a_run_that_was_killed_reads_as_interrupted(path):
    assert read_results(path).end.interrupted


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "mine", "not a results file"),
        (lambda text: "", "not a results file"),
        (lambda text: text.replace('"battle"', '"Battle"'), 'line 2: its "type" is none of'),
        (lambda text: text.replace('"format":2', '"format":3'), "has format 3"),
        (lambda text: text.replace('["B","linear"]', '["B","rammer"]'), 'line 3: "rammer" is not a bot'),
        (lambda text: text.replace('["B","linear"]', '["B","A"]'), "line 3: these bots do not meet"),
        (lambda text: text.replace('"share":60.0', '"share":"x"'), "line 2: battle.scores.1.share"),
        (lambda text: text + text.replace('"rounds":1', '"rounds":2'), r"line 5: .*another experiment.*rounds was 1"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(path, damage, cause):
    path.write_text(damage(path.read_text()))
    with pytest.raises(GunrackError, match=cause):
        read_results(path)


@pytest.mark.parametrize(
    ("file", "seen"),
    [("Bot/data/weights.bin", True), ("Bot/helper.py", True), ("lib/api.jar", True), ("Bot/run.log", False)],
)
def test_every_file_of_a_bots_folder_and_class_path_is_seen_but_its_logs(tmp_path, file, seen):
    for folder in ("Bot/data", "lib"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / file).write_text("1")
    bot = OutsideBot("Bot", (sys.executable, "-cp", "../lib/*"), tmp_path / "Bot")
    before = json.dumps(describe(bot))
    (tmp_path / file).write_text("2")
    assert (json.dumps(describe(bot)) != before) == seen
