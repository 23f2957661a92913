import json

import pytest

from gunrack.bot.presets import load_settings
from gunrack.config.loader import MAX_FILE_BYTES, preset_names, write_preset
from gunrack.guns.catalog import BUILT_IN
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
        (b"format = 2", "has format 2"),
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
