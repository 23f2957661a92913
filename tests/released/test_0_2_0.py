"""Files that version 0.2.0 wrote must open in every later one. The expected values are what it printed."""

import json
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gunrack.bot.presets import load_settings
from gunrack.cli.main import app

FILES = Path(__file__).with_name("0.2.0")


def report(name):
    return json.loads(CliRunner().invoke(app, ["report", str(FILES / name), "--json"], catch_exceptions=False).stdout)


def test_a_league_of_teams_has_the_same_standings():
    standings = {each["name"]: each["aps"] for each in report("league.jsonl")["standings"]}
    assert standings == pytest.approx({"team:circler+oscillator": 63.28036, "team:rammer+linear": 36.71964})


def test_an_ab_has_the_same_difference():
    found = report("ab.jsonl")
    assert (found["metric"], found["battles"], found["difference"]) == ("hit-rate", 3, pytest.approx(-4.658797))


def test_a_preset_with_every_setting_keeps_each_value():
    loaded = load_settings(str(FILES / "champion.toml")).model_dump(mode="json")
    stored = tomllib.loads((FILES / "champion.toml").read_text())
    del stored["format"]
    assert all(table.items() <= loaded[name].items() for name, table in stored.items())
