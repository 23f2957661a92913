import json
from pathlib import Path

import pytest
from ab_support import CHEAP, USER_GUN, InlineWorkers
from typer.testing import CliRunner

from gunrack.arena.match import play_match
from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.lab import tune as lab_tune
from gunrack.lab.runner import workers as runner_workers
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING


@pytest.fixture(autouse=True)
def workers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gun.py").write_text(USER_GUN)
    inline = InlineWorkers()
    monkeypatch.setattr(runner_workers, "LocalWorkers", lambda *_: inline)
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
    live = ["--against=sitting-duck", "--rounds=1", "--battles=1"]
    command = ["tune", "only:gun.py:Askew", *settings, *live, *arguments, "--json"]
    return json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)


def test_a_live_search_straightens_a_gun_and_confirms_it_on_fresh_seeds(workers):
    found = tune("--vary=guns.askew.degrees=-10.0:10.0", "--trials=12")
    assert found["confirmation"]["verdict"] == "B"
    assert abs(load_settings("tuned.toml").guns["askew"]["degrees"]) < 3
    searched, confirmed = ({task.battle.seed for task in part} for part in (workers.played[:13], workers.played[13:]))
    assert len(searched) == 1
    assert searched.isdisjoint(confirmed)


def test_a_winner_on_the_range_is_still_confirmed_live(on_the_range):
    found = tune("--vary=guns.askew.degrees=0,30", "--trials=6", *on_the_range)
    assert (found["best"], found["score"], found["confirmation"]["verdict"]) == ({"guns.askew.degrees": "0"}, 100, "B")


def test_the_range_vetoes_a_search_that_finds_nothing_better(on_the_range, workers):
    assert tune("--vary=guns.askew.degrees=20:30", "--trials=2", *on_the_range, degrees=0)["preset"] is None
    assert (workers.played, Path("tuned.toml").exists()) == ([], False)


def test_a_live_search_whose_best_trial_loses_writes_nothing():
    found = tune("--vary=guns.askew.degrees=20:30", "--trials=1", degrees=0)
    assert (found["confirmation"], Path("tuned.toml").exists()) == (None, False)


@pytest.mark.parametrize("confirm", [2, 30], ids=["undecided", "decided"])
def test_the_searchs_winner_is_not_written_if_it_is_behind_in_its_confirmation(confirm, monkeypatch):
    scores = iter([[1.0], [2.0]])
    monkeypatch.setattr(lab_tune, "live_judge", lambda *_: lambda bots: next(scores))
    found = tune("--vary=guns.askew.degrees=20:30", "--trials=1", f"--confirm={confirm}", degrees=0)
    assert (found["confirmation"]["difference"] < 0, Path("tuned.toml").exists()) == (True, False)


def test_a_copy_of_a_recording_does_not_change_a_score_on_the_range(on_the_range, tmp_path):
    (tmp_path / "copy.jsonl").write_bytes((tmp_path / "duck.jsonl").read_bytes())
    command = [
        "tune",
        "only:head-on",
        "--vary=rack.powers.0=0.2:0.4",
        "--trials=1",
        "--range=copy.jsonl",
        *on_the_range,
    ]
    done = CliRunner().invoke(app, [*command, "--json"], catch_exceptions=False)
    assert "holds the same game as" in done.stderr
    assert json.loads(done.stdout)["base_score"] == 100


def test_an_item_of_a_list_is_varied_in_the_format_and_arena_asked_for(workers):
    found = tune("--vary=rack.powers.1=1.1:1.9", "--trials=1", "--confirm=1", "--game=twinduel", "--size=500x450")
    trial = workers.played[1]
    assert trial.bots[0].members[1].settings.rack.powers[1] == found["best"]["rack.powers.1"]
    assert (trial.setup.arena_width, trial.setup.arena_height) == (500, 450)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--vary=orbit.distance=5:1"], "expected key=low:high"),
        (["--vary=orbit.distance=0:9:log"], "above 0"),
        (["--vary=orbit.distanse=100:200"], 'did you mean "orbit.distance"'),
        (["--vary=orbit.distance=-5:200"], "greater than 0"),
        (["--vary=orbit.distance=1:2", "--size=9x9"], "arena width must be"),
        (["--vary=orbit.distance=1:2", "--out=gun.py"], "does not exist yet"),
    ],
)
def test_a_bad_search_is_refused_before_any_battle(arguments, cause, workers):
    with pytest.raises(GunrackError, match=cause):
        tune(*arguments)
    assert not workers.played


def test_a_narrow_range_is_not_rounded_away():
    search = lab_tune.Search("orbit", [], lab_tune.parse_space(["orbit.distance=400.01:400.04"]), 0)
    tried = [trial.values["orbit.distance"] for trial in search.run(4, lambda bots: [0.0] * len(bots))]
    assert all(400.01 <= value <= 400.04 for value in tried) and len(set(tried)) == 4
