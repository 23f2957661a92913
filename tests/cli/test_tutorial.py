"""Follows docs/tutorial.md: saves the files that it shows, and runs its commands as they stand."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from recorded import EXAMPLES
from typer.testing import CliRunner

from gunrack.cli.main import app

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
FILES = re.findall(r"Save [^`]* as `([^`]+)`.*?```\w+\n(.*?)```", TUTORIAL, re.DOTALL)
COMMANDS = [shlex.split(line) for line in "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)).splitlines()]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(EXAMPLES, folder / "recordings" / "examples")
    for name, text in FILES:
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def follow(clone, monkeypatch):
    """Runs the tutorial's uses of one command, and gives what each printed."""
    monkeypatch.chdir(clone)

    def run(words):
        result = CliRunner().invoke(app, [*words[1:], "--json"], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return lambda name: [run(words) for words in COMMANDS if words[:2] == ["gunrack", name]]


def test_the_tutorial_has_no_command_that_is_not_run_here():
    assert {" ".join(words[:2]) for words in COMMANDS} == {
        f"gunrack {name}" for name in ("range", "study", "ab", "battle", "export")
    }


def test_the_gun_beats_the_simple_ones_on_the_range_and_heeds_its_setting(follow):
    usual, forgetful = (document["guns"] for document in follow("range"))
    assert usual["habit"]["hits"] > max(usual["linear"]["hits"], usual["head-on"]["hits"])
    assert forgetful["habit"]["hits"] != usual["habit"]["hits"]


def test_the_study_judges_the_gun_and_writes_its_page(follow, clone):
    [study] = follow("study")
    assert "habit" in study["pooled"]["guns"]
    assert "habit" in (clone / "study.html").read_text(encoding="utf-8")


def test_the_gun_wins_its_ab(follow):
    assert [report["verdict"] for report in follow("ab")] == ["B"]


def test_the_bot_fights_without_a_fault(follow):
    [battle] = follow("battle")
    ours = battle["bots"][0]
    assert ours["hits"] > 0 and ours["faults"] == 0 and set(ours["guns"]) == {"habit"}


def test_the_bot_is_exported_with_its_gun(follow, clone):
    assert [export["name"] for export in follow("export")] == ["gunrack Habit"]
    assert list((clone / "bots" / "Habit").rglob("habit.py"))
