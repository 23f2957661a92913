import asyncio
import gzip
import os
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
from ab_support import task

from gunrack.arena.battle import RemoteServer
from gunrack.arena.lobby import ServerSettings
from gunrack.arena.match import play_match
from gunrack.arena.official import OfficialServer
from gunrack.arena.server import LOOPBACK, listen, serving, url_of
from gunrack.lab.roster import OutsideBot
from gunrack.lab.runner.battle import fight
from gunrack.lab.runner.sockets import play_over_sockets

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


def patient(whole, timeout_ms=PATIENT_MS):
    return replace(whole, setup=whole.setup.model_copy(update={"turn_timeout": 1000 * timeout_ms}))


def against_idle_bot(habit, timeout_ms=PATIENT_MS):
    duck = task(against=["sitting-duck"])
    outside = OutsideBot("idle", (sys.executable, "-c", IDLE_BOT, habit))
    return duck, patient(replace(duck, bots=(duck.bots[0], outside)), timeout_ms)


def test_one_seed_gives_the_same_battle_turn_for_turn_in_process_and_over_websocket():
    duel = patient(task(against=["orbiter"], rounds=2))
    near, far = ([Witness(bot.player(7)) for bot in duel.bots] for _ in range(2))
    in_process, (over_sockets, *_) = play_match(near, duel.setup, 5), play_over_sockets(far, duel.setup, 5)
    assert len(near[0].turns) > 300
    assert [bot.turns for bot in far] == [bot.turns for bot in near]
    assert [(bot.share, bot.shots, bot.hits, bot.rounds_survived) for bot in over_sockets.players] == [
        (bot.share, bot.shots, bot.hits, bot.rounds_survived) for bot in in_process.players
    ]


def test_an_outside_bot_that_does_nothing_scores_as_the_sitting_duck_and_is_recorded():
    duck, outside = against_idle_bot("stays")
    battle, recording = fight(replace(outside, record=True))
    assert battle.scores == fight(duck).battle.scores is not None
    assert b"GameEndedEventForObserver" in gzip.decompress(recording)


def test_a_bot_that_leaves_voids_its_battle():
    assert fight(against_idle_bot("leaves")[1]).battle.void == "Idle left in mid-game"


def test_a_bot_that_skips_many_turns_voids_its_battle():
    assert "skipped over 1%" in fight(against_idle_bot("dozes", timeout_ms=30)[1]).battle.void


def test_a_bot_that_never_joins_voids_its_battle():
    duel, absent = task(), OutsideBot("absent", subprocess.list2cmdline([sys.executable, "-c", "pass"]))
    assert "absent ended" in fight(replace(duel, bots=(duel.bots[0], absent))).battle.void


@pytest.mark.parametrize("game", ["1v1", "twinduel"])
async def test_a_running_server_gives_the_scores_of_its_seed(game):
    here = patient(task(game=game))
    settings = ServerSettings(seed=here.battle.seed)
    listener = listen(LOOPBACK, 0, settings)
    remote = replace(here, server=RemoteServer(url_of(listener)))
    async with serving(listener, settings):
        played = await asyncio.to_thread(fight, remote)
    assert played.battle.scores == fight(here).battle.scores is not None


@pytest.mark.skipif("TANKROYALE_SERVER_CMD" not in os.environ, reason="needs the official server")
def test_the_official_server_scores_a_battle():
    server = OfficialServer(tuple(shlex.split(os.environ["TANKROYALE_SERVER_CMD"])))
    battle = fight(patient(task(against=["sitting-duck"], server=server), timeout_ms=1000)).battle
    assert (battle.void, battle.scores and battle.scores[0].share) == (None, 100)
