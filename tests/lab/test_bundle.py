import pickle
import shutil
from pathlib import Path

import pytest

from gunrack.bot.presets import load_settings
from gunrack.guns.ace.model import ACE
from gunrack.guns.catalog import gun_class
from gunrack.lab import bundle
from gunrack.lab.bundle import bundle_of
from gunrack.movement.danger.melee import MELEE_DANGER
from gunrack.royale.errors import GunrackError

GUN = """
from pathlib import Path
from gunrack.guns import Gun, Settings

HERE = Path(__file__).parent

class Mine(Gun):
    class Settings(Settings):
        data: Path | None = None

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing

"""
PRIVATE = [".env", ".venv/lib/a.py", "venv/pyvenv.cfg", "venv/a.txt", "credentials.json", "keys/server.pem"]
PRIVATE += ["recordings/a.jsonl", "recordings/a.battle.gz", ".git/config"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "CACHE_ROOT", tmp_path / "cache/kernels")
    (tmp_path / "a/b/project").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b/project")


def bot(code, files, *overrides):
    for name, text in ({"mine.py": GUN + code} | dict(files)).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return load_settings("only:mine.py:Mine", ["rack.guns=[mine.py:Mine]", "movement.kind=orbit", *overrides])


def test_a_bot_of_built_in_parts_needs_no_files():
    assert bundle_of(load_settings("champion"), trial=True).files == {}
    assert bundle_of(load_settings("gate")).pack().unpack() == load_settings("gate")


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("import reading", ["reading.py"]),
        ("def later(): from tools.deep import x", ["tools/__init__.py", "tools/deep.py"]),
        ("def later(): from . import reading", ["reading.py"]),
        ("def later(): HERE / 'data' / 'w.txt'", ["data/w.txt"]),
        ("def later(n): HERE / 'data' / f'{n}.txt'", ["data/1.txt", "data/2.txt"]),
        ("def later(n): HERE / f'round{n}.csv'", ["round7.csv"]),
        ("def later(): Path(__file__).with_suffix('.npy')", ["mine.npy"]),
        (
            "def later(x): f'{x}.json', '*', '.', '..', '/', 'data', '.env', 'credentials.json', 'recordings/a.jsonl'",
            [],
        ),
        ("if __name__ == '__main__': import unused", []),
    ],
)
def test_the_source_says_which_files_are_needed(code, needed):
    settings = bot(code, dict.fromkeys([*needed, *PRIVATE, "unused.py", "data/big.bin", "notes.json"], ""))
    assert set(bundle_of(settings).files) == {f"files/{name}" for name in ("mine.py", *needed)}


def test_a_folder_that_a_setting_names_travels_without_what_is_private():
    settings = bot("", dict.fromkeys([*PRIVATE, "data/w.txt"], ""), "guns.Mine.data=.")
    assert list(bundle_of(settings).files) == ["files/data/w.txt", "files/mine.py"]


def test_a_trial_finds_files_whose_names_are_computed(tmp_path):
    code = f"""
(HERE.parent / "shared" / "txt.a"[::-1]).read_text(), open("txt.b"[::-1]).read(), (HERE / ".env").read_text()
open({str(tmp_path / "far.txt")!r}).read(), open("log.txt"[::-1], "w")
import sys; sys.path.append(str(HERE / "lib")); import elsewhere, wave
"""
    files = ["../shared/a.txt", "b.txt", ".env", "lib/elsewhere.py", tmp_path / "far.txt"]
    found = bundle_of(bot(code, dict.fromkeys(files, "")), trial=True)
    assert list(found.files) == [
        "b.txt",
        "files/project/lib/elsewhere.py",
        "files/project/mine.py",
        "files/shared/a.txt",
    ]
    assert found.left_out == [Path(".env").resolve(), tmp_path / "far.txt"]


def test_a_copy_of_the_project_has_the_same_bundle_until_a_file_changes(monkeypatch):
    files = {"reading.py": "NAME = 'offset.txt'", "offset.txt": "90"}
    first = bundle_of(bot("import reading", files))
    monkeypatch.chdir(shutil.copytree(".", "../copy"))
    second = bundle_of(bot("import reading", files))
    assert (second.settings, second.digests(), second.pack()) == (first.settings, first.digests(), first.pack())
    Path("offset.txt").write_text("00")
    assert {name for name, _ in first.digests().items() - second.digests().items()} == {"files/offset.txt"}
    assert second.pack().folder != first.pack().folder


def test_a_parcel_plays_from_its_own_copies(tmp_path):
    shutil.copy(ACE.shipped, tmp_path / "fitted.npz")
    overrides = ["guns.Mine.data=w.txt", f"guns.ace.model={tmp_path}/fitted.npz"]
    settings = bot("import reading; Mine.n = reading.N", {"reading.py": "N = 4", "w.txt": "five"}, *overrides)
    parcel = pickle.loads(pickle.dumps(bundle_of(settings).pack()))
    for file in (*Path().iterdir(), tmp_path / "fitted.npz"):
        file.unlink()
    there = parcel.unpack()
    mine = gun_class(there.rack.guns[0])
    assert (mine.n, there.of_gun(mine).data.read_text()) == (4, "five")
    assert there.guns["ace"]["model"] == str(parcel.folder / "files2/fitted.npz")
    assert parcel.unpack() == there


def test_a_parcel_that_is_too_large_is_refused_unread(monkeypatch):
    monkeypatch.setattr(bundle, "MAX_PARCEL_BYTES", 1000)
    with pytest.raises(GunrackError, match=r"1,000 bytes.*largest is .*w\.txt"):
        bundle_of(bot("'w.txt'", {"w.txt": "0" * 1000})).pack()


def test_two_plugins_of_one_file_name_each_keep_their_folder():
    Path("old").mkdir()
    Path("old/mine.py").write_text(GUN.replace("Mine", "Old"))
    Path("new").mkdir()
    Path("new/mine.py").write_text(GUN)
    found = bundle_of(load_settings("selector", ["rack.guns=[old/mine.py:Old,new/mine.py:Mine]"]))
    assert found.settings["rack"]["guns"] == ["files/mine.py:Old", "files2/mine.py:Mine"]


def test_a_setting_that_names_no_file_yet_is_left_as_it_is():
    found = bundle_of(bot("", {}, "guns.Mine.data=out/log.txt"))
    assert found.settings["guns"]["Mine"] == {"data": str(Path("out/log.txt").resolve())}


def test_the_melee_danger_model_is_found_beside_its_preset_and_travels(tmp_path):
    shutil.copy(MELEE_DANGER.shipped, tmp_path / "mine.npz")
    (tmp_path / "mine.toml").write_text('surf.melee_model = "mine.npz"')
    found = bundle_of(load_settings(str(tmp_path / "mine.toml")))
    assert found.files == {found.settings["surf"]["melee_model"]: tmp_path.resolve() / "mine.npz"}
