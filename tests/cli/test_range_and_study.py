import json

import pytest
from recorded import example_rounds, save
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
        ("--arena=800", "such as 800x600"),
        ("--guns=patern", 'did you mean "pattern"'),
        ("--guns=,", "names no gun"),
        ("--guns=knn,KNN", "two guns"),
        ("--set=guns.knn.neighbors=3", "guns.knn.neighbours"),
    ],
)
def test_a_mistyped_option_is_explained(option, message):
    with pytest.raises(GunrackError, match=message):
        gunrack(f"range a.battle {option}")


def test_study_takes_several_files_a_side_and_ends_in_verdicts(tmp_path):
    command = "study --train a.battle b.battle --target drussgt --test=c.battle d.battle --guns knn,decay-gf"
    document = json.loads(gunrack(f"{command} --json").stdout)
    files = [battle["file"] for battle in document["train"]["battles"] + document["test"]]
    assert files == [f"{name}.battle" for name in "abcd"]
    assert gunrack(f"{command} --html out/study.html").stdout.endswith("\n".join(document["verdicts"]) + "\n")
    assert "Confidence study" in (tmp_path / "out" / "study.html").read_text(encoding="utf-8")
