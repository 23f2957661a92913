"""Replays captures of the official server from each round's first tick and the intents alone."""

import gzip
import json
import os
from collections import defaultdict
from pathlib import Path

import pytest

from gunrack.arena.game import Game
from gunrack.arena.inbox import read_message
from gunrack.arena.observer_view import ObserverView
from gunrack.arena.setup import Pose
from gunrack.royale.observer import GameStartedEventForObserver

FOLDER = Path(os.environ.get("GUNRACK_WIRE") or Path(__file__).parent / "wire")
CAPTURES = sorted([*FOLDER.glob("*.jsonl.gz"), *FOLDER.glob("*.jsonl")])
STATE_TOLERANCE = 1e-6
RESULT_TOLERANCE = 1
EXACT_RESULTS = {"id", "rank", "firstPlaces", "secondPlaces", "thirdPlaces", "roundNumber", "turnNumber"}


class Capture:
    def __init__(self, path):
        self.received = defaultdict(list)  # by peer
        self.ticks = defaultdict(dict)  # by round and turn, then by peer
        self.intents = defaultdict(lambda: defaultdict(dict))  # by the round and turn that they answer, then by bot
        latest = {}
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            for line in map(json.loads, lines):
                peer, message = line["peer"], line.get("received") or line["sent"]
                if message["type"].startswith("TickEvent"):
                    latest[peer] = message["roundNumber"], message["turnNumber"]
                    self.ticks[latest[peer]][peer] = message
                elif message["type"] == "BotIntent":
                    self.intents[latest[peer]][peer] |= message
                elif "received" in line:
                    self.received[peer].append(message)

    def all_of(self, peer, kind):
        return [message for message in self.received[peer] if message["type"] == kind]


def difference(ours, theirs, tolerance, key=None):
    """None, or the path to the first thing that differs."""
    if isinstance(theirs, dict):
        for name, value in ours.items():  # later servers add fields
            if name not in theirs:
                return f"{name} is not the server's"
            if value != theirs[name] and (found := difference(value, theirs[name], tolerance, name)):
                return f"{name}: {found}"
        return None
    if isinstance(theirs, list):
        if len(ours) != len(theirs):
            return f"{ours} is not {theirs}"
        if key in ("events", "bulletStates"):  # the server keeps them in hash sets
            ours, theirs = sorted(ours, key=identity), sorted(theirs, key=identity)
        return next(filter(None, (difference(a, b, tolerance) for a, b in zip(ours, theirs, strict=True))), None)
    if key and key.lower().endswith("color"):  # the official server rewrites #f00 as #FF0000
        return None
    close = type(theirs) in (int, float) and key not in EXACT_RESULTS and abs(ours - theirs) <= tolerance
    return None if close or ours == theirs else f"{ours} is not {theirs}"


def identity(item):
    ids = [value for name, value in sorted(item.items()) if name.endswith("Id")]
    return (
        item.get("type", ""),
        ids,
        item.get("message", ""),
        [identity(item[name]) for name in ("bullet", "hitBullet") if name in item],
    )


def check(message, theirs, tolerance, where):
    found = difference(message.model_dump(exclude_none=True), theirs, tolerance)
    assert found is None, f"{where}: {found}"


def replay(capture):
    [start] = map(GameStartedEventForObserver.model_validate, capture.all_of("observer", "GameStartedEventForObserver"))
    ids = [tank["id"] for tank in capture.ticks[1, 1]["observer"]["botStates"]]
    participants = sorted(start.participants, key=lambda bot: ids.index(bot.id))
    game = Game.of(start.game_setup, participants, seed=0)
    view = ObserverView(game, participants)
    for slot, id_ in enumerate(ids):
        [theirs] = capture.all_of(id_, "GameStartedEventForBot")
        assert sorted(game.start_for(slot).teammate_ids) == sorted(theirs["teammateIds"])
    for number, round_ended in enumerate(capture.all_of("observer", "RoundEndedEventForObserver"), start=1):
        first = capture.ticks[number, 1]["observer"]["botStates"]
        game.start_round([Pose(tank["x"], tank["y"], tank["direction"]) for tank in first])
        view.start_round()
        while not game.round_over:
            replay_turn(capture, game, view)
        check(view.round_ended(), round_ended, RESULT_TOLERANCE, f"end of round {number}")
        for slot, id_ in enumerate(ids):
            theirs = capture.all_of(id_, "RoundEndedEventForBot")[number - 1]["results"]
            check(game.scoreboard.results_for_bot(slot), theirs, RESULT_TOLERANCE, f"round {number}, bot {id_}")
    [game_ended] = capture.all_of("observer", "GameEndedEventForObserver")
    check(view.game_ended(), game_ended, RESULT_TOLERANCE, "end of the game")
    assert game.over
    assert game.turns == len(capture.ticks)


def with_deaths_told(ticks):
    """The captures are of server 1.1.0. From 1.2, every tank that began a turn is told of that turn's deaths."""
    seen = ticks["observer"]
    deaths = [event for event in seen["events"] if event["type"] == "BotDeathEvent"]
    told = dict(ticks)
    for tank in seen["botStates"] if deaths else ():
        bullets = [bullet for bullet in seen["bulletStates"] if bullet["ownerId"] == tank["id"]]
        unsent = seen | {"type": "TickEventForBot", "botState": tank, "bulletStates": bullets, "events": []}
        tick = ticks.get(tank["id"], unsent)
        told[tank["id"]] = tick | {"events": [event for event in tick["events"] if event not in deaths] + deaths}
    return told


def replay_turn(capture, game, view):
    ours = {game.ids[slot]: tick for slot, tick in game.step()} | {"observer": view.tick()}
    now = game.round_number, game.turn_number
    theirs = with_deaths_told(capture.ticks[now])
    assert ours.keys() == theirs.keys(), f"who gets the tick of round and turn {now}"
    for peer, tick in ours.items():
        check(tick, theirs[peer], STATE_TOLERANCE, f"round and turn {now} for {peer}")
    for slot in game.alive:
        id_ = game.ids[slot]
        if id_ in capture.intents[now]:
            intent = read_message(json.dumps(capture.intents[now][id_]).encode())
            # The captures' server passed on only these. The limits of later servers have their own tests.
            intent.team_messages = [sent for sent in (intent.team_messages or [])[:5] if len(sent.message) <= 4096]
            game.order(slot, intent)
            view.dress(slot, intent)
        # Fire assist takes the first of several scans, and the server's order is arbitrary.
        scanned = [event["scannedBotId"] for event in theirs[id_]["events"] if event["type"] == "ScannedBotEvent"]
        if len(scanned) > 1:
            seen = game.states[game.ids.index(scanned[0])]
            game.tanks["scan_x"][slot], game.tanks["scan_y"][slot] = seen.x, seen.y


def test_conformance_has_captures_to_replay():
    assert CAPTURES, f"no captures in {FOLDER}"


@pytest.mark.parametrize("path", CAPTURES, ids=lambda path: path.name.split(".")[0])
def test_conformance_with_the_official_server(path):
    replay(Capture(path))


def test_a_replay_notices_one_intent_that_is_slightly_off():
    capture = Capture(Path(__file__).parent / "wire" / "inactivity.wire.jsonl.gz")
    intent = capture.intents[1, 5][1]
    intent["gunTurnRate"] = intent.get("gunTurnRate", 0) / 2 + 0.001
    with pytest.raises(AssertionError, match=r"round and turn \(1, 6\)"):
        replay(capture)
