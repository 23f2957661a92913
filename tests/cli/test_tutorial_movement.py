"""Follows docs/tutorial-movement.md."""

import pytest
from tutorials import Tutorial


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    return Tutorial("tutorial-movement.md", tmp_path_factory.mktemp("clone"))


def test_the_tutorial_has_no_command_that_is_not_run_here(tutorial):
    assert tutorial.command_names == {f"gunrack {name}" for name in ("battle", "ab", "range", "export")}


def test_the_dodger_is_hit_far_less_often_than_the_wheel(tutorial):
    (wheel, at_wheel), (dodger, at_dodger) = (battle["bots"] for battle in tutorial.follow("battle"))
    assert wheel["faults"] == dodger["faults"] == 0
    assert at_dodger["hits"] / at_dodger["shots"] < at_wheel["hits"] / at_wheel["shots"] / 2


def test_the_dodger_wins_its_ab(tutorial):
    assert [report["verdict"] for report in tutorial.follow("ab")] == ["B"]


def test_the_danger_model_beats_a_flat_guess(tutorial):
    [found] = tutorial.follow("range")
    assert found["dangers"]["Again"]["interval"][0] > 0


def test_the_bot_is_exported_with_its_movement(tutorial):
    assert [export["name"] for export in tutorial.follow("export")] == ["gunrack Dodger"]
    assert list((tutorial.folder / "bots" / "Dodger").rglob("dodger.py"))
