import json
from pathlib import Path

import pytest
from ab_support import CHEAP, USER_GUN, InlineWorkers
from typer.testing import CliRunner

from gunrack.arena.match import play_match
from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.lab.ab import run
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING


@pytest.fixture(autouse=True)
def workers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gun.py").write_text(USER_GUN)
    inline = InlineWorkers()
    monkeypatch.setattr(run, "LocalWorkers", lambda _: inline)
    return inline


@pytest.fixture
def on_the_range(tmp_path):
    lines = []
    players = [SPARRING[name](0) for name in ("circler", "sitting-duck")]
    play_match(players, GameSetup(number_of_rounds=1), 0, lambda message: lines.append(message.to_json()))
    (tmp_path / "duck.jsonl").write_text("\n".join(lines))
    return ["--range=duck.jsonl", "--target=sitting-duck"]


def tune(*arguments, degrees=12):
    settings = [f"--set={setting}" for setting in (*CHEAP, f"guns.askew.degrees={degrees}")]
    live = ["--against=sitting-duck", "--rounds=1", "--battles=1", "--metric=hit-rate"]
    command = ["tune", "only:gun.py:Askew", *settings, *live, *arguments, "--json"]
    return json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)


def test_a_live_search_straightens_a_gun_and_confirms_it_on_fresh_seeds(workers):
    found = tune("--vary=guns.askew.degrees=-10.0:10.0", "--trials=12")
    assert found["confirmation"]["verdict"] == "B"
    assert abs(load_settings("tuned.toml").guns["askew"]["degrees"]) < 3
    searched, confirmed = ({fixture.seed for fixture in part} for part in (workers.played[:13], workers.played[13:]))
    assert len(searched) == 1
    assert searched.isdisjoint(confirmed)


def test_a_winner_on_the_range_is_still_confirmed_live(on_the_range):
    found = tune("--vary=guns.askew.degrees=0,30", "--trials=6", *on_the_range)
    assert (found["best"], found["score"], found["confirmation"]["verdict"]) == ({"guns.askew.degrees": "0"}, 100, "B")


def test_the_range_vetoes_a_search_that_finds_nothing_better(on_the_range, workers):
    assert tune("--vary=guns.askew.degrees=20:30", "--trials=2", *on_the_range, degrees=0)["preset"] is None
    assert (workers.played, Path("tuned.toml").exists()) == ([], False)


def test_a_winner_that_loses_its_confirmation_is_not_written():
    found = tune("--vary=guns.askew.degrees=20:30", "--trials=1", degrees=0)
    assert (found["confirmation"]["verdict"], Path("tuned.toml").exists()) == ("A", False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary=orbit.distance=5:1"], "expected key=low:high"),
        (["--vary=orbit.distance=0:9:log"], "above 0"),
        (["--vary=orbit.distanse=100:200"], 'did you mean "orbit.distance"'),
        (["--vary=orbit.distance=-5:200"], "greater than 0"),
        (["--vary=orbit.distance=1:2", "--out=gun.py"], "does not exist yet"),
    ],
)
def test_a_bad_search_is_refused_before_any_battle(arguments, cause, workers):
    with pytest.raises(GunrackError, match=cause):
        tune(*arguments)
    assert not workers.played
