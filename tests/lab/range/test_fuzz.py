"""Damaged recordings through the whole range. GUNRACK_FUZZ_CASES=20000 makes it a long run."""

import gzip
import json
import os
import random

import pytest
from recorded import example_rounds, play_recorded, shoot

from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.lab.view.page import Viewing
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING

CASES = int(os.environ.get("GUNRACK_FUZZ_CASES", 60))
ODD_VALUES = [None, True, "", "x", "evil.py:Gun", [], [[]], {}, {"type": 1}, "Turn", "TickEventForObserver"]
ODD_VALUES += [0, -1, 1, 2, 7.9, 100, 400, 1e-320, 1e-9, 2**31 - 1, 2**31, 2**63, -(10**30), 1e308, float("nan")]


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def damage(lines, rng):
    lines = list(lines)
    for _ in range(rng.randint(1, 3)):
        at = rng.choice((0, rng.randrange(len(lines)), rng.randrange(len(lines))))
        kind = rng.random()
        if kind < 0.8:
            message = json.loads(lines[at])
            parent, key = rng.choice(list(places(message)))
            if kind < 0.7:
                parent[key] = rng.choice(ODD_VALUES)
            else:
                del parent[key]
            lines[at] = json.dumps(message)
        elif kind < 0.9:
            del lines[at : at + rng.randint(1, 12)]
        else:
            lines.insert(at, rng.choice(lines))
    content = bytearray("\n".join(lines).encode())
    if rng.random() < 0.2:
        content = bytearray(gzip.compress(content, 1, mtime=0))
    if rng.random() < 0.25:
        at = rng.randrange(len(content))
        content[at : at + rng.choice((1, 50, len(content)))] = rng.randbytes(rng.randrange(3))
    return content


def observers_lines(_):
    start, *ticks = example_rounds(1, 1)
    return [start, *ticks[-70:]]


def own_lines(folder):
    report, _ = play_recorded(Brain(load_settings(), 1), 1, [SPARRING["rammer"](1)], folder)
    header, *turns = report.recording.read_text().splitlines()
    return [header, *turns[-70:]]


@pytest.mark.timeout(0)
@pytest.mark.parametrize("source", [observers_lines, own_lines])
def test_a_damaged_recording_gives_a_result_or_an_error_that_names_it(tmp_path, source):
    lines, path, read, refused = source(tmp_path), tmp_path / "damaged.jsonl", 0, 0
    for case in range(CASES):
        path.write_bytes(damage(lines, random.Random(case)))
        try:
            document = shoot(path, arena=(800, 600) if case % 2 else None)
        except GunrackError as error:
            assert str(path) in str(error), case
            refused += 1
        else:
            json.dumps(document, allow_nan=False)
            assert not any(file["benched"] for file in document["files"]), case
            read += 1
    assert min(read, refused) > CASES / 10


@pytest.mark.timeout(0)
@pytest.mark.parametrize("source", [observers_lines, own_lines])
def test_a_damaged_recording_gives_a_page_or_an_error_that_names_it(tmp_path, source):
    lines, path, pages = source(tmp_path), tmp_path / "damaged.jsonl", 0
    for case in range(CASES):
        path.write_bytes(damage(lines, random.Random(case)))
        try:
            Viewing(Recording(path), ["head-on"]).page({}).html()
            pages += 1
        except GunrackError as error:
            assert str(path) in str(error), case
    assert pages > CASES / 20
