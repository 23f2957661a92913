import json
import math
import shutil
from pathlib import Path

import pytest
from browser import assert_fits, opened
from duels import CHEAP_GUN, Turret, champion
from recorded import EXAMPLES, example_rounds, play_recorded, save
from scipy import stats
from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.config.plugins import load_module
from gunrack.lab.range import dangers
from gunrack.movement.danger.network import DANGER
from gunrack.royale.errors import GunrackError
from gunrack.royale.observer import TickEventForObserver
from gunrack.royale.reader import Recording
from gunrack.royale.recording import Turn
from gunrack.world.observer import as_seen_by

CORNERS = EXAMPLES / "test" / "drussgt-vs-corners.battle.gz"
MODELS = """
import numpy as np
from gunrack.movement import FACTORS, Danger, Settings

class Flat(Danger):
    def chances(self, wave):
        print("thinking")
        return np.full(len(FACTORS), 7)

class Reach(Settings):
    reach: float = 0.3

class Middle(Danger):
    Settings = Reach

    def chances(self, wave):
        return abs(FACTORS) < self.settings.reach

class Edge(Danger):
    def chances(self, wave):
        return FACTORS > 1.1

class Odd(Danger):
    def chances(self, wave):
        return abs(FACTORS) < (0.3 if self.world.round % 2 else 0.6)

class Quitter(Middle):
    name = "<i>quitter"

    def learn_bullet(self, wave, factor):
        raise ValueError("tired")

class Spy(Danger):
    heard = []

    def note(self, *what):
        world = self.world
        me, enemy = world.me, self.enemy
        self.heard.append((world.round, world.turn, me.x, me.y, me.energy, enemy.x, enemy.energy, enemy.turn, *what))

    def observe(self, scene):
        self.note("observe", scene.record.item())

    def chances(self, wave):
        self.note("chances", wave.item(), self.world.shadows(wave))
        return np.ones(len(FACTORS))

    def learn_bullet(self, wave, factor):
        self.note("bullet", wave.item(), factor)

    def learn(self, waves):
        self.note("waves", waves.tolist())

    def learn_shot(self, wave, tested, missed):
        self.note("shot", wave.item(), tested.tolist(), missed)

class Cheat(Danger):
    def start(self):
        self.known = {}

    def learn_bullet(self, wave, factor):
        self.known[wave.round, wave.turn] = factor

    def chances(self, wave):
        return abs(FACTORS - self.known.get((wave.round, wave.turn), 9)) < 0.05
"""


