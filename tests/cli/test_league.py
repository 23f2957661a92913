import json
from pathlib import Path

import pytest
from ab_support import CHEAP, USER_GUN, InlineWorkers
from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.lab.runner import workers
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording

OURS = ["only:linear", *(f"--set={setting}" for setting in CHEAP)]


@pytest.fixture(autouse=True)
def inline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "LocalWorkers", InlineWorkers)


def gunrack(*arguments):
    return CliRunner().invoke(app, list(arguments), catch_exceptions=False).stdout


def league(*arguments):
    return json.loads(gunrack("league", "--rounds=1", "--battles=2", *arguments, "--json"))


def test_a_league_ranks_the_bot_that_never_fires_last_and_report_prints_the_same():
    found = league("sitting-duck", "linear", "rammer")
    duck = found["standings"][-1]
    assert (duck["name"], duck["aps"], duck["survival"], duck["battles"]) == ("sitting-duck", 0, 0, 4)
    assert sum(one["aps"] for one in found["standings"]) == pytest.approx(150)
    assert (len(found["pairings"]), found["turns_per_s"] > 0) == (6, True)
    assert json.loads(gunrack("report", found["results"], "--json")) == found


def test_without_a_format_a_team_may_meet_a_lone_bot():
    found = league("team:linear+linear+rammer", "sitting-duck")
    assert [(one["name"], one["survival"]) for one in found["standings"]] == [
        ("team:linear+linear+rammer", 100),
        ("sitting-duck", 0),
    ]


def test_report_prints_the_leagues_own_text():
    text = gunrack("league", "linear", "circler", "--against=rammer", "--rounds=1", "--results=r.jsonl")
    assert "APS in each pairing" in text
    assert gunrack("report", "r.jsonl") == text


def test_a_resumed_league_is_the_league_played_at_once():
    bots = "linear", "rammer", "circler"
    resumed, whole = league(*bots, "--battles=3", "--resume", league(*bots)["results"]), league(*bots, "--battles=3")
    assert resumed["standings"] == whole["standings"]
    assert resumed["turns"] < whole["turns"]


@pytest.mark.parametrize(
    ("game", "bots", "tanks", "size"),
    [
        ("1v1", ["linear"], 2, 800),
        ("melee", ["linear", "rammer"], 3, 1000),
        ("twinduel", ["team:linear+rammer"], 4, 800),
    ],
)
def test_a_battle_is_recorded_and_plays_again_from_its_line(game, bots, tanks, size):
    found = league(*OURS, *bots, f"--game={game}", "--record=kept")
    stored = json.loads(Path(found["results"]).read_text().splitlines()[2])
    assert len(list(Path("kept").iterdir())) == 2
    recording = Recording(Path(stored["recording"]))
    assert (len(recording.names), recording.setup.arena_width) == (tanks, size)
    again = json.loads(gunrack("replay", found["results"], "3", "--json"))
    assert (again["same"], again["scores"]) == (True, stored["scores"])
    assert sum(path.endswith(".jsonl") for path in again["recordings"]) == tanks


def test_a_battle_that_no_longer_goes_the_same_way_says_what_changed():
    Path("gun.py").write_text(USER_GUN.replace("self.settings.degrees", 'float(open("offset.txt").read())'))
    Path("offset.txt").write_text("0")
    found = league("only:gun.py:Askew", *OURS[1:], "--against=linear", "--battles=1")
    Path("offset.txt").write_text("90")
    with pytest.raises(GunrackError, match=r"not the battle that was stored: .*offset\.txt has changed"):
        gunrack("replay", found["results"], "2")
    with pytest.raises(GunrackError, match="line 1: is not a battle"):
        gunrack("replay", found["results"], "1")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["linear"], "two BOTs or more"),
        (["linear", "rammer", "--game=melee"], "at least 3"),
        (["linear", "rammer", "--set=a=1"], "none of these"),
        (["linear", "ramer"], 'mean "rammer"'),
    ],
)
def test_a_bad_league_is_refused_before_any_battle(arguments, cause):
    with pytest.raises(GunrackError, match=cause):
        league(*arguments)
    assert not Path("results").exists()
