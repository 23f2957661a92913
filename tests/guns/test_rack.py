import textwrap
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError
from scripted import Tank, drive, new_rack, play_round

from gunrack.guns.settings import GunnerySettings
from gunrack.royale.errors import GunrackError

SHOOTER = Tank(100, 300)
STILL = [Tank(500, 300)] * 80


@pytest.fixture
def user_gun(tmp_path):
    def write(body, name="my gun.py"):
        header = "from gunrack.guns import Gun, Settings\n\nclass Mine(Gun):\n"
        (tmp_path / name).write_text(header + textwrap.indent(textwrap.dedent(body), "    "))
        return f"{tmp_path / name}:Mine"

    return write


def test_a_users_gun_in_plain_python_is_tallied_and_takes_its_own_settings(user_gun):
    gun = user_gun("""
        class Settings(Settings):
            offset: float = 0.0

        def aim(self, scene, aims):
            aims.angle[:] = scene.bearing + self.settings.offset
    """)
    for offset, share in ((2.5, 1), (2.7, 0)):  # the tank's edge is at asin(18 / 400) = 2.58 degrees
        rack = new_rack(gun, guns={"Mine": {"offset": offset}})
        play_round(rack, SHOOTER, STILL)
        assert rack.names == ["Mine"]
        assert rack.tally["hits"].sum() == share * rack.tally["samples"].sum()
        assert rack.tally["samples"].sum() > 0


def test_every_result_meets_the_inputs_of_its_own_tick_and_power_once(user_gun):
    gun = user_gun("""
        inputs, lessons = {}, []

        def observe(self, scene):
            self.inputs[scene.slot] = scene.turn

        def aim(self, scene, aims):
            aims.angle[:] = scene.bearing

        def learn(self, scene, waves):
            self.lessons += [(self.inputs[w["slot"]], w["turn"], w["bin"], w["power"]) for w in waves]
    """)
    rack = new_rack(gun)
    play_round(rack, Tank(20, 20), drive(Tank(650, 380, 0, 8), [(8, 4)] * 400))
    lessons = rack.guns[0].lessons
    assert len(set(lessons)) == len(lessons) == rack.tally["samples"].sum() > 1200
    assert all(kept == turn and power == rack.powers[power_bin] for kept, turn, power_bin, power in lessons)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def aim(self, scene, aims): 1 / 0", "ZeroDivisionError"),
        ("def aim(self, scene, aims): aims.angle[1] = float('nan')", "not a finite number"),
        ("def aim(self, scene, aims): aims.confidence[:] = float('inf')", "not a finite number"),
        ("def __init__(self, settings, game): raise KeyError('lost')", "lost"),
        ("def observe(self, scene): scene.nothing", "nothing"),
        ("def aim(self, scene, aims): aims.angle = 0\ndef learn(self, scene, waves): waves[999]", "IndexError"),
        ("pass", "NotImplementedError"),
    ],
)
def test_a_faulty_gun_is_benched_with_its_cause_and_the_others_go_on(user_gun, caplog, body, cause):
    rack, alone = new_rack("head-on", user_gun(body), "linear"), new_rack("head-on", "linear")
    play_round(rack, SHOOTER, STILL)
    play_round(alone, SHOOTER, STILL)
    assert list(rack.benched) == ["Mine"]
    assert cause in rack.benched["Mine"]
    assert caplog.text.count("benched") == 1
    assert (rack.tally[[0, 2]] == alone.tally).all()


def test_a_gun_whose_chances_are_not_finite_is_benched(user_gun):
    rack = new_rack(user_gun("def shot_chances(self, offsets): return offsets * float('nan')"))
    assert rack.shot_chances(0, np.zeros(3)) is None
    assert "not a finite number" in rack.benched["Mine"]


def test_a_guns_generator_does_not_depend_on_its_neighbours(user_gun):
    gun = user_gun("def aim(self, scene, aims): aims.angle[:] = self.game.rng.random()")
    other = user_gun("name = 'other'\ndef aim(self, scene, aims): aims.angle[:] = self.game.rng.random()", "other.py")
    alone, second = new_rack(gun), new_rack(other, gun)
    for rack in (alone, second):
        play_round(rack, SHOOTER, STILL)
    assert alone.aims[0, 0]["angle"] == second.aims[1, 0]["angle"] != second.aims[0, 0]["angle"]


def test_a_fault_in_a_users_gun_names_its_line(user_gun):
    spec = user_gun("def __init__(self, settings, game): 1 / 0", "divider.py")
    lines = Path(spec.rpartition(":")[0]).read_text().splitlines()
    [line] = (number for number, text in enumerate(lines, 1) if "1 / 0" in text)
    assert new_rack(spec).benched == {"Mine": f"ZeroDivisionError: division by zero at divider.py, line {line}"}


def test_a_gun_that_cannot_be_found_or_loaded_is_an_error_that_says_why(user_gun, tmp_path):
    for spec, message in {
        "patern": 'did you mean "pattern"',
        f"{tmp_path / 'absent.py'}:Mine": "no such file",
        user_gun("pass").replace(":Mine", ":Mien"): 'did you mean "Mine"',
        user_gun("def aim(:", "broken.py"): "SyntaxError",
        user_gun("class Settings: lead = 1.0", "plain.py"): "Mine.Settings must be a subclass of Settings",
        user_gun("Settings = Settings()", "made.py"): "Mine.Settings must be a subclass of Settings",
        user_gun("name = 'mine',", "comma.py"): r"Mine.name must be a string, not \('mine',\)",
        str(tmp_path / "my gun.py"): "file.py:Class",
    }.items():
        with pytest.raises((GunrackError, ValidationError), match=message):
            new_rack(spec)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"rack": {"guns": ["linear", "Linear"]}}, "two guns"),
        ({"rack": {"guns": ["linear"]}, "policy": {"kind": "only", "gun": "knn"}}, "not in rack.guns"),
        ({"rack": {"guns": ["linear"]}, "guns": {"knm": {}}}, 'did you mean "knn"'),
        ({"rack": {"guns": ["linear", "knn"], "virtual": False}, "policy": {"kind": "selector"}}, "needs rack.virtual"),
        ({"rack": {"guns": ["linear"], "powers": [3.5]}}, "less than or equal to 3"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(table, message):
    with pytest.raises(ValidationError, match=message):
        GunnerySettings.model_validate(table)
