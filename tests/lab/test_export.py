import json
import os
import tomllib

import pytest

from gunrack.arena.battle import run_battle
from gunrack.bot.presets import load_settings
from gunrack.lab.contenders import contender
from gunrack.lab.export import batch_script, export_bot
from gunrack.lab.roster import find_in_process_bot
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup

SMALL = ["rack.guns=[linear]", "movement.kind=orbit"]
GUN = """
from gunrack.guns import Gun

class {name}(Gun):
    def aim(self, scene, aims):
        aims.angle[:] = {angle}
"""


def only(file, name, angle="scene.bearing", overrides=SMALL):
    file.parent.mkdir(exist_ok=True)
    file.write_text(GUN.format(name=name, angle=angle))
    return find_in_process_bot(f"only:{file}:{name}", overrides)


async def test_an_exported_folder_fights_after_being_moved_and_losing_its_guns_source(tmp_path):
    export_bot(tmp_path / "Mine", only(tmp_path / "idea.py", "Idea"), tmp_path / "it's $recorded")
    (tmp_path / "idea.py").unlink()
    (tmp_path / "my bots").mkdir()
    folder = (tmp_path / "Mine").rename(tmp_path / "my bots/Mine")
    bots = [contender(text, None, 0, None) for text in (str(folder), "sitting-duck")]
    result = await run_battle(bots, GameSetup(number_of_rounds=1, turn_timeout=2_000_000))
    assert result.players[0].name == json.loads((folder / "Mine.json").read_text())["name"] == "gunrack Mine"
    assert result.players[0].share > 99
    (recording,) = (tmp_path / "it's $recorded").iterdir()
    assert '"gun":"Idea"' in recording.read_text()
    assert os.access(folder / "Mine.sh", os.X_OK)


def test_two_gun_files_of_one_name_are_both_copied(tmp_path):
    only(tmp_path / "a/gun.py", "First")
    bot = only(tmp_path / "b/gun.py", "Second", overrides=[*SMALL, f"rack.guns=[{tmp_path}/a/gun.py:First]"])
    export_bot(tmp_path / "Two.0", bot)
    assert {file.name for file in (tmp_path / "Two.0").glob("*.*")} == {
        f"Two.0.{x}" for x in ("sh", "cmd", "json", "toml")
    }
    assert tomllib.loads((tmp_path / "Two.0/Two.0.toml").read_text())["rack"]["guns"] == [
        "guns/gun.py:First",
        "guns/1_gun.py:Second",
    ]


def test_an_earlier_export_is_replaced_and_nothing_else_is(tmp_path):
    export_bot(tmp_path / "Mine", find_in_process_bot("selector", SMALL))
    export_bot(tmp_path / "Mine", find_in_process_bot("gate", SMALL))
    assert load_settings(str(tmp_path / "Mine/Mine.toml")) == load_settings("gate", SMALL)
    (tmp_path / "Mine/Mine.sh").write_text("java -jar mine.jar")
    with pytest.raises(GunrackError, match="is not empty"):
        export_bot(tmp_path / "Mine", find_in_process_bot("linear"))
    assert (tmp_path / "Mine/Mine.sh").read_text() == "java -jar mine.jar"


def test_a_gun_that_would_be_benched_fails_the_export(tmp_path):
    with pytest.raises(GunrackError, match=r'gun "Broken" fails.*ZeroDivisionError'):
        export_bot(tmp_path / "Mine", only(tmp_path / "broken.py", "Broken", angle="1 / 0"))


def test_the_batch_script_keeps_percent_signs_and_spaces_as_text():
    assert batch_script(["play", "./100% & more.toml"]).endswith(' "play" "./100%% & more.toml"\n')
