"""The embedded server on real sockets."""

import asyncio
import contextlib
import functools
import itertools
import json
import socket

import pytest
from arena_support import Wild
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import Frame, Opcode

from gunrack.arena import server
from gunrack.arena.battle import run_battle
from gunrack.arena.controller import controlling
from gunrack.arena.entrants import Guest
from gunrack.arena.lobby import ServerSettings
from gunrack.arena.match import play_match
from gunrack.arena.server import listen, serving, url_of
from gunrack.arena.teams import Team
from gunrack.bot.client import play
from gunrack.lab.contenders import guest
from gunrack.royale.connection import greeted
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import BotHandshake, GameSetup
from gunrack.royale.reader import Recording


@pytest.fixture
async def url():
    listener = listen("127.0.0.1", 0, ServerSettings())
    async with serving(listener, ServerSettings()):
        yield url_of(listener)


def handshake(hello, **fields):
    return BotHandshake(session_id=hello.session_id, name="bot", version="1", authors=["test"], **fields).to_json()


@pytest.mark.parametrize("count", [2, 3])
async def test_a_seed_gives_the_same_game_in_process_and_over_websocket(count):
    setup = GameSetup(number_of_rounds=2, arena_width=400, arena_height=400, gun_cooling_rate=1, turn_timeout=10**7)
    here, there = ([Wild(seed) for seed in range(count)] for _ in range(2))
    expected = play_match(here, setup, seed=5)
    result = await run_battle([Guest("wild", functools.partial(play, bot, games=1)) for bot in there], setup, seed=5)
    for ours, theirs in zip(here, there, strict=True):
        assert ours.ticks == theirs.ticks
    assert (result.turns, result.skipped, result.left) == (expected.turns, [0] * count, [False] * count)
    for ours, theirs in zip(expected.players, result.players, strict=True):
        assert vars(ours) | {"results": ours.score} == vars(theirs) | {"results": theirs.score}


@pytest.mark.parametrize("origin", ["https://example.org", "http://localhost:1", "null"])
async def test_a_web_page_of_another_origin_is_refused(url, origin):
    with pytest.raises(InvalidStatus, match="403"):
        await connect(url, origin=origin, proxy=None)


async def test_a_client_may_give_the_server_itself_as_its_origin(url):
    async with connect(url, origin=url.replace("ws:", "http:"), proxy=None) as client:
        assert json.loads(await client.recv())["type"] == "ServerHandshake"


@pytest.mark.parametrize(
    ("message", "code"),
    [("garbage", 1008), (b"{}", 1003), (" " * (2**20 + 1), 1009), ([" " * 2**19] * 3, 1009)],
    ids=["garbage", "binary", "oversized", "oversized in fragments"],
)
async def test_a_bad_frame_drops_its_sender_and_no_other(url, message, code):
    async with controlling(url) as controller, greeted(url) as (good, good_hello), greeted(url) as (bad, bad_hello):
        await good.send(handshake(good_hello))
        await bad.send(handshake(bad_hello))
        while len(await controller.next_bot_list()) < 2:
            pass
        with pytest.raises(ConnectionClosed) as closed:
            await bad.send(message)
            await bad.recv()
        assert closed.value.rcvd.code == code
        assert [bot.session_id for bot in await controller.next_bot_list()] == [good_hello.session_id]


async def test_a_message_may_come_in_fragments(url):
    async with controlling(url) as controller, greeted(url) as (bot, hello):
        text = handshake(hello)
        await bot.send([text[:9], text[9:30], text[30:]])
        assert [entry.name for entry in await controller.next_bot_list()] == ["bot"]


@pytest.mark.parametrize("padding", [0, 200, 70_000])
async def test_frames_may_be_cut_anywhere_and_run_together(url, padding):
    async with controlling(url) as controller, greeted(url) as (bot, hello):
        texts = json.dumps({"type": "Later", "padding": "x" * padding}), handshake(hello)
        frames = [
            Frame(Opcode.TEXT, texts[0].encode()),
            Frame(Opcode.PING, b"?"),
            Frame(Opcode.TEXT, texts[1].encode()),
        ]
        data = b"".join(frame.serialize(mask=True) for frame in frames)
        for start, end in itertools.pairwise([*range(16), len(data) - 9, len(data)]):
            bot.transport.write(data[start:end])
            await asyncio.sleep(0.002)
        assert [entry.name for entry in await controller.next_bot_list()] == ["bot"]


async def test_teams_play_and_are_recorded_alike_in_process_and_over_websocket(tmp_path):
    def teams(make):
        return [Team(name, (make(Wild(seed)), make(Wild(seed + 1)))) for name, seed in (("a", 0), ("b", 2))]

    def turns(messages):
        return [(m.round_number, m.turn_number, m.events) for m in messages if m.type == "TickEventForObserver"]

    setup = GameSetup(number_of_rounds=2, arena_width=400, arena_height=400, gun_cooling_rate=1, turn_timeout=10**7)
    seen = []
    expected = play_match(teams(lambda bot: bot), setup, 5, seen.append)
    result = await run_battle(teams(guest), setup, 5, record_dir=tmp_path)
    assert turns(Recording(result.recording)) == turns(seen)
    for ours, theirs in zip(expected.players, result.players, strict=True):
        assert vars(ours) | {"results": ours.score} == vars(theirs) | {"results": theirs.score}


async def test_an_observer_that_never_reads_is_dropped(url, monkeypatch, caplog):
    monkeypatch.setattr(server, "MAX_UNREAD_BYTES", 2**16)
    async with greeted(url) as (observer, hello):
        await observer.send(handshake(hello).replace("BotHandshake", "ObserverHandshake"))
        observer.transport.pause_reading()
        for _ in range(2000):
            async with greeted(url) as (bot, bot_hello):
                await bot.send(handshake(bot_hello, description="x" * 16_000))
            if "does not read" in caplog.text:
                break
        observer.transport.abort()
    assert "does not read" in caplog.text


async def test_a_wrong_controller_secret_is_one_clear_error():
    settings = ServerSettings(controller_secret="boss")
    listener = listen("127.0.0.1", 0, settings)
    async with serving(listener, settings):
        with pytest.raises(GunrackError, match="Invalid secret"):
            async with controlling(url_of(listener), "wrong"):
                pass


async def test_a_closing_server_says_that_it_is_going_away():
    listener = listen("127.0.0.1", 0, ServerSettings())
    async with serving(listener, ServerSettings()):
        client = await connect(url_of(listener), proxy=None)
    await asyncio.wait_for(client.wait_closed(), 30)
    assert client.close_code == 1001


@pytest.mark.parametrize(
    ("secrets", "allowed"),
    [
        ({}, False),
        ({"bot_secret": "a"}, False),
        ({"bot_secret": "", "controller_secret": "b"}, False),
        ({"bot_secret": "a", "controller_secret": "b"}, True),
    ],
)
def test_the_server_leaves_loopback_only_with_both_secrets(monkeypatch, secrets, allowed):
    bound = []
    monkeypatch.setattr(socket, "create_server", lambda address, **_: bound.append(address))  # nothing really listens
    with contextlib.nullcontext() if allowed else pytest.raises(GunrackError, match="not loopback"):
        listen("0.0.0.0", 7654, ServerSettings(**secrets))
    assert bound == [("0.0.0.0", 7654)] * allowed


def test_a_port_that_is_taken_is_one_clear_error():
    with listen("127.0.0.1", 0, ServerSettings()) as taken, pytest.raises(GunrackError, match="cannot listen"):
        listen(*taken.getsockname(), ServerSettings())
