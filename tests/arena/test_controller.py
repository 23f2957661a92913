import gzip
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from gunrack.arena.controller import Controller
from gunrack.royale.errors import GunrackError
from gunrack.royale.observer import GameStartedEventForObserver

BATTLE = Path(__file__).parents[2] / "recordings/examples/train/drussgt-vs-ramfire.battle.gz"


@pytest.fixture(scope="module")
def lines():
    return [line for line in gzip.decompress(BATTLE.read_bytes()).decode().splitlines() if "TickEventFor" not in line]


async def follow(start, messages):
    unread, recorded = iter([*messages, '{"type":"GameAbortedEvent"}']), []

    async def recv(decode):
        return next(unread)

    start = GameStartedEventForObserver.model_validate_json(start)
    controller = Controller(SimpleNamespace(remote_address=("127.0.0.1", 1), recv=recv), "ws://127.0.0.1:1")
    recorder = SimpleNamespace(write=recorded.append, flush=lambda: None)
    result = await controller._follow(start.participants, start.game_setup.number_of_rounds, recorder, lambda _: None)
    return result.players, json.loads(recorded[-1])


async def test_bots_that_leave_as_soon_as_the_game_has_ended_do_not_void_it(lines):
    assert await follow(lines[0], lines[1:-1]) == await follow(lines[0], lines[1:])


async def test_an_abort_before_the_last_round_has_ended_is_an_error(lines):
    with pytest.raises(GunrackError, match="the game was stopped"):
        await follow(lines[0], lines[1:-2])
