import asyncio
import os
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
from ab_support import experiment

from gunrack.arena.battle import RemoteServer
from gunrack.arena.lobby import ServerSettings
from gunrack.arena.match import play_match
from gunrack.arena.official import OfficialServer
from gunrack.arena.server import LOOPBACK, listen, serving, url_of
from gunrack.lab.ab.battle import fight
from gunrack.lab.ab.experiment import Venue
from gunrack.lab.ab.sockets import play_over_sockets
from gunrack.lab.roster import OutsideBot
from gunrack.royale.messages import GameSetup

PATIENT_MS = 20_000

IDLE_BOT = """
import json, os, sys
from websockets.sync.client import connect

with connect(os.environ["SERVER_URL"], proxy=None) as socket:
    hello = {"type": "BotHandshake", "name": "Idle", "version": "1", "authors": ["gunrack"]}
    socket.send(json.dumps(hello | {"sessionId": json.loads(socket.recv())["sessionId"]}))
    for message in map(json.loads, socket):
        turn = message.get("turnNumber", 0)
        if message["type"] == "GameEndedEventForBot" or (sys.argv[1] == "leaves" and turn > 20):
            break
        if message["type"] == "GameStartedEventForBot":
            socket.send('{"type": "BotReady"}')
        elif message["type"] == "TickEventForBot" and not (sys.argv[1] == "dozes" and turn < 20):
            socket.send('{"type": "BotIntent"}')
"""


class Witness:
    def __init__(self, player):
        self.name, self.start_game, self._answer, self.turns = player.name, player.start_game, player.answer, []

    def answer(self, tick):
        intent = self._answer(tick)
        self.turns.append((tick.to_json(), intent.to_json()))
        return intent


def against_idle_bot(habit, timeout_ms=PATIENT_MS):
    fixture = experiment(against=["sitting-duck"]).fixture("sitting-duck", 0, "B")
    outside = OutsideBot("idle", (sys.executable, "-c", IDLE_BOT, habit))
    return fixture, replace(fixture, bots=(fixture.bots[0], outside), venue=Venue(None, timeout_ms))


def test_one_seed_gives_the_same_battle_turn_for_turn_in_process_and_over_websocket():
    fixture = experiment(against=["orbiter"]).fixture("orbiter", 0, "B")
    setup = GameSetup(number_of_rounds=2, turn_timeout=1000 * PATIENT_MS)
    near, far = ([Witness(bot.player(7)) for bot in fixture.bots] for _ in range(2))
    in_process, over_sockets = play_match(near, setup, fixture.seed), play_over_sockets(fixture, far, setup)
    assert len(near[0].turns) > 300
    assert [bot.turns for bot in far] == [bot.turns for bot in near]
    assert [(bot.share, bot.shots, bot.hits, bot.rounds_survived) for bot in over_sockets.players] == [
        (bot.share, bot.shots, bot.hits, bot.rounds_survived) for bot in in_process.players
    ]


def test_an_outside_bot_that_does_nothing_scores_as_the_sitting_duck():
    duck, outside = against_idle_bot("stays")
    assert fight(outside).scores == fight(duck).scores is not None


def test_a_bot_that_leaves_voids_its_battle():
    assert fight(against_idle_bot("leaves")[1]).void == "Idle left in mid-game"


def test_a_bot_that_skips_many_turns_voids_its_battle():
    assert "skipped over 1%" in fight(against_idle_bot("dozes", timeout_ms=30)[1]).void


def test_a_bot_that_never_joins_voids_its_battle():
    fixture = experiment().fixture("linear", 0, "A")
    absent = OutsideBot("absent", subprocess.list2cmdline([sys.executable, "-c", "pass"]))
    assert "absent ended" in fight(replace(fixture, bots=(fixture.bots[0], absent))).void


async def test_a_running_server_gives_the_scores_of_its_seed():
    fixture = experiment().fixture("linear", 0, "B")
    settings = ServerSettings(seed=fixture.seed)
    listener = listen(LOOPBACK, 0, settings)
    remote = replace(fixture, venue=Venue(RemoteServer(url_of(listener)), PATIENT_MS))
    async with serving(listener, settings):
        outcome = await asyncio.to_thread(fight, remote)
    assert outcome.scores == fight(fixture).scores is not None


@pytest.mark.skipif("TANKROYALE_SERVER_CMD" not in os.environ, reason="needs the official server")
def test_the_official_server_scores_a_battle():
    server = OfficialServer(shlex.split(os.environ["TANKROYALE_SERVER_CMD"]))
    plan = experiment(against=["sitting-duck"], venue=Venue(server))
    assert fight(plan.fixture("sitting-duck", 0, "B")).scores.share == 100
