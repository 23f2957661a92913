import errno
import json
import re
import shutil
from pathlib import Path

import pytest

from gunrack.bot.presets import load_settings
from gunrack.config.loader import MAX_FILE_BYTES, preset_names, write_preset
from gunrack.guns.ace.model import ACE
from gunrack.guns.catalog import BUILT_IN, gun_class
from gunrack.royale.errors import GunrackError

GUN = """
from gunrack.guns import Gun, Settings

class Leaning(Gun):
    name = "leaning"

    class Settings(Settings):
        degrees: float = 1.0

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + self.settings.degrees
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my bots").mkdir()
    (tmp_path / "my bots/leaning.py").write_text(GUN)
    return tmp_path / "my bots"


def error_of(*arguments):
    with pytest.raises(GunrackError) as caught:
        load_settings(*arguments)
    return str(caught.value)


def test_the_presets_are_what_their_names_say():
    assert set(preset_names()) >= {"default", "selector", "gate", "champion", "orbit"}
    assert load_settings("default").rack.guns == tuple(BUILT_IN)
    assert load_settings("selector").policy.kind == "selector"
    assert (load_settings("gate").gate.enabled, load_settings("gate").policy.kind) == (True, "selector")
    assert (load_settings("champion").rack.guns, load_settings("champion").rack.virtual) == (("ace",), False)
    assert load_settings("Orbit").movement.kind == "orbit"


@pytest.mark.parametrize("preset", preset_names())
def test_a_written_preset_reads_back_the_same(preset, tmp_path):
    settings = load_settings(preset, ["gate.window=77"])
    write_preset(tmp_path / "new/x.toml", settings, "two\nlines")
    assert load_settings(str(tmp_path / "new/x.toml")) == settings


def test_a_file_overrides_what_it_extends_and_set_overrides_both(folder):
    (folder / "base.toml").write_text('extends = "gate"\n[gate]\nwindow = 5\npatience = 1\nquantile = 0.1')
    (folder / "top.toml").write_text('extends = "base.toml"\n[gate]\npatience = 2\nquantile = 0.2')
    gate = load_settings("my bots/top.toml", ["gate.quantile = 0.4"]).gate
    assert (gate.enabled, gate.window, gate.patience, gate.quantile) == (True, 5, 2, 0.4)


def test_a_file_saved_by_notepad_reads_like_a_clean_one(folder):
    (folder / "A.TOML").write_bytes(b"\xef\xbb\xbf\r\n[gate]\r\nwindow = 5\r\n\r\n")
    assert load_settings(str(folder / "A.TOML")).gate.window == 5


def test_a_guns_path_is_relative_to_the_file_that_names_it(folder):
    (folder / "x.toml").write_text('extends = "selector"\nrack.guns = ["leaning.py:Leaning"]\nguns.leaning.degrees = 3')
    settings = load_settings("my bots/x.toml")
    assert settings.rack.guns == (f"{folder.resolve() / 'leaning.py'}:Leaning",)
    assert settings.guns["leaning"] == {"degrees": 3}


def test_only_adds_a_users_gun_and_takes_its_settings(folder):
    settings = load_settings("only:my bots/leaning.py:Leaning", ["guns.leaning.degrees=2", "rack.guns=[linear]"])
    assert (settings.policy.kind, settings.policy.gun, settings.gate.enabled) == ("only", "leaning", False)
    assert len(settings.rack.guns) == 2
    assert settings.guns["leaning"] == {"degrees": 2}


def test_the_gate_takes_its_faithful_guns_from_a_study(folder):
    (folder / "study.json").write_text(json.dumps({"faithful": ["knn"], "other": 1}), encoding="utf-16")
    (folder / "x.toml").write_text('gate.faithful = "study.json"')
    assert load_settings("my bots/x.toml").gate.faithful == ("knn",)
    (folder / "study.json").write_text("{}")
    assert 'has no "faithful" list' in error_of("my bots/x.toml")
    (folder / "study.json").write_text('{"faithful": ["knn",]}')
    assert "study.json: is not JSON: " in error_of("my bots/x.toml")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("gate.enable=true", '--set: unknown key "gate.enable"; did you mean "gate.enabled"?'),
        ("patience=3", 'did you mean "gate.patience"?'),
        ("rack.guns=[patern]", 'unknown gun "patern"; did you mean "pattern"?'),
        ("guns.kn.k=3", 'unknown gun "kn"; did you mean "knn"?'),
        ("gate.quantile=4", "gate.quantile = 4: Input should be less than 1"),
        ("gate.quantile=nan", "gate.quantile"),
        ("rack.guns=linear", "should be a list"),
        ("gate", "expected key=value"),
    ],
)
def test_a_bad_override_says_what_is_wrong(override, message):
    assert message in error_of("selector", [override])


def test_an_unknown_key_of_a_gun_names_the_nearest(folder):
    message = error_of("only:my bots/leaning.py:Leaning", ["guns.leaning.degree=2"])
    assert message == '--set: unknown key "guns.leaning.degree"; did you mean "guns.leaning.degrees"?'


def test_an_error_names_the_file_that_holds_it(folder):
    (folder / "base.toml").write_text("gate.windw = 5")
    (folder / "top.toml").write_text('extends = "base.toml"')
    assert error_of("my bots/top.toml", ["gate.patience=1"]).startswith(f"{folder.resolve() / 'base.toml'}: unknown")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'extends = "x.toml"', "extends itself"),
        (b'extends = "champoin"', 'did you mean "champion"?'),
        (b'extends = "gone.toml"', "gone.toml: cannot be read"),
        (b"extends = 3", "extends must be"),
        (b"format = 2", "has format = 2"),
        (b"\xef\xbb\xbf# nothing yet\r\n", "is empty"),
        ("\nextends =\xa0'gate'".encode(), r"line 2, column 10): " + r'''"extends =\xa0'gate'"'''),
        (b"[gate", "not TOML"),
        ("gate.window = 5".encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "not TOML"),
        (b"a." * 5000 + b"a = 1", "x.toml"),
        (b"#" * (MAX_FILE_BYTES + 1), "bytes at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_says_what_is_wrong(folder, content, message):
    (folder / "x.toml").write_bytes(content)
    assert message in error_of("my bots/x.toml")


TYPED = """
from pathlib import Path
from typing import Literal
from gunrack.guns import Gun, Settings