def bits(times_flat):
    return math.log2(0.01 + 0.99 * times_flat)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With `head-on`, three rounds of a gun that aims within a degree of us, and `wild`, of one that scatters."""
    folder = tmp_path_factory.mktemp("dangers")
    (folder / "models.py").write_text(MODELS)
    for name, scatter, rounds in (("head-on", 1, 3), ("wild", 25, 2)):
        (folder / name).mkdir()
        brain = champion(f"surf.danger={folder}/models.py:Spy", "surf.shield=false", *CHEAP_GUN)
        heard(folder).clear()
        play_recorded(brain, 1, [Turret("oscillator", scatter, power=1)], folder / name, rounds)
    (folder / "heard live").write_text(repr(heard(folder)))
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def heard(folder):
    return load_module(folder / "models.py").Spy.heard


def run(files, models, *options):
    specs = ",".join(name if name == "blend" or "." in name else f"models.py:{name}" for name in models.split())
    target = [] if any("--target" in option for option in options) else ["--target=gunrack"]
    return CliRunner().invoke(app, ["range", *files.split(), f"--dangers={specs}", "--workers=1", *target, *options])


def scored(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


def test_bits_are_the_logarithm_of_the_chance_over_a_flat_guess():
    found = scored("head-on", "Edge Flat Middle")
    flat, middle, edge = (found["dangers"][name] for name in ("Flat", "Middle", "Edge"))
    assert found["ranking"] == ["Middle", "Flat", "Edge"] and found["baseline"] == "Middle"
    assert found["shots"] > 0.8 * found["files"][0]["fired"] > 50  # all but those in flight as a round ends
    assert flat["bits"] == pytest.approx(0, abs=1e-6)
    assert middle["bits"] == pytest.approx(bits(1.2 / 0.3)) and middle["ruled_out"] == 0
    assert edge["bits"] == pytest.approx(bits(0)) and edge["ruled_out"] == found["shots"]
    assert edge["difference"]["value"] == pytest.approx(bits(0) - bits(4))


def test_an_interval_comes_from_whole_rounds_and_a_difference_from_the_same_shots():
    total, from_2, third = (scored("head-on", "Flat", f"--from-round={first}")["shots"] for first in (1, 2, 3))
    rounds = [(total - from_2, bits(4)), (from_2 - third, bits(2)), (third, bits(4))]
    whole = sum(shots * each for shots, each in rounds)
    without_each = [(whole - shots * each) / (total - shots) for shots, each in rounds]
    margin = stats.t.ppf(0.975, 2) * math.sqrt(
        2 / 3 * sum((each - sum(without_each) / 3) ** 2 for each in without_each)
    )
    odd = scored("head-on", "Odd Middle", "--baseline=middle")["dangers"]["Odd"]
    assert odd["interval"] == pytest.approx([whole / total - margin, whole / total + margin], abs=1e-5)
    assert odd["difference"]["interval"] == pytest.approx([end - bits(4) for end in odd["interval"]], abs=1e-5)


def test_each_model_gets_its_own_settings():
    found = scored("head-on", "Flat Middle blend", "--set=plugins.Middle.reach=0.6")
    assert found["dangers"]["Middle"]["bits"] == pytest.approx(bits(2))
    with pytest.raises(GunrackError, match="unknown plug-in"):
        dangers.find_models(["models.py:Middle"], ["plugins.Midle.reach=1"])


def test_a_model_is_told_on_the_range_exactly_what_it_was_told_live(folder):
    heard(folder).clear()
    scored("wild", "Spy")
    assert {call[8] for call in heard(folder)} == {"observe", "chances", "bullet", "waves", "shot"}
    assert repr(heard(folder)) == (folder / "heard live").read_text()


def test_the_world_is_fed_no_event_that_the_live_bot_did_not_get(folder):
    [own] = (folder / "wild").glob("*.jsonl")
    live = {(t.tick.round_number, t.tick.turn_number): t.tick.events for t in Recording(own) if type(t) is Turn}
    ticks = (tick for tick in Recording(folder / "wild/observer.battle") if type(tick) is TickEventForObserver)
    fed = [(tick, event) for tick in filter(None, (as_seen_by(tick, 1) for tick in ticks)) for event in tick.events]
    assert len(fed) > 500 and all(event in live[tick.round_number, tick.turn_number] for tick, event in fed)


def test_the_angles_of_unseen_bullets_change_the_score_but_nothing_that_a_model_is_told(folder, tmp_path):
    lines = [json.loads(line) for line in (folder / "wild/observer.battle").read_text().splitlines()]
    for line in lines:
        fired = [event["bullet"] for event in line.get("events", ()) if event["type"] == "BulletFiredEvent"]
        for bullet in (*fired, *line.get("bulletStates", ())):
            bullet["direction"] = (bullet["direction"] + 7 * (bullet["ownerId"] == 2)) % 360
    heard(folder).clear()
    turned = scored(str(save(tmp_path / "turned.battle", map(json.dumps, lines))), "Spy Middle")
    assert repr(heard(folder)) == (folder / "heard live").read_text()
    assert turned["dangers"]["Middle"]["bits"] != scored("wild", "Middle")["dangers"]["Middle"]["bits"]


def test_a_bullet_that_has_shown_itself_earns_a_model_nothing():
    assert scored("wild head-on", "Cheat")["dangers"]["Cheat"]["bits"] == pytest.approx(0, abs=1e-6)


def test_copies_and_overlaps_of_a_game_count_once(tmp_path):
    whole = save(tmp_path / "whole.battle", example_rounds(1, 4, CORNERS))
    parts = [save(tmp_path / f"{first}.battle", example_rounds(first, first + 2, CORNERS)) for first in (1, 2)]
    shutil.copy(whole, tmp_path / "copy.battle")
    once, *others = (
        scored(files, "Middle", "--target=DrussGT") for files in (f"{whole}", f"{tmp_path}", "{} {}".format(*parts))
    )
    assert once["shots"] > 10 and all(other["dangers"] == once["dangers"] and other["notes"] for other in others)


def test_a_benched_model_is_not_ranked_and_fails_the_command():
    result = run("wild", "Quitter Flat", "--json")
    found = json.loads(result.stdout)
    assert '"<i>quitter" failed: ValueError: tired at models.py' in str(result.exception) and result.exit_code
    assert found["ranking"] == ["Flat"] and found["dangers"]["<i>quitter"]["bits"] is None


def test_the_result_does_not_depend_on_the_workers():
    assert scored("wild head-on", "Middle", "--workers=2") == scored("wild head-on", "Middle")


def test_a_fitted_file_is_a_model():
    old = str(Path(__file__).parents[2] / "released" / "0.1.0" / "danger.npz")
    found = scored("wild", f"blend {old} {DANGER.shipped}")["dangers"]
    assert found[str(DANGER.shipped)]["bits"] == found["blend"]["bits"] != found[old]["bits"]


def test_a_target_that_saw_few_shots_is_noted():
    [note] = scored(str(CORNERS), "Flat", "--target=Corners")["notes"]
    assert "of the 219 shots at Corners are scored" in note


@pytest.mark.parametrize(
    ("models", "option", "error"),
    [
        ("blend", "--guns=knn", "--guns is for guns"),
        ("blend", "--baseline=Flat", 'unknown danger model "Flat"'),
        ("blend", "--from-round=9", "no shot could be scored from round 9 on"),
        ("blend", "--dangers=blnd", 'did you mean "blend"'),
        ("models.py", "--seed=0", "names no class"),
        ("absent.npz", "--seed=0", "cannot be read"),
        ("", "--seed=0", "names no model"),
    ],
)
def test_a_mistake_is_named(models, option, error):
    result = run("wild", models, option)
    assert isinstance(result.exception, GunrackError) and error in str(result.exception)


def test_a_bots_own_recording_is_refused(folder):
    [own] = (folder / "wild").glob("*.jsonl")
    assert "need an observer's" in str(run(str(own), "blend").exception)


def test_the_table_and_the_page_show_each_model_and_names_stay_text(folder):
    result = run("wild head-on", "Middle Edge Quitter", "--html=dangers.html")
    assert f"{bits(4):+.2f} [" in result.stdout and "benched" in result.stdout
    with opened(folder / "dangers.html") as page:
        assert_fits(page)
        assert "<i>quitter was benched" in page.inner_text("body")
        assert page.locator(".js-plotly-plot:visible").count() == 1
        page.locator("select").select_option(index=1)
        assert_fits(page)
        assert page.locator(".js-plotly-plot:visible").count() == 2
