import json

import pytest
from ab_support import USER_GUN, experiment, outcome

from gunrack.lab.ab import identity
from gunrack.lab.ab.results import ResultsFile
from gunrack.royale.errors import GunrackError

SCORED = [outcome("linear", 0, "A", 40), outcome("linear", 0, "B", 60)]


@pytest.fixture
def path(tmp_path):
    file = ResultsFile(experiment(), tmp_path / "my results.jsonl")
    for one in (*SCORED, outcome("linear", 1, "A", None)):
        file.add(one)
    return file.path


def test_the_first_line_has_both_arms_settings_and_the_codes_version(path):
    header = json.loads(path.read_text().splitlines()[0])
    assert header["format"] == 1
    assert header["experiment"]["code"] == identity.code_version()
    assert [header["experiment"][arm]["settings"]["policy"]["gun"] for arm in "AB"] == ["head-on", "linear"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: text[:-9],
        lambda text: text.rstrip(),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"),
    ],
    ids=["whole", "cut short", "no last line end", "saved on Windows"],
)
def test_scored_battles_are_resumed_and_added_to(path, resave):
    path.write_bytes(resave(path.read_bytes()))
    ResultsFile(experiment(), path).add(more := outcome("linear", 1, "A", 5))
    assert ResultsFile(experiment(), path).earlier == [*SCORED, more]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rounds": 2}, "rounds was 1 and is now 2"),
        ({"b": "only:head-on"}, "B.name"),
        ({"against": ["rammer"]}, "rammer"),
    ],
)
def test_results_of_other_settings_are_refused_and_left_alone(path, changes, cause):
    before = path.read_bytes()
    with pytest.raises(GunrackError, match=cause):
        ResultsFile(experiment(**changes), path)
    assert path.read_bytes() == before


def test_results_of_other_code_are_refused(path, monkeypatch):
    monkeypatch.setattr(identity, "code_version", lambda: "9.9+new")
    with pytest.raises(GunrackError, match="code was"):
        ResultsFile(experiment(), path)


def test_an_edited_gun_file_starts_a_new_default_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (gun := tmp_path / "gun.py").write_text(USER_GUN)
    first, again = (ResultsFile(experiment(b="only:gun.py:Askew")).path for _ in range(2))
    gun.write_text(USER_GUN + "# edited")
    assert first == again != ResultsFile(experiment(b="only:gun.py:Askew")).path


def test_a_file_of_another_kind_is_not_written_to(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(GunrackError, match="not a results file"):
        ResultsFile(experiment(), notes)
    assert notes.read_text() == "mine"