class Stage(Settings):
    size: int = 1
    weights: Path | Literal["none"] = "none"

class Typed(Gun):
    class Settings(Settings):
        one: Path | None = None
        many: dict[str, list[Path]] = {}
        stages: tuple[Stage, ...] = (Stage(size=2), Stage(size=3))
        word: str = ""
        model: str = ""
"""


@pytest.fixture
def typed(folder):
    (folder / "typed.py").write_text(TYPED)

    def settings(text, *overrides):
        (folder / "x.toml").write_text(f'extends = "selector"\nrack.guns = ["typed.py:Typed"]\n[guns.Typed]\n{text}')
        loaded = load_settings("my bots/x.toml", overrides)
        return loaded.of_gun(gun_class(loaded.rack.guns[0]))

    return settings


def test_a_plugins_paths_are_relative_to_the_file_that_holds_them(typed, folder):
    text = 'one = "a"\nmany.x = ["../b"]\nstages = [{weights = "c"}, {weights = "none"}, {}]\nword = "typed.py"'
    found = typed(text, "guns.Typed.stages.2.weights=d")
    assert (found.one, found.many, found.word) == (folder / "a", {"x": [folder.parent / "b"]}, "typed.py")
    assert [stage.weights for stage in found.stages] == [folder / "c", "none", folder.parent / "d"]


def test_a_model_is_a_path_if_there_is_such_a_file(typed, folder):
    assert typed('model = "typed.py"').model == str(folder / "typed.py")
    assert typed('model = "small"').model == "small"
    shutil.copy(ACE.shipped, folder / "fitted.npz")
    (folder / "x.toml").write_text('guns.ace.model = "fitted.npz"')
    assert load_settings("my bots/x.toml").guns["ace"] == {"model": str(folder / "fitted.npz")}


def test_a_model_named_from_the_working_folder_still_loads(folder, caplog):
    shutil.copy(ACE.shipped, "fitted.npz")
    (folder / "x.toml").write_text('guns.ace.model = "fitted.npz"')
    assert load_settings("my bots/x.toml").guns["ace"] == {"model": str(folder.parent / "fitted.npz")}
    assert "there is no fitted.npz beside it" in caplog.text


def test_a_preset_that_cannot_be_written_leaves_the_old_one_whole(folder, monkeypatch):
    def disk_fills(path, text, encoding):
        path.write_bytes(text[:10].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    (folder / "x.toml").write_text("old")
    monkeypatch.setattr(Path, "write_text", disk_fills)
    with pytest.raises(GunrackError, match="No space left"):
        write_preset(folder / "x.toml", load_settings())
    assert ((folder / "x.toml").read_text(), len(list(folder.iterdir()))) == ("old", 2)


def test_a_written_preset_follows_a_copy_of_its_project(folder):
    write_preset(folder.parent / "tuned/x.toml", load_settings("only:my bots/leaning.py:Leaning"))
    copy = shutil.copytree(folder.parent, folder.parent / "copy")
    assert load_settings("copy/tuned/x.toml").rack.guns[-1] == f"{copy}/my bots/leaning.py:Leaning"


def test_set_reaches_an_item_of_a_list(typed):
    assert load_settings("default", ["rack.powers.1=1.5", "rack.powers.3=2.5"]).rack.powers == (0.5, 1.5, 2.0, 2.5)
    assert load_settings("selector", ["rack.guns=[knn,ace]", "rack.guns.0=linear"]).rack.guns == ("linear", "ace")
    assert [stage.size for stage in typed("", "guns.Typed.stages.1.size=9").stages] == [2, 9]
    stages = typed("stages = [{size = 5}, {size = 6}]", "guns.Typed.stages.0.size=9").stages
    assert [stage.size for stage in stages] == [9, 6]


@pytest.mark.parametrize(
    ("text", "override", "message"),
    [
        ("", "stages.2.size=1", "--set: guns.Typed: stages.2: no such item; stages is a list of 2, counted from 0"),
        ("stages = [{}]", "stages.-1.size=1", "guns.Typed.stages.-1: no such item"),
        ("", "stages.1.siz=1", '--set: unknown key "guns.Typed.stages.1.siz"; did you mean "guns.Typed.stages.1.size"'),
        ("", "stages.1.size=big", "--set: guns.Typed.stages.1.size = 'big': Input should be a valid integer"),
    ],
)
def test_a_bad_item_says_what_is_wrong(typed, text, override, message):
    with pytest.raises(GunrackError, match=re.escape(message)):
        typed(text, f"guns.Typed.{override}")
