"""Random and damaged messages. `fuzzing` says how to make a long run."""

import asyncio
import json
import logging
import random

import pytest
from arena_support import Table, wild_intent
from fuzzing import changed, naming, seeds
from websockets.frames import Frame, Opcode

from gunrack.arena.lobby import ServerSettings
from gunrack.arena.server import listen, serving, url_of
from gunrack.royale.connection import greeted
from gunrack.royale.messages import BATCH_TYPE, GameSetup

ODD_VALUES = [None, True, 0, -1, 2**31, 2**64, -(10**400), 1e308, 5e-324, float("nan"), float("inf")]
ODD_VALUES += ["", " ", "1", "nan", "\ud800", "\x00\x1b[2J", "é" * 300, [], [None], [[]], {}, {"type": "BotIntent"}]
PLAIN_ORDERS = ["StopGame", "PauseGame", "ResumeGame", "NextTurn", "EnableDebugMode", "DisableDebugMode", "BotReady"]
PING = Frame(Opcode.PING, b"").serialize(mask=True)
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@pytest.fixture(autouse=True)
def no_warnings_kept(caplog):
    caplog.set_level(logging.ERROR, "gunrack")


def any_team(random_):
    team = {"teamId": random_.choice([1, 1, 1, 2]), "teamName": "team", "isDroid": random_.random() < 0.2}
    return team | {"teamMessageBatchVersion": random_.choice([1, 1, None])} if random_.random() < 0.7 else {}


def any_team_message(random_):
    note = {"message": random_.choice(['{"x":1}', "[]", "x" * 5000]), "messageType": "note"}
    batch = {"message": json.dumps({"messages": [note] * random_.choice([1, 1, 129])}), "messageType": BATCH_TYPE}
    return random_.choice([note, note, batch]) | {"receiverId": random_.choice([None, None, random_.randrange(6)])}


def any_message(random_, peer, peers):
    hello = {"sessionId": peer.inbox[0]["sessionId"], "name": "fuzz", "version": "1", "authors": ["test"]}
    hello |= any_team(random_)
    post = [any_team_message(random_)] * random_.choice([1, 1, 1, 3, 65])
    setup = GameSetup(number_of_rounds=2, arena_width=400, arena_height=400, gun_cooling_rate=3).model_dump()
    addresses = [{"host": other.host, "port": other.port} for other in random_.sample(peers, len(peers))]
    return random_.choice(
        [
            {"type": random_.choice(["BotHandshake", "ObserverHandshake", "ControllerHandshake"]), **hello},
            {"type": random_.choice(PLAIN_ORDERS)},
            {"type": "StartGame", "gameSetup": setup, "botAddresses": addresses, "debugMode": random_.random() < 0.2},
            {"type": "ChangeTps", "tps": random_.choice([-1, 0, 30])},
            {"type": "BotPolicyUpdate", "botId": random_.randrange(4), "debuggingEnabled": True},
            wild_intent(random_).model_dump(),
            wild_intent(random_).model_dump() | {"teamMessages": post},
        ]
    )


def damaged(random_, data):
    start = random_.randrange(len(data))
    return data[:start] + random_.randbytes(random_.randrange(3)) + data[start + random_.choice([0, 1, 5, 10**6]) :]


def any_text(random_, peer, peers):
    def change(parent, key):
        parent[key] = random_.choice(ODD_VALUES)

    text, luck = json.dumps(any_message(random_, peer, peers)), random_.random()
    text = (changed(text, random_, change) if luck < 0.4 else text).encode()
    return damaged(random_, text) if luck > 0.9 else text


def behave(random_, bot):
    kind = bot.inbox[-1]["type"]
    if kind == "GameStartedEventForBot":
        bot.say("BotReady")
    elif random_.random() < 0.95:
        bot.say(**{"kind": "BotIntent"} | wild_intent(random_).model_dump(exclude={"type"}))


@pytest.mark.timeout(0)
@pytest.mark.parametrize(
    "roles", [("Bot", "Observer", None), ("Controller", "Controller", "Bot")], ids=["no controller", "controllers"]
)
def test_no_message_harms_the_server_or_a_client_that_behaves(roles):
    delivered = 0
    for seed in seeds(24):
        random_, table = random.Random(seed), Table(controller_secret=None if "Controller" in roles else "boss")
        boss = table.join("Controller", secret="boss")
        good = [table.join("Bot", teamId=1, teamName="team", teamMessageBatchVersion=1), table.join("Bot")]
        wild = [table.join("Bot", **any_team(random_)) for _ in range(random_.choice([1, 3, 8]))]
        table.invite(boss, good + wild, gun_cooling_rate=3, arena_width=400, arena_height=400, number_of_rounds=99)
        for peer in wild:
            peer.say("BotReady")
        with naming(seed):
            for _ in range(200):
                wild = [peer for peer in wild if peer.refusal is None]
                while len(wild) < 3:
                    role = random_.choice(roles)
                    wild.append(table.join(role, secret="boss", **any_team(random_)) if role else table.connect())
                peer = random_.choice(wild)
                table.lobby.receive(peer, any_text(random_, peer, good + wild))
                if random_.random() < 0.02:
                    table.lobby.disconnect(wild.pop())
                for bot in good:
                    behave(random_, bot)
                table.clock.advance(random_.choice([0, 0.01, 0.04]))
            assert [peer.refusal for peer in (boss, *good)] == [None] * 3
            if "Controller" not in roles:
                assert not boss.got("GameAbortedEvent")
                assert len(boss.got("TickEventForObserver")) > 50
            events = [event for tick in good[0].got("TickEventForBot") for event in tick["events"]]
            delivered += sum(event["type"] == "TeamMessageEvent" for event in events)

            boss.say("ChangeTps", tps=-1)
            table.invite(boss, good)
            for kind in ("BotReady", "BotIntent"):
                for bot in good:
                    bot.say(kind)
            assert good[0].turn == (1, 2)
    assert delivered or "Controller" in roles


@pytest.mark.timeout(0)
async def test_no_bytes_on_a_socket_raise_in_the_server():
    errors = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
    listener = listen("127.0.0.1", 0, ServerSettings())
    async with serving(listener, ServerSettings()):
        for seed in seeds(150):
            random_ = random.Random(seed)
            frames = [
                Frame(random_.choice(list(Opcode)), random_.choice([b'{"type":"X"}', b"\xff", b"", b"\x03\xe8"]))
                for _ in range(random_.randrange(4))
            ]
            data = b"".join([PING, *(frame.serialize(mask=True) for frame in frames)])
            reader, writer = await asyncio.open_connection(*listener.getsockname())
            if random_.random() < 0.5:
                writer.write(UPGRADE)
                await reader.readuntil(b"ServerHandshake")
            else:
                data = UPGRADE + data
            writer.write(damaged(random_, data) if random_.random() < 0.6 else data)
            writer.write_eof()
            await reader.read()
            writer.close()
            assert not errors, f"seed {seed}"
        async with greeted(url_of(listener)) as (_, hello):
            assert hello.session_id
