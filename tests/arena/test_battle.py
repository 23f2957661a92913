"""Starting bots and servers, and telling bots apart."""

import os
import shlex
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gunrack.arena.battle import run_battle
from gunrack.arena.booter import booter_environment
from gunrack.arena.entrants import Contender, identify
from gunrack.arena.official import OfficialServer
from gunrack.royale.control import BotInfo
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup

SETUP = GameSetup(number_of_rounds=1, arena_width=400, arena_height=400, turn_timeout=500_000)


def plain(*arguments):
    return Contender("plain", [sys.executable, str(Path(__file__).parents[1] / "support" / "plain_bot.py"), *arguments])


def listed(name, port):
    return BotInfo(name=name, version="1", authors=[], host="127.0.0.1", port=port, session_id=str(port))


async def test_a_bot_that_ends_before_joining_is_named_with_its_status():
    with pytest.raises(GunrackError, match="quitter ended with status 3"):
        await run_battle([plain("1"), Contender("quitter", [sys.executable, "-c", "exit(3)"])], SETUP)


async def test_a_bot_that_leaves_in_mid_game_is_reported_and_the_game_is_finished():
    result = await run_battle([plain("3"), plain("0", "20")], SETUP)
    assert result.left == [False, True]
    assert [player.rounds_survived for player in result.players] == [1, 0]


async def test_a_recording_is_never_overwritten(tmp_path, caplog, monkeypatch):
    path = tmp_path / "old.battle.gz"
    path.write_text("precious")
    monkeypatch.setattr("gunrack.arena.battle.recording_path", lambda *_: path)
    result = await run_battle([plain("3"), plain("3")], SETUP, record_dir=tmp_path)
    assert (result.rounds, result.recording, path.read_text()) == (1, None, "precious")
    assert "recording stopped" in caplog.text


def test_a_bot_is_known_by_its_port_and_a_hidden_one_by_its_name():
    stranger, first, second = listed("stranger", 1), listed("twin", 2), listed("twin", 3)
    assert identify([None, None], [{3}, {2}], [stranger, first, second]) == [second, first]
    assert identify(["twin", None], [set(), {3}], [stranger, second]) == [None, second]
    assert identify([None, "twin"], [{8}, {9}], [first, stranger]) == [stranger, first]


def test_a_folders_json_becomes_the_booters_variables(tmp_path):
    path = tmp_path / f"{tmp_path.name}.json"
    path.write_text('{"name": "Å", "version": "2", "authors": ["a", "b"], "programmingLang": "C"}', encoding="utf-8")
    expected = {"BOOTED": "true", "NAME": "Å", "VERSION": "2", "AUTHORS": "a, b", "PROG_LANG": "C"}
    assert booter_environment(tmp_path) == {f"BOT_{name}": value for name, value in expected.items()}
    path.write_text('{"name": "Å"}', encoding="utf-8")
    with pytest.raises(GunrackError, match=r"\.json: version: Field required"):
        booter_environment(tmp_path)


@pytest.mark.parametrize(
    ("platform", "usage", "cause"),
    [("win32", "--port inherit", "on Windows"), ("linux", "--port NUMBER", "has no --port=inherit")],
)
def test_a_server_that_cannot_be_kept_on_loopback_is_never_started(tmp_path, monkeypatch, platform, usage, cause):
    started = tmp_path / "started"
    mock = f"import sys; print({usage!r}) if '--help' in sys.argv else open({str(started)!r}, 'w')"
    with socket.create_server(("127.0.0.1", 0)) as listener, monkeypatch.context() as patch:
        patch.setattr("gunrack.arena.official.sys", SimpleNamespace(platform=platform))
        with pytest.raises(GunrackError, match="cannot be kept on loopback") as refusal:
            OfficialServer((sys.executable, "-c", mock)).start(listener)
    assert cause in str(refusal.value)
    assert not started.exists()


@pytest.mark.skipif("TANKROYALE_SERVER_CMD" not in os.environ, reason="needs the official server")
async def test_the_same_controller_runs_a_battle_on_the_official_server():
    server = OfficialServer(tuple(shlex.split(os.environ["TANKROYALE_SERVER_CMD"])))
    result = await run_battle(
        [plain("0"), plain("3")], SETUP.model_copy(update={"turn_timeout": 30_000}), server=server
    )
    pacifist, shooter = result.players
    assert (pacifist.shots, pacifist.hits_taken, shooter.rounds_won) == (0, shooter.hits, 1)
    assert shooter.hits > 0
