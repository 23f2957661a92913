import pytest
from ab_support import USER_GUN

from gunrack.arena.formats import MELEE, TWIN_DUEL
from gunrack.config.loader import PRESETS
from gunrack.lab.roster import OurBot
from gunrack.lab.runner.panels import find_contenders, find_opponents
from gunrack.royale.errors import GunrackError


def test_the_default_opponents_are_linear_and_the_sitting_duck():
    assert list(find_opponents(None)) == ["linear", "sitting-duck"]


def test_a_panel_is_one_word_and_no_opponent_counts_twice():
    assert list(find_opponents(["Sparring, LINEAR,"])) == list(find_opponents(["simple", "learners"]))


def test_the_strong_panel_has_the_random_movers_and_every_exploiter():
    exploiters = sorted(path.stem for path in PRESETS.glob("exploiter-*.toml"))
    movers = ["random-knn", "random-ace", "stop-and-go-knn", "stop-and-go-ace"]
    assert list(find_opponents(["strong"])) == movers + exploiters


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
    [
        ("", "is empty"),
        ("\ufeff# to do\r\n", "is empty"),
        ("bots = []", "bots"),
        ('bots = ["ramer"]', 'mean "rammer"'),
        ('bots = ["linear"]\nx = 1', '"x"'),
    ],
)
def test_a_bad_panel_is_named_with_its_fault(tmp_path, text, cause):
    (panel := tmp_path / "panel.toml").write_text(text, encoding="utf-8")
    with pytest.raises(GunrackError, match=f"panel.toml: .*{cause}"):
        find_opponents([str(panel)])


def test_a_melees_default_opponents_are_the_nine_sparring_bots():
    assert len(find_opponents(None, MELEE)) == 9


def test_a_folder_of_bots_stands_for_those_that_fit_the_format_and_namesakes_are_numbered(tmp_path):
    for name in ("Walls", "A"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.py").touch()
        (tmp_path / name / f"{name}.json").write_text(f'{{"name": "{name}", "version": "1", "authors": ["x"]}}')
    (tmp_path / "Twins").mkdir()
    (tmp_path / "Twins" / "Twins.json").write_text(
        '{"name": "Twins", "version": "1", "authors": ["x"], "teamMembers": ["A", "A"]}'
    )
    assert list(find_contenders([str(tmp_path), str(tmp_path / "Walls")])) == ["A", "Walls", "Walls (2)"]
    assert list(find_contenders([f"team:{tmp_path / 'Walls'}+linear"])) == ["Walls+linear"]
    assert list(find_contenders([str(tmp_path)], game=TWIN_DUEL)) == ["A", "Twins", "Walls"]
    assert list(find_opponents([str(tmp_path)], taken=["A", "B"])) == ["A (2)", "Walls"]


def test_a_panels_teams_and_guns_are_beside_it(tmp_path):
    (tmp_path / "gun.py").write_text(USER_GUN)
    (tmp_path / "mine.toml").write_text('extends = "orbit"')
    (panel := tmp_path / "panel.toml").write_text('bots = ["team:mine.toml+only:gun.py:Askew"]')
    [team] = find_opponents([str(panel)]).values()
    assert [member.name for member in team.members] == ["gunrack mine", "gunrack only:askew"]


def test_a_panel_file_may_hold_a_named_panel(tmp_path):
    (panel := tmp_path / "panel.toml").write_text('bots = ["Learners", "rammer"]')
    assert list(find_opponents([str(panel)])) == ["orbiter", "surfer", "mirror", "rammer"]
