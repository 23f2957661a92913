"""Starting bots and servers, and telling bots apart."""

import asyncio
import contextlib
import json
import os
import shlex
import socket
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gunrack.arena.battle import RemoteServer, run_battle
from gunrack.arena.booter import read_entry
from gunrack.arena.entrants import Contender
from gunrack.arena.joining import Clue, identify
from gunrack.arena.lobby import ServerSettings
from gunrack.arena.official import OfficialServer
from gunrack.arena.server import listen, serving, url_of
from gunrack.arena.teams import Team
from gunrack.royale.connection import greeted
from gunrack.royale.control import BotInfo
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import BotHandshake, GameSetup
from gunrack.royale.reader import Recording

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


async def test_a_battle_is_played_where_the_system_cannot_list_connections(monkeypatch):
    def fail(*_):
        raise RuntimeError("GetExtendedTcpTable failed")

    monkeypatch.setattr("psutil.Process.net_connections", fail)
    assert (await run_battle([plain("3"), plain("3")], SETUP)).rounds == 1


async def test_a_recording_is_never_overwritten(tmp_path, caplog, monkeypatch):
    path = tmp_path / "old.battle.gz"
    path.write_text("precious")
    monkeypatch.setattr("gunrack.arena.battle.recording_path", lambda *_: path)
    result = await run_battle([plain("3"), plain("3")], SETUP, record_dir=tmp_path)
    assert (result.rounds, result.recording, path.read_text()) == (1, None, "precious")
    assert "recording stopped" in caplog.text


def test_a_bot_is_known_by_its_port_and_a_hidden_one_by_its_name():
    stranger, first, second = listed("stranger", 1), listed("twin", 2), listed("twin", 3)
    assert identify([Clue([3]), Clue([2])], [stranger, first, second], by_order=False) == [second, first]
    assert identify([Clue([], "twin", True), Clue([3])], [stranger, second], by_order=False) == [None, second]
    assert identify([Clue([8], None, True), Clue([9], "twin", True)], [first, stranger], False) == [stranger, first]
    with pytest.raises(GunrackError, match="cannot tell which"):
        identify([Clue([9], "twin", True)], [first, second], by_order=False)


@contextlib.asynccontextmanager
async def shared_server(**secrets):
    settings = ServerSettings(seed=1, **secrets)
    listener = listen("127.0.0.1", 0, settings)
    async with serving(listener, settings):
        yield RemoteServer(url_of(listener), **secrets)


def after(python, bot):
    """`bot`, started once these statements have run."""
    script = f"import os, runpy, sys, time\n{python}\nsys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
    return Contender(bot.name, [sys.executable, "-c", script, *bot.command[1:]])


async def test_a_namesake_that_joins_while_a_bot_is_starting_does_not_get_its_seat(tmp_path, caplog):
    started, go = tmp_path / "started", tmp_path / "go"
    slow = after(f"open({str(started)!r}, 'w')\nwhile not os.path.exists({str(go)!r}): time.sleep(0.05)", plain("3"))
    caplog.set_level("INFO", "gunrack")
    async with shared_server() as server:
        battle = asyncio.create_task(run_battle([plain("0"), slow], SETUP, server=server))
        while not started.exists():  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        async with greeted(server.url) as (stranger, hello):
            await stranger.send(
                BotHandshake(name="Plain", version="1", authors=[], session_id=hello.session_id).to_json()
            )
            while "not from a process of this battle" not in caplog.text and not battle.done():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            go.touch()
            assert (await battle).players[1].shots > 0


async def test_bots_are_found_behind_a_tunnel_that_changes_their_ports():
    async def copy(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)

    async def relay(near_reader, near_writer):
        reader, writer = await asyncio.open_connection("127.0.0.1", int(server.url.rpartition(":")[2]))
        await asyncio.gather(copy(near_reader, writer), copy(reader, near_writer))

    other = after("os.environ['BOT_NAME'] = 'Other'", plain("0"))
    async with shared_server() as server, await asyncio.start_server(relay, "127.0.0.1", 0) as tunnel:
        far = RemoteServer(f"ws://127.0.0.1:{tunnel.sockets[0].getsockname()[1]}")
        named = Contender("plain", f"BOT_NAME=Plain {shlex.join(plain('3').command)}")
        result = await run_battle([other, named], SETUP, server=far)
    assert [(player.name, player.shots > 0) for player in result.players] == [("Other", False), ("Plain", True)]


