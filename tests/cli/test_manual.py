"""The reference pages name all that a gun or a plug-in can use, and their examples work."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

import gunrack.bot
import gunrack.movement
from gunrack.guns.gun import AIM, Aims
from gunrack.movement import Plan, Pose, Tank, next_waves
from gunrack.world.scene import SCENE, STEP
from gunrack.world.waves import WAVE

DOCS = Path(__file__).parents[2] / "docs"
FIELDS, PLUGINS = ((DOCS / name).read_text(encoding="utf-8") for name in ("fields.md", "plugins.md"))


def public(thing, but=()):
    return {name for name in dir(thing) if not name.startswith("_")} - set(dir(but))


def section(page, heading):
    return page.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def listed(heading):
    """The names in the first column of its tables, and those that it calls gunrack's own."""
    cells = re.findall(r"^\| (`[^|]*)\||^These are gunrack's own.*?: (.*)", section(FIELDS, heading), re.MULTILINE)
    return set(re.findall(r"`(\w+)", str(cells)))


@pytest.fixture(scope="module")
def world():
    brain = champion("surf.shield=false", *CHEAP_GUN)
    for _ in turns_of([brain, Turret("circler")]):
        if len(next_waves(brain.world)) > 1:
            return brain.world


def test_the_manual_lists_every_public_field_and_no_other(world):
    fields = {
        "Scene": public(world.duel.outgoing.scene) | set(SCENE.names),
        "Step": set(STEP.names),
        "Wave": set(WAVE.names),
        "Aims": public(Aims(np.zeros(1, AIM), np.zeros(0))),
        "World": public(world),
        "Our tank": set(vars(world.me)),
        "Tank": public(Tank(1)),
        "Enemy": public(world.duel, but=Tank(1)),
        "Plan": public(Plan()),
        "Pose": set(Pose._fields),
    }
    assert [(heading, name) for heading, names in fields.items() for name in names ^ listed(heading)] == []


def test_every_field_reads_as_an_attribute(world):
    scene, wave = world.duel.outgoing.scene, world.duel.waves[0]
    for thing, record in ((wave, wave), (scene, scene.record), (scene.past(1), scene.past(1))):
        assert [getattr(thing, name) for name in record.dtype.names] == list(record.item())


@pytest.mark.parametrize("package", [gunrack.movement, gunrack.bot])
def test_the_manual_names_all_that_a_plugin_may_import(package):
    assert {name for name in package.__all__ if not re.search(rf"[`.# ]{name}[`(\n]", PLUGINS + FIELDS)} == set()


@pytest.mark.parametrize(
    ("heading", "choice"),
    [
        ("Movement", "movement.kind={}:Spin"),
        ("Firepower", "firepower.kind={}:Thrifty"),
        ("Radar", "radar.kind={}:Spinner"),
    ],
)
def test_each_example_on_the_plugins_page_plays(tmp_path, heading, choice):
    (file := tmp_path / "page.py").write_text(
        re.search(r"```python\n(.*?)```", section(PLUGINS, heading), re.DOTALL)[1]
    )
    brain = champion(choice.format(file), *CHEAP_GUN)
    shots = [brain.world.fired for _ in itertools.islice(turns_of([brain, Turret("circler")]), 300)]
    assert any(shots) and not brain.benched
