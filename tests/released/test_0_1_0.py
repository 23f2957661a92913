"""Files that version 0.1.0 wrote must open in every later one. Never write them again.

The expected values are what 0.1.0 printed. The two model files are its shipped ones, rounded to keep them small.
"""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.guns.catalog import gun_class


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "released"))


def gunrack(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in command else result.stdout


def counts(guns):
    return {name: (gun["samples"], gun["hits"]) for name, gun in guns.items()}


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def test_a_bots_recording_replays_to_the_counts_of_the_live_game():
    found = gunrack("range selector.jsonl --workers 1 --json")
    assert counts(found["guns"]) == {"head-on": (593, 590), "linear": (593, 593), "knn": (593, 591)}
    assert (found["ticks"], found["notes"]) == (156, [])


def test_an_observers_recording_replays_for_both_tanks():
    found = gunrack("range selector-vs-rammer.battle.gz --guns head-on,linear --workers 1 --json")
    assert {file["target"]: counts(file["guns"]) for file in found["files"]} == {
        "gunrack selector": {"head-on": (523, 303), "linear": (523, 384)},
        "rammer": {"head-on": (597, 594), "linear": (597, 597)},
    }


@pytest.mark.parametrize("recording", ["selector.jsonl", "selector-vs-rammer.battle.gz"])
def test_a_recording_can_be_watched(recording):
    gunrack(f"view {recording} --html view.html")
    assert recording in Path("view.html").read_text(encoding="utf-8")


def test_a_study_still_names_the_gates_faithful_guns():
    assert load_settings("gate", ["gate.faithful=study.json"]).gate.faithful == ("knn", "guess-factor")


def test_an_exported_preset_keeps_every_value_and_plays():
    stored = tomllib.loads(Path("Rack/Rack.toml").read_text())
    del stored["format"]
    stored["rack"]["guns"][2] = f"{Path('Rack/guns/leaning.py').resolve()}:Leaning"
    settings = load_settings("Rack/Rack.toml")
    assert holds(settings.model_dump(mode="json"), stored)
    assert settings.of_gun(gun_class(settings.rack.guns[2])).degrees == 2.5
    ours, _ = gunrack("battle Rack/Rack.toml rammer --rounds 1 --no-record --json")["bots"]
    assert (list(ours["guns"]), ours["faults"], ours["rounds_won"]) == (["knn", "linear", "leaning"], 0, 1)


def test_a_fitted_gun_aims_as_it_did():
    command = "range selector-vs-rammer.battle.gz --guns ace --set guns.ace.model=ace.npz --workers 1 --json"
    # The shipped model had 966 hits. Sums differ a little between processors.
    assert counts(gunrack(command)["guns"]) == {"ace": (1120, pytest.approx(908, abs=15))}


def test_the_tutorials_gun_which_reads_a_wave_by_keys_aims_as_it_did():
    assert 'wave["low"]' in Path("habit.py").read_text()
    found = gunrack("range selector-vs-rammer.battle.gz --guns habit.py:Habit --workers 1 --json")
    assert counts(found["guns"]) == {"habit": (1120, 937)}
