"""Recordings for tests: the shipped examples, scripted ones, and a bot's own."""

import functools
import gzip
import json
import os
from pathlib import Path

import pytest

from gunrack.arena.match import Team, play_match
from gunrack.bot.live_game import LiveGame
from gunrack.lab.range.jobs import plan
from gunrack.lab.range.scores import score
from gunrack.royale.messages import GameSetup

EXAMPLES = Path(__file__).parents[2] / "recordings" / "examples"
RAMFIRE = EXAMPLES / "train" / "drussgt-vs-ramfire.battle.gz"
QUITTER = """
from gunrack.guns import Gun

class Quitter(Gun):
    def aim(self, scene, aims):
        print("thinking")
        assert scene.turn < 60, "tired"
        aims.angle[:] = scene.bearing
"""


def battle(name):
    """A shipped recording, or one in the folder that GUNRACK_BATTLES names."""
    for folder in (EXAMPLES, os.environ.get("GUNRACK_BATTLES")):
        if folder and (path := Path(folder) / f"{name}.battle.gz").exists():
            return path
    pytest.skip(f"GUNRACK_BATTLES does not name a folder with {name}")


@functools.cache
def _lines(path):
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def example_rounds(first, last, path=RAMFIRE):
    """The start line, and the lines of these rounds."""
    start, *rest = _lines(path)
    return [start, *(line for line in rest if first <= json.loads(line).get("roundNumber", 0) <= last)]


def save(path, lines, newline="\n"):
    path.write_bytes("".join(line + newline for line in lines).encode())
    return path


def scripted_lines(tracks, rounds=1, arena=(800, 600)):
    """An observer's lines for tanks that follow `tracks`, by name, in each round. A shorter track ends in death."""
    participants = [
        {"id": id_, "sessionId": "", "name": name, "version": "1", "authors": []} for id_, name in enumerate(tracks, 1)
    ]
    setup = {"arenaWidth": arena[0], "arenaHeight": arena[1]}
    yield json.dumps({"type": "GameStartedEventForObserver", "gameSetup": setup, "participants": participants})
    zeros = ("gunDirection", "radarDirection", "radarSweep", "turnRate", "gunTurnRate", "radarTurnRate", "gunHeat")
    rest = dict.fromkeys(zeros, 0) | {"enemyCount": 1, "energy": 100}
    for number in range(1, rounds + 1):
        for turn in range(max(map(len, tracks.values()))):
            states = [
                {"id": id_, **{key: getattr(track[turn], key) for key in ("x", "y", "direction", "speed")}, **rest}
                for id_, track in enumerate(tracks.values(), 1)
                if turn < len(track)
            ]
            tick = {
                "roundNumber": number,
                "turnNumber": turn + 1,
                "botStates": states,
                "bulletStates": [],
                "events": [],
            }
            yield json.dumps({"type": "TickEventForObserver", **tick})
    yield json.dumps({"type": "GameEndedEventForObserver", "numberOfRounds": rounds, "results": []})


class _Recorded:
    def __init__(self, player, seed, folder):
        self.name, self._new_game = player.name, lambda start: LiveGame(player, start, seed, folder)

    def start_game(self, start):
        self.game = self._new_game(start)

    def answer(self, tick):
        intent = self.game.think(tick)
        self.game.record(tick.to_json(), intent, sent=True)
        return intent


def play_recorded(player, seed, opponents, folder, rounds=1, teammates=()):
    """The player's report, with its own recording in `folder`, and the observer's recording."""
    recorded, seen = _Recorded(player, seed, folder), []
    entrant = Team("us", (recorded, *teammates)) if teammates else recorded
    play_match([entrant, *opponents], GameSetup(number_of_rounds=rounds), seed, lambda m: seen.append(m.to_json()))
    return recorded.game.close(), save(folder / "observer.battle", seen)


def shoot(path, *guns, rows=None, workers=1, **options):
    return score(plan([path], guns=guns, **options), workers, rows=rows)


def counts(document):
    return [
        (file["target"], gun, rate["samples"], rate["hits"])
        for file in document["files"]
        for gun, rate in file["guns"].items()
    ]
