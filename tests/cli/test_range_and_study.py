import json
import re

import pytest
from recorded import QUITTER, example_rounds, save
from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.royale.errors import GunrackError


@pytest.fixture(autouse=True)
def rounds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, first in (("a", 1), ("b", 3), ("c", 5), ("d", 7)):
        lines = [line.replace("Ram Fire", "[red]Ram\\u001b[2J") for line in example_rounds(first, first + 1)]
        save(tmp_path / f"{name}.battle", lines)


def gunrack(command):
    return CliRunner().invoke(app, [*command.split(), "--workers=1"], catch_exceptions=False)


def test_range_prints_one_json_document_and_its_notes_apart():
    result = gunrack("range . --target DRUSSGT --guns head-on,linear --json")
    document = json.loads(result.stdout)
    assert [file["file"] for file in document["files"]] == [f"{name}.battle" for name in "abcd"]
    assert list(document["files"][0]["guns"]) == ["head-on", "linear"]
    assert document["ticks_per_s"] > 0
    assert "a.battle: the recording stops after round 2" in result.stderr


def test_a_name_stays_text_in_the_terminal():
    assert "[red]Ram [2J in a.battle" in gunrack("range a.battle --guns linear").stdout


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--arena=800", "looks like 800x600"),
        ("--guns=patern", 'did you mean "pattern"'),
        ("--baseline=lnear", 'did you mean "linear"'),
        ("--from-round=3", "no samples from that round on"),
        ("--html=a.battle", "must end in .html"),
        ("--rows=a.battle", "must end in .csv or .parquet"),
        ("--guns=,", "names no gun"),
        ("--guns=knn,KNN", "two guns"),
        ("--set=guns.knn.neighbors=3", "guns.knn.neighbours"),
    ],
)
def test_a_mistyped_option_is_explained(option, message):
    with pytest.raises(GunrackError, match=message):
        gunrack(f"range a.battle {option}")


def test_study_takes_several_files_a_side_and_ends_in_verdicts(tmp_path):
    command = (
        "study --train a.battle b.battle --target drussgt --test=c.battle d.battle --guns knn,decay-gf --from-round 2"
    )
    document = json.loads(gunrack(f"{command} --json").stdout)
    files = [battle["file"] for battle in document["train"]["battles"] + document["test"]]
    assert files == [f"{name}.battle" for name in "abcd"]
    assert gunrack(f"{command} --set rack.rolling_window=9 --html out/study.html").stdout.endswith(
        "\n".join(document["verdicts"]) + "\n"
    )
    page = (tmp_path / "out" / "study.html").read_text(encoding="utf-8")
    assert "--guns knn,decay-gf --set rack.rolling_window=9 --from-round 2</dd>" in page


def test_a_page_never_replaces_a_recording_that_has_a_pages_name(tmp_path):
    (tmp_path / "a.battle").rename(tmp_path / "a.html")
    with pytest.raises(GunrackError, match="would overwrite the recording"):
        gunrack("range a.html --html a.html")


def test_a_benched_gun_is_not_ranked_and_fails_the_command(tmp_path):
    (tmp_path / "gun.py").write_text(QUITTER)
    result = CliRunner().invoke(app, "range a.battle --guns gun.py:Quitter,head-on --target drussgt --workers 1")
    assert 'gun "Quitter" failed: AssertionError: tired' in str(result.exception)
    ranked = [line.split()[:3] for line in result.stdout.splitlines() if "Quitter" in line or "head-on " in line]
    assert [row[0] for row in ranked[1:3]] == ["head-on", "Quitter"]
    assert [row for row in ranked if row[0] == "Quitter"] == [["Quitter", "-", "benched"]]


@pytest.mark.parametrize(
    "command",
    ["range a.battle --workers 1", "study --train a.battle --test c.battle --workers 1", "view a.battle --html a.html"],
)
@pytest.mark.parametrize("source", [QUITTER, QUITTER + "assert not Quitter, 'tired'"], ids=["aiming", "loading"])
def test_a_gun_that_raises_can_show_its_whole_traceback(tmp_path, command, source):
    (tmp_path / "gun.py").write_text(source)
    plain, whole = (
        CliRunner().invoke(app, f"{command} --guns gun.py:Quitter {option}") for option in ("", "--traceback")
    )
    assert "tired" in str(plain.exception)
    assert "Traceback" not in plain.stderr
    assert re.search(r'Traceback.*gun.py", line \d+, in .*AssertionError: tired', whole.stderr, re.DOTALL)


@pytest.mark.parametrize("baseline", ["./new.py:Mine", "NEW"])
def test_the_baseline_is_found_by_its_file_among_guns_of_one_class_name(tmp_path, baseline):
    for name in ("old", "new"):
        members = f"    name = '{name}'\n    def aim(self, scene, aims): aims.angle = 0"
        (tmp_path / f"{name}.py").write_text(f"from gunrack.guns import Gun\nclass Mine(Gun):\n{members}")
    result = gunrack(f"range a.battle --guns old.py:Mine,new.py:Mine --baseline {baseline} --json")
    assert json.loads(result.stdout)["baseline"] == "new"
