import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from gunrack.arena.battle import run_battle
from gunrack.bot.presets import load_settings
from gunrack.lab.contenders import contender
from gunrack.lab.export import batch_script, export_bot
from gunrack.lab.export_folder import MARK, replacing_exports
from gunrack.lab.roster import find_bot
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup

SMALL = ["rack.guns=[linear]", "movement.kind=orbit"]
GUN = """
from pathlib import Path
from gunrack.guns import Gun

class {name}(Gun):
    def aim(self, scene, aims):
        {before}
        aims.angle[:] = {angle}
"""
READING = """
from pathlib import Path
from gunrack.royale.jit import jit

OFFSET = float(Path(__file__).with_name("txt.tesffo"[::-1]).read_text())

@jit
def offset():
    return OFFSET
"""


def only(file, name, angle="scene.bearing", before="", overrides=SMALL):
    file.parent.mkdir(exist_ok=True)
    file.write_text(GUN.format(name=name, angle=angle, before=before))
    return find_bot(f"only:{file}:{name}", overrides)


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def replace(folders, files):
    with replacing_exports(folders) as drafts:
        for folder, draft in drafts.items():
            for name, text in ({f"{folder.name}.sh": MARK, "kernels/keep": ""} | files).items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_text(text)


async def test_an_export_fights_without_compiling_after_being_moved_and_losing_its_source(tmp_path):
    bot = only(tmp_path / "idea/idea.py", "Idea", "scene.bearing + offset()", "from reading import offset")
    (tmp_path / "idea/reading.py").write_text(READING)
    (tmp_path / "idea/offset.txt").write_text("0.1")
    export_bot(tmp_path / "Mine.2", bot, tmp_path / "Mine.2/it's $recorded")
    shutil.rmtree(tmp_path / "idea")
    (tmp_path / "my bots").mkdir()
    folder = (tmp_path / "Mine.2").rename(tmp_path / "my bots/Mine.2")
    kernels = contents(folder / "kernels")
    bots = [contender(text, None, 0, None) for text in (str(folder), "sitting-duck")]
    result = await run_battle(bots, GameSetup(number_of_rounds=1, turn_timeout=2_000_000))
    assert result.players[0].name == json.loads((folder / "Mine.2.json").read_text())["name"] == "gunrack Mine.2"
    assert result.players[0].share > 99
    (recording,) = (folder / "it's $recorded").iterdir()
    assert '"gun":"Idea"' in recording.read_text()
    assert contents(folder / "kernels") == kernels
    assert os.access(folder / "Mine.2.sh", os.X_OK)


def test_a_team_has_a_folder_beside_it_for_each_different_member(tmp_path):
    assert export_bot(tmp_path / "Trio", find_bot("team:selector+linear+selector", SMALL)) == "gunrack Trio"
    assert json.loads((tmp_path / "Trio/Trio.json").read_text())["teamMembers"] == ["Trio-1", "Trio-2", "Trio-1"]
    assert load_settings(str(tmp_path / "Trio-1/Trio-1.toml")) == load_settings("selector", SMALL)
    assert "play linear --no-record" in (tmp_path / "Trio-2/Trio-2.sh").read_text()
    assert [member.folder.name for member in find_bot(str(tmp_path / "Trio")).members] == ["Trio-1", "Trio-2", "Trio-1"]
    with pytest.raises(GunrackError, match="is a program of its own"):
        export_bot(tmp_path / "Other", find_bot("team:linear+cmd:java Mine"))


def test_a_gun_that_would_be_benched_fails_the_export_and_leaves_nothing(tmp_path):
    with pytest.raises(GunrackError, match=r'fails in a trial game.*"Broken".*ZeroDivisionError'):
        export_bot(tmp_path / "bots/Mine", only(tmp_path / "broken.py", "Broken", angle="1 / 0"))
    assert list(contents(tmp_path)) == ["broken.py"]


def test_a_secret_is_not_exported_and_the_earlier_export_stays_whole(tmp_path):
    replace([tmp_path / "Mine"], {"Mine.toml": "old"})
    earlier = contents(tmp_path / "Mine")
    (tmp_path / ".env").write_text("KEY=1")
    bot = only(tmp_path / "keyed.py", "Keyed", before="Path(__file__).with_name('.env').read_text()")
    with pytest.raises(GunrackError, match=r"FileNotFoundError.*does not hold .*\.env; to take a file along"):
        export_bot(tmp_path / "Mine", bot)
    assert contents(tmp_path / "Mine") == earlier


def test_only_what_an_earlier_export_wrote_is_replaced(tmp_path):
    folder = tmp_path / "Mine"
    replace([folder], {"Mine.toml": "old", "Mine.json": "old", "files/old/a.py": "old", "kernels/old/k": "old"})
    (folder / "Mine.toml").write_text("edited")
    (folder / "Mine.toml.bak").write_text("edited before")
    (folder / "files/notes.txt").write_text("notes")
    replace([folder], {"Mine.toml": "new", "Mine.json": "new"})
    found = contents(folder)
    del found[".gunrack-export.json"], found["Mine.sh"]
    assert found == {
        **{"Mine.toml": b"new", "Mine.json": b"new", "kernels": False, "kernels/keep": b"", "files": False},
        **{"Mine.toml.bak": b"edited before", "Mine.toml.bak1": b"edited", "files/notes.txt": b"notes"},
    }


def test_an_edit_in_the_export_stays_the_users_after_it_is_exported_in_place(tmp_path):
    replace([tmp_path / "Mine"], {"files/a.py": "original"})
    (tmp_path / "Mine/files/a.py").write_text("edited")
    replace([tmp_path / "Mine"], {"files/a.py": "edited"})
    replace([tmp_path / "Mine"], {"files/a.py": "original"})
    assert contents(tmp_path / "Mine/files") == {"a.py": b"original", "a.py.bak": b"edited"}


@pytest.mark.parametrize("file", ["Mine.sh", "notes.txt"])
def test_a_folder_that_is_no_export_is_refused(tmp_path, file):
    (tmp_path / "Mine").mkdir()
    (tmp_path / "Mine" / file).write_text("java -jar mine.jar")
    with pytest.raises(GunrackError, match="is not empty"):
        replace([tmp_path / "Mine-1", tmp_path / "Mine"], {})
    assert contents(tmp_path) == {"Mine": False, str(Path("Mine", file)): b"java -jar mine.jar"}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_move_leaves_every_folder_as_it_was(tmp_path, monkeypatch, error):
    folders = [tmp_path / "A", tmp_path / "B", tmp_path / "new/C"]
    replace(folders[:2], {"a.toml": "old", "files/old.py": "old"})
    (tmp_path / "B/a.toml").write_text("edited")
    earlier, rename = contents(tmp_path), os.rename
    for moves in range(25):  # 5 out of A and of B, and 5 into each of the three
        fates = iter([None] * moves + [error])

        def failing(source, target, fates=fates):
            if fate := next(fates, None):
                raise fate
            rename(source, target)

        monkeypatch.setattr(os, "rename", failing)
        with pytest.raises((GunrackError, KeyboardInterrupt)):
            replace(folders, {"a.toml": "new", "files/deep/new.py": "new"})
        assert contents(tmp_path) == earlier


def test_the_batch_script_keeps_percent_signs_and_spaces_as_text():
    assert batch_script(["play", "./100% & more.toml"]).endswith(' "play" "./100%% & more.toml"\n')
