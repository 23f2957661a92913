"""Mangled games through the whole bot. `fuzzing` says how to make a long run."""

import copy
import random

import pytest
from fuzzing import changed, naming, seeds
from server_script import drain, game_texts

from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.bot.session import Session
from gunrack.royale.messages import BotIntent
from gunrack.royale.reader import MESSAGE

ODD_NUMBERS = [0, 1, -1, 2, 3, 0.1, 8, -8, 18, 360, 600, 800, 1e-300, 1e300, -1e300, 2**31 - 1, 2**63, -(2**70)]
GAMES = {"duel": {}, "melee": {"opponents": 4}, "teams": {"opponents": 2, "teammates": 1}}
ODD_VALUES = [None, "", "\n\u2028\x1b", "7", True, [], {}, [[]], float("nan"), float("inf")]


def mutated(text, rng):
    def change(node, key):
        way = rng.randrange(6)
        if way == 0:
            del node[key]
        elif way == 1:
            node[key] = copy.deepcopy(rng.choice(ODD_VALUES))
        elif way == 2 and isinstance(node[key], list):
            node[key] *= rng.choice([2, 50])
        elif way == 3 and isinstance(node[key], float):
            node[key] += rng.gauss(0, 3)
        else:
            node[key] = rng.choice(ODD_NUMBERS)

    for _ in range(rng.choice([1, 1, 3])):
        text = changed(text, rng, change)
    return text


def mangled(texts, rng):
    """A game's messages: dropped, repeated, out of order, cut off, or with values changed."""
    rate = rng.choice([0.02, 0.2, 0.6])
    for text in texts:
        way = rng.randrange(8) if rng.random() < rate else None
        if way is None:
            yield text
        elif way == 0:
            yield from (text, text)
        elif way == 1:
            yield rng.choice(texts)
        elif way == 2:
            yield text[: rng.randrange(len(text))]
        elif way > 3:
            yield mutated(text, rng)


@pytest.mark.timeout(0)
@pytest.mark.parametrize("game", GAMES)
def test_no_stream_of_messages_breaks_the_bot_or_its_recording(game, tmp_path, caplog):
    texts = game_texts(rounds=2, **GAMES[game])
    assert any("gunrack.Report" in text for text in texts) == (game == "teams")
    for seed in seeds(4):
        caplog.clear()
        with naming(seed):
            play_mangled(texts, seed, tmp_path, caplog)


def play_mangled(texts, seed, tmp_path, caplog):
    rng = random.Random(seed)
    start, *rest = texts
    if seed % 4 == 3:
        rest = [text.replace('"isDebuggingEnabled":false', '"isDebuggingEnabled":true') for text in rest]
    session = Session(Brain(load_settings("default"), seed), record_dir=tmp_path)
    replies = []
    for text in (start, mutated(start, rng), *mangled(rest, rng), start, *rest[:3]):
        session.receive(text)
        replies += drain(session) if rng.random() < 0.9 else []
    replies += drain(session)
    session.end_game()
    assert BotIntent.model_validate(replies[-1]).fire_assist is False
    assert [report.faults for report in session.reports] == [0] * len(session.reports), caplog.text
    for report in session.reports:
        lines = [MESSAGE.validate_json(line) for line in report.recording.read_bytes().splitlines()]
        assert sum(line.type == "Turn" for line in lines) == report.turns
        report.recording.unlink()
