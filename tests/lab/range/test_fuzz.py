"""Damaged recordings through the whole range. `fuzzing` says how to make a long run."""

import copy
import gzip
import json
import random

import pytest
from fuzzing import changed, naming, seeds
from recorded import example_rounds, play_recorded, shoot

from gunrack.arena.teams import Team
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.lab.range import dangers
from gunrack.lab.view.page import Viewing
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING

ODD_VALUES = [None, True, "", "x", "evil.py:Gun", [], [[]], {}, {"type": 1}, "Turn", "TickEventForObserver"]
ODD_VALUES += [0, -1, 1, 2, 7.9, 100, 400, 1e-320, 1e-9, 2**31 - 1, 2**31, 2**63, -(10**30), 1e308, float("nan")]


def damage(lines, rng):
    def change(parent, key):
        if rng.random() < 0.9:
            parent[key] = copy.deepcopy(rng.choice(ODD_VALUES))
        else:
            del parent[key]

    lines = list(lines)
    for _ in range(rng.randint(1, 3)):
        at = rng.choice((0, rng.randrange(len(lines)), rng.randrange(len(lines))))
        kind = rng.random()
        if kind < 0.8:
            lines[at] = changed(lines[at], rng, change)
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


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """The first line of each kind of recording, and 70 turns in which bullets fly."""
    start, *ticks = example_rounds(1, 1)
    found = {"official duel": [start, *ticks[-70:]]}
    others = [SPARRING["rammer"](seed) for seed in range(3)]
    for game, (opponents, teammates) in {
        "duel": (others[:1], []),
        "melee": (others, []),
        "teams": ([Team("foes", tuple(others[:2]))], [Brain(load_settings(), 2)]),
    }.items():
        folder = tmp_path_factory.mktemp(game)
        report, observed = play_recorded(Brain(load_settings(), 1), 1, opponents, folder, teammates=teammates)
        for kind, path in {"own": report.recording, "observed": observed}.items():
            first, *turns = path.read_text().splitlines()
            found[f"{kind} {game}"] = [first, *turns[25:95]]
    assert "gunrack.Report" in found["own teams"][-1]
    return found


def range_for_guns(path, seed):
    document = shoot(path, arena=(800, 600) if seed % 2 else None)
    json.dumps(document, allow_nan=False)
    assert not any(file["benched"] for file in document["files"])


def range_for_danger(path, seed):
    models = dangers.find_models(["blend"])
    jobs, notes = dangers.plan([path], models, None, None, seed, 1)
    results = dangers.judge(jobs)
    json.dumps(dangers.report(models, results, notes), allow_nan=False)
    assert not any(result.benched for result in results)


def view(path, _):
    Viewing(Recording(path), ["head-on"]).page({}).html()


@pytest.mark.timeout(0)
@pytest.mark.parametrize("command", [range_for_guns, range_for_danger, view])
def test_a_damaged_recording_gives_a_result_or_an_error_that_names_it(tmp_path, sources, command):
    path, read, refused = tmp_path / "damaged.jsonl", 0, 0
    for seed in seeds(120):
        rng = random.Random(seed)
        path.write_bytes(damage(rng.choice(list(sources.values())), rng))
        with naming(seed):
            try:
                command(path, seed)
                read += 1
            except GunrackError as error:
                assert str(path) in str(error)
                refused += 1
    assert min(read, refused) > (read + refused) / 20
