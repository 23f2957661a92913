import asyncio
import functools
import json
import socket
import threading

import pytest
from server_script import game_texts, lockstep, scripted_server, small_brain
from websockets.asyncio.server import serve

from gunrack.bot import client
from gunrack.royale.errors import GunrackError
from gunrack.sparring.catalog import SPARRING


async def test_one_connection_plays_game_after_game_until_the_server_closes(tmp_path):
    seen = {}

    async def script(socket, handshake):
        await socket.send(b"\xff binary")
        seen.update(handshake=handshake, answers=await lockstep(socket, game_texts() * 2))

    async with scripted_server(script) as url:
        reports = await client.play(small_brain(), url, secret="hush-hush", record_dir=tmp_path)
    assert [(report.finished, report.turns) for report in reports] == [(True, 120)] * 2
    assert [answer["type"] for answer in seen["answers"]] == (["BotReady"] + ["BotIntent"] * 120) * 2
    assert seen["handshake"].items() >= {"name": "gunrack", "sessionId": "session", "secret": "hush-hush"}.items()
    assert all("hush" not in report.recording.read_text() for report in reports)


async def test_the_bot_leaves_after_the_games_asked_for():
    async def script(socket, handshake):
        await lockstep(socket, game_texts())
        await socket.wait_closed()

    async with scripted_server(script) as url:
        assert len(await client.play(small_brain(), url, games=1)) == 1


async def test_an_intent_is_not_sent_if_a_newer_tick_came_during_the_thinking(tmp_path, monkeypatch):
    start, first, second = game_texts()[:3]
    thinking, overtaken = threading.Event(), threading.Event()
    monkeypatch.setattr(client, "LATE_S", 0)
    player = SPARRING["linear"](0)
    answer = player.answer

    def slow_answer(tick):
        thinking.set()
        overtaken.wait()
        return answer(tick)

    async def script(socket, handshake):
        await lockstep(socket, [start])
        await socket.send(first)
        await asyncio.to_thread(thinking.wait)
        await socket.send(second)
        overtaken.set()
        await socket.recv()

    player.answer = slow_answer
    async with scripted_server(script) as url:
        (report,) = await asyncio.to_thread(asyncio.run, client.play(player, url, record_dir=tmp_path))
    assert [json.loads(line)["sent"] for line in report.recording.read_text().splitlines()[1:]] == [False, True]


async def test_a_server_that_dies_in_mid_round_leaves_a_report_and_a_recording(tmp_path):
    async def script(socket, handshake):
        await lockstep(socket, game_texts()[:41])
        socket.transport.abort()

    async with scripted_server(script) as url:
        (report,) = await client.play(small_brain(), url, record_dir=tmp_path)
    assert (report.finished, report.turns, len(report.recording.read_text().splitlines())) == (False, 40, 41)


async def test_the_booters_name_and_team_reach_the_handshake(monkeypatch):
    booted = {"BOT_BOOTED": "true", "BOT_NAME": "gunrack x", "BOT_VERSION": "9", "TEAM_ID": "4", "TEAM_NAME": "Pair"}
    for variable, value in booted.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setenv("BOT_AUTHORS", "Ann, Bo")
    seen = {}

    async def script(socket, handshake):
        seen.update(handshake)

    async with scripted_server(script) as url:
        await client.play(small_brain(), url)
    assert seen.items() >= {"name": "gunrack x", "version": "9", "teamId": 4, "teamName": "Pair"}.items()
    assert (seen["authors"], seen["teamMessageBatchVersion"], "twinduel" in seen["gameTypes"]) == (
        ["Ann", "Bo"],
        1,
        True,
    )


async def test_a_wrong_secret_is_an_error():
    async def script(socket, handshake):
        await socket.close(1008, "Invalid secret")

    async with scripted_server(script) as url:
        with pytest.raises(GunrackError, match=r"Invalid secret.*SERVER_SECRET"):
            await client.play(small_brain(), url, secret="wrong")


@pytest.mark.parametrize("url", ["", "127.0.0.1", "http://127.0.0.1", "ws://", "ws://127.0.0.1:99999", "ws://[::1"])
async def test_text_that_is_no_url_is_an_error(url):
    with pytest.raises(GunrackError, match="is not a server's URL"):
        await client.play(small_brain(), url)


async def test_no_server_and_a_silent_server_are_errors(monkeypatch):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{port.getsockname()[1]}"
        with pytest.raises(GunrackError, match=r"cannot connect|answered within"):
            await client.play(small_brain(), url)
        port.listen()
        monkeypatch.setattr(client, "greeted", functools.partial(client.greeted, patience_s=0.05))
        with pytest.raises(GunrackError, match="answered within"):
            await client.play(small_brain(), url)


async def test_another_kind_of_websocket_server_is_an_error():
    async with serve(lambda socket: socket.send("hello"), "127.0.0.1", 0) as server:
        with pytest.raises(GunrackError, match="is not a Tank Royale server"):
            await client.play(small_brain(), f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}")
