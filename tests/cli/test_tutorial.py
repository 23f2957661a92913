"""Follows docs/tutorial.md."""

import pytest
from tutorials import Tutorial


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    return Tutorial("tutorial.md", tmp_path_factory.mktemp("clone"))


def test_the_tutorial_has_no_command_that_is_not_run_here(tutorial):
    assert tutorial.command_names == {f"gunrack {name}" for name in ("range", "study", "ab", "battle", "export")}


def test_the_gun_beats_the_simple_ones_on_the_range_and_heeds_its_setting(tutorial):
    usual, forgetful = (document["guns"] for document in tutorial.follow("range"))
    assert usual["habit"]["hits"] > max(usual["linear"]["hits"], usual["head-on"]["hits"])
    assert forgetful["habit"]["hits"] != usual["habit"]["hits"]


def test_the_study_judges_the_gun_and_writes_its_page(tutorial):
    [study] = tutorial.follow("study")
    assert "habit" in study["pooled"]["guns"]
    assert "habit" in (tutorial.folder / "study.html").read_text(encoding="utf-8")


def test_the_gun_wins_its_ab(tutorial):
    assert [report["verdict"] for report in tutorial.follow("ab")] == ["B"]


def test_the_bot_fights_without_a_fault(tutorial):
    [battle] = tutorial.follow("battle")
    ours = battle["bots"][0]
    assert ours["hits"] > 0 and ours["faults"] == 0 and set(ours["guns"]) == {"habit"}


def test_the_bot_is_exported_with_its_gun(tutorial):
    assert [export["name"] for export in tutorial.follow("export")] == ["gunrack Habit"]
    assert list((tutorial.folder / "bots" / "Habit").rglob("habit.py"))