@pytest.mark.parametrize("shared", [False, True])
async def test_a_bot_gets_no_secret_but_the_one_that_it_needs(monkeypatch, shared):
    for name, value in {"CONTROLLER": "boss-1", "MY": "boss-1", "BOT": "bots-1", "SERVER": "bots-1"}.items():
        monkeypatch.setenv(f"{name}_SECRET", value)
    nosy = after(
        "import json; print(json.dumps([k for k, v in os.environ.items() if v in ('boss-1', 'bots-1')]))", plain("3")
    )
    async with shared_server(controller_secret="boss-1", bot_secret="bots-1") as server:
        result = await run_battle([nosy, plain("3")], SETUP, server=server if shared else None)
    assert json.loads(result.outputs[0][0][0]) == (["SERVER_SECRET"] if shared else ["MY_SECRET"])


async def test_a_bot_that_is_never_ready_is_named():
    sleepy = after("os.environ.update(BOT_NAME='Sleepy', UNREADY='1')", plain("0"))
    with pytest.raises(GunrackError, match=r"did not start: Sleepy was not ready within 1 s$"):
        await run_battle([plain("0"), sleepy], SETUP.model_copy(update={"ready_timeout": 1_000_000}))


async def test_a_team_is_one_result_and_its_recording_names_tanks_in_the_order_given(tmp_path):
    result = await run_battle([plain("0"), Team("Pair", (plain("3"), plain("0")))], SETUP, record_dir=tmp_path)
    assert ([player.name for player in result.players], result.places) == (["Plain", "Pair"], [[0], [1, 2]])
    assert [player.shots > 0 for player in result.players] == [False, True]
    recording = Recording(result.recording)
    assert (recording.names, recording.teams) == ({1: "Plain", 2: "Plain (2)", 3: "Plain (3)"}, {2: 2, 3: 2})
    typed = ["plain", "Plain (1)", "plain(2)", "Plain #3", "pair"]
    assert list(map(recording.tanks_named, typed)) == [[1, 2, 3], [1], [2], [3], [2, 3]]


async def test_a_team_whose_members_do_not_say_so_is_an_error():
    loner = after("del os.environ['TEAM_ID']", plain("0"))
    with pytest.raises(GunrackError, match="Pair did not join as one team"):
        await run_battle([plain("0"), Team("Pair", (loner, loner))], SETUP)


def test_a_folders_json_becomes_the_booters_variables(tmp_path):
    path = tmp_path / f"{tmp_path.name}.json"
    path.write_text('{"name": "Å", "version": "2", "authors": ["a", "b"], "programmingLang": "C"}', encoding="utf-8")
    expected = {"BOOTED": "true", "NAME": "Å", "VERSION": "2", "AUTHORS": "a, b", "PROG_LANG": "C"}
    assert read_entry(tmp_path).environment() == {f"BOT_{name}": value for name, value in expected.items()}
    path.write_text('{"name": "Å"}', encoding="utf-8")
    with pytest.raises(GunrackError, match=r"\.json: version: Field required"):
        read_entry(tmp_path)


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


@pytest.mark.skipif("TANKROYALE_SERVER_CMD" not in os.environ, reason="needs the official server")
async def test_the_official_server_plays_teams_and_shows_who_is_not_ready():
    server = OfficialServer(tuple(shlex.split(os.environ["TANKROYALE_SERVER_CMD"])))
    setup = SETUP.model_copy(update={"turn_timeout": 30_000, "ready_timeout": 3_000_000})
    teams = [Team("Doves", (plain("0"), plain("0"))), Team("Hawks", (plain("3"), plain("3")))]
    result = await run_battle(teams, setup, server=server)
    assert [(player.name, player.shots > 0) for player in result.players] == [("Doves", False), ("Hawks", True)]
    sleepy = after("os.environ.update(BOT_NAME='Sleepy', UNREADY='1')", plain("0"))
    with pytest.raises(GunrackError, match="did not start: Sleepy was not ready"):
        await run_battle([plain("0"), sleepy], setup, server=server)
