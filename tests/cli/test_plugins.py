"""Each kind of plug-in, with its own settings, in every command that plays."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from server_script import game_texts, lockstep, scripted_server
from typer.testing import CliRunner

from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.royale.errors import GunrackError

PRESET = """
extends = "champion"
rack.guns = ["linear"]
policy.gun = "linear"
movement.kind = "parts.py:Legs"
surf.danger = "parts.py:Fear"
firepower.kind = "parts.py:Punch"
radar.kind = "parts.py:Eyes"
plugins = {Legs.value = 1, Fear.value = 2, Punch.value = 3, Eyes.value = 4}
"""
QUITTER = """
import os
from gunrack.bot import Radar

class Quit(Radar):
    def turn(self, world, origin):
        os._exit(0)
"""
ALL_FOUR = {"Legs=1", "Fear=2", "Punch=3", "Eyes=4"}
NAMES = ["Legs", "Fear", "Punch", "Eyes"]
FAILING = [f"--set=plugins.{name}.value=-1" for name in NAMES]
BOT = "idea/mine.toml"
QUICK = ["--against=sitting-duck", "--rounds=1", "--battles=1", "--size=400x400"]


@pytest.fixture(autouse=True)
def witnessed(tmp_path, monkeypatch):
    """Gives what the plug-ins have noted. They are not in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WITNESS", str(log := tmp_path / "witness.txt"))
    Path("idea").mkdir()
    Path(BOT).write_text(PRESET)
    shutil.copy(Path(__file__).parents[1] / "support" / "witness_plugins.py", "idea/parts.py")
    return lambda: set(log.read_text().split())


def run(*words):
    return subprocess.run([sys.executable, "-m", "gunrack", *words, "--json"], capture_output=True, text=True)


def gunrack(*words):
    result = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def battle(bot, *options):
    done = run("battle", bot, "sitting-duck", "--rounds=1", "--size=400x400", "--turn-timeout=5000", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["bots"][0], done.stderr


def test_battle(witnessed):
    ours, _ = battle(BOT)
    assert (ours["faults"], ours["rounds_won"], witnessed()) == (0, 1, ALL_FOUR)


def test_a_battle_counts_each_benched_plugin_as_a_fault_and_ours_win_it():
    ours, warnings = battle(BOT, *FAILING)
    assert (ours["faults"], ours["rounds_won"]) == (4, 1)
    for name in NAMES:
        assert warnings.count(f'"{name}" is benched: AssertionError: told to fail at parts.py, line') == 1
    assert "Traceback" not in warnings


def test_a_battle_shows_a_plugins_traceback_once_if_asked():
    _, warnings = battle(BOT, FAILING[3], "--traceback")
    assert warnings.count("Traceback (most recent call last)") == 1 and 'parts.py", line' in warnings


async def test_play(witnessed):
    async def script(socket, _):
        await lockstep(socket, game_texts())
        await socket.wait_closed()

    async with scripted_server(script) as url:
        done = await asyncio.to_thread(run, "play", BOT, f"--server={url}", "--games=1", FAILING[2])
    [game] = json.loads(done.stdout)["games"]
    assert (game["faults"], witnessed()) == (1, ALL_FOUR - {"Punch=3"})


def test_ab(witnessed):
    assert gunrack("ab", BOT, BOT, "--set-b=plugins.Fear.value=9", *QUICK, "--workers=1")["battles"] == 1
    assert witnessed() == {*ALL_FOUR, "Fear=9"}


def test_an_ab_scores_no_battle_in_which_a_plugin_was_benched():
    done = run("ab", BOT, BOT, "--set-b=plugins.Eyes.value=-1", *QUICK, "--workers=1", "--traceback")
    assert done.returncode and 'no battle could be scored: "Eyes" was benched' in done.stderr
    assert 'parts.py", line' in done.stderr


def test_an_ab_outlives_a_plugin_that_ends_its_process_as_if_all_were_well():
    Path("quit.py").write_text(QUITTER)
    done = run("ab", BOT, "champion", "--set-b=radar.kind=quit.py:Quit", *QUICK, "--workers=1")
    assert done.returncode and "no battle could be scored: a worker process died" in done.stderr


def test_tune(witnessed):
    varied = [f"--vary=plugins.{name}.value=5:6" for name in NAMES]
    gunrack("tune", BOT, *varied, "--trials=2", "--confirm=1", *QUICK, "--workers=1")
    assert {line.partition("=")[0] for line in witnessed() if line[-1] in "56"} == set(NAMES)


def test_an_export_that_is_moved_and_has_lost_its_source(witnessed):
    gunrack("export", "bots/Mine", BOT)
    shutil.rmtree("idea")
    Path("bots").rename("elsewhere")
    assert load_settings("elsewhere/Mine/Mine.toml").radar.kind.startswith(str(Path("elsewhere").resolve()))
    ours, _ = battle("elsewhere/Mine")
    assert (ours["rounds_won"], witnessed()) == (1, ALL_FOUR)


def test_a_failing_plugin_is_not_exported():
    with pytest.raises(GunrackError, match='"Fear" raised AssertionError'):
        gunrack("export", "bots/Mine", BOT, "--set=plugins.Fear.value=-1")
    assert not Path("bots/Mine").exists()


def test_a_cluster(witnessed, tmp_path):
    distributed = pytest.importorskip("distributed")
    (far := tmp_path / "far").mkdir()
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        options = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard", "--no-nanny"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, *options]
        worker = subprocess.Popen([*command, "--nthreads=1"], cwd=far)
        try:
            with cluster.get_client() as client:
                client.wait_for_workers(1, timeout=120)
            report = gunrack(
                "ab", BOT, BOT, "--set-b=plugins.Legs.value=9", *QUICK, f"--cluster={cluster.scheduler_address}"
            )
        finally:
            worker.kill()
            worker.wait()
    assert (report["battles"], witnessed()) == (1, {*ALL_FOUR, "Legs=9"})
