import pytest

from gunrack.lab.ab.panels import find_opponents
from gunrack.lab.roster import OurBot
from gunrack.royale.errors import GunrackError
from gunrack.sparring.catalog import SPARRING


def test_the_default_opponents_are_linear_and_the_sitting_duck():
    assert list(find_opponents(None)) == ["linear", "sitting-duck"]


def test_a_panel_is_one_word_and_no_opponent_counts_twice():
    assert list(find_opponents(["Sparring, LINEAR,"])) == list(SPARRING)


def test_a_command_keeps_its_commas():
    found = find_opponents(["rammer,cmd:run a,b,cmd:other", "circler"])
    assert list(found) == ["rammer", "cmd:run a,b", "cmd:other", "circler"]


def test_a_panel_files_bots_are_beside_it(tmp_path):
    (tmp_path / "mine.toml").write_text('[policy]\ngun = "linear"')
    (panel := tmp_path / "panel.toml").write_text('[bots]\nraiko = "cmd:./classic raiko.jar"\nold = "mine.toml"')
    found = find_opponents([str(panel)])
    assert (found["raiko"].command, found["raiko"].folder) == ("./classic raiko.jar", tmp_path.resolve())
    assert isinstance(found["old"], OurBot)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("bots = []", "bots"), ('bots = ["ramer"]', 'mean "rammer"'), ('bots = ["linear"]\nx = 1', '"x"')],
)
def test_a_bad_panel_is_named_with_its_fault(tmp_path, text, cause):
    (panel := tmp_path / "panel.toml").write_text(text)
    with pytest.raises(GunrackError, match=f"panel.toml: .*{cause}"):
        find_opponents([str(panel)])
