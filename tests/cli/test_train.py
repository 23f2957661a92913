import json
import shutil
import tomllib
from concurrent.futures import Future
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gunrack.bot.presets import load_settings
from gunrack.cli.main import app
from gunrack.lab.fit.models import MODELS, digest
from gunrack.lab.roster import OurBot, OutsideBot, find_bot
from gunrack.lab.runner import workers
from gunrack.lab.train import population
from gunrack.lab.train.population import Opponent, Role
from gunrack.royale.errors import GunrackError

FEW = {"linear": "training", "oscillator": "training", "circler": "stopping", "orbiter": "reported"}


@pytest.fixture
def played(monkeypatch):
    """The opponents of each battle. There are few, they play in this process, and a None among them is a Ctrl-C."""
    played = []

    class Inline:
        count = 1

        def __init__(self, _, play):
            self.play, self.close = play, lambda: None

        def submit(self, task):
            if len(played) == 3 and None in played:
                raise KeyboardInterrupt
            played.append(task.battle.bots[1])
            (future := Future()).set_result(self.play(task))
            return future

    few = {name: Opponent(find_bot(name), Role(role)) for name, role in FEW.items()}
    monkeypatch.setattr(population, "built_in", lambda _: few)
    monkeypatch.setattr(workers, "LocalWorkers", Inline)
    monkeypatch.setattr("gunrack.lab.fit.knn.QUERIES_A_STEP", 200)
    monkeypatch.setattr("gunrack.lab.fit.melee_knn.FEWEST_SITUATIONS", 20)
    return played


def train(folder, *words, models="knn", status=0):
    quick = ["--battles=1", "--turns=700", "--workers=1", "--json", f"--models={models}"]
    done = CliRunner().invoke(app, ["train", str(folder), *quick, *words], catch_exceptions=False)
    assert done.exit_code == status
    return status or json.loads(done.stdout)


@pytest.fixture
def quick_jax():
    """Compiling takes longer than these fits do."""
    config = pytest.importorskip("jax").config
    config.update("jax_disable_most_optimizations", True)
    yield
    config.update("jax_disable_most_optimizations", False)


def test_the_preset_plays_the_new_models_and_the_recipe_says_how_they_were_made(played, quick_jax, tmp_path):
    recipe = train(tmp_path, "--turns=1500", models=",".join(MODELS))
    assert recipe == tomllib.loads((tmp_path / "recipe.toml").read_text())
    assert recipe["turns_played"] == 4 * 1500 + 450
    trained, champion = load_settings(str(tmp_path / "trained.toml")), load_settings("champion")
    assert trained.surf.shield
    for name, model in MODELS.items():
        found = recipe["models"][name]
        assert (found["start"], found["digest"]) == (digest(model.in_use(champion)), digest(model.in_use(trained)))
        assert all(FEW[opponent] == role for role, names in found["opponents"].items() for opponent in names)
    assert list(recipe["models"]["ace"]["held_out"]["hit rate %"]["change_by_opponent"]) == ["orbiter"]
    scored = ["range", str(next(tmp_path.glob("battles/orbiter*.gz"))), "--dangers=blend", "--target=gunrack subject"]
    bits = json.loads(CliRunner().invoke(app, [*scored, "--json", "--workers=1"]).stdout)["dangers"]["blend"]["bits"]
    assert recipe["models"]["danger"]["held_out"]["bits a shot"]["in_use"] == pytest.approx(bits, abs=1e-4)


def test_a_run_that_is_interrupted_plays_no_battle_twice_and_ends_as_one_that_is_not(played, tmp_path):
    played.append(None)
    train(tmp_path / "stopped", status=130)
    played.remove(None)
    resumed = train(tmp_path / "stopped", "--from-scratch")["models"]["knn"]
    assert played == list(FEW)
    whole = train(tmp_path / "whole", "--from-scratch")["models"]["knn"]
    assert resumed | {"cpu_seconds": 0} == whole | {"cpu_seconds": 0}
    for change, cause in (("--seed=1", "seed was 0"), ("--turns=800", "--turns was 700"), ("--bot=orbit", "subject")):
        with pytest.raises(GunrackError, match=f"cannot be resumed, as .*{cause}"):
            train(tmp_path / "whole", change)
    assert "mirror" in train(tmp_path / "whole", "--opponents=mirror")["models"]["knn"]["opponents"]["training"]
    assert played == [*FEW, *FEW, "mirror"]


def test_earlier_battles_teach_just_what_they_did_when_played_and_count_once(played, tmp_path):
    first, both = tmp_path / "first", "knn,melee-knn"
    then = train(first, "--from-scratch", models=both)
    shutil.copytree(first, tmp_path / "copy")
    earlier = f"--earlier={first}", f"--earlier={tmp_path / 'copy'}"
    again = train(tmp_path / "again", "--from-scratch", "--battles=0", *earlier, models=both)
    assert len(played) == len(FEW) + 1 and again["earlier"][0]["turns_played"] == then["turns_played"]
    for name, model in again["models"].items():
        assert all(model[key] == then["models"][name][key] for key in ("battles", "opponents"))
        assert model["held_out"]["vote score"]["in_use"] == then["models"][name]["held_out"]["vote score"]["in_use"]
    assert train(tmp_path / "more", "--seed=1", *earlier)["models"]["knn"]["battles"] == 2 * len(FEW)


def test_an_opponent_that_judges_in_one_folder_is_not_learned_from_in_another(played, tmp_path):
    train(tmp_path / "first")
    summary = next(tmp_path.glob("first/battles/orbiter*.json"))
    summary.write_text(summary.read_text().replace("reported", "training"))
    with pytest.raises(GunrackError, match="orbiter is trained on in one folder and held out in another"):
        train(tmp_path / "second", f"--earlier={tmp_path / 'first'}")


def test_a_robot_that_cannot_play_is_left_out_but_a_named_opponent_is_an_error(played, tmp_path, monkeypatch):
    broken = {"broken": Opponent(OutsideBot("broken", "exit 1"), Role.TRAINING, optional=True)}
    monkeypatch.setattr(population, "classic_robots", lambda _: broken)
    assert train(tmp_path, "--robots=jars")["models"]["knn"]["battles"] == len(FEW)
    with pytest.raises(GunrackError, match="cmd:exit 1 played no battle"):
        train(tmp_path, "--opponents=cmd:exit 1")


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("--models=dangr", 'mean "danger"'),
        ("--robots=absent", "is not a folder"),
        ("--seed=0", "neither an empty"),
        ("--earlier=absent", "not the folder of a training"),
        ("--battles=0", "nothing to learn from"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(played, tmp_path, word, cause):
    (tmp_path / "knn.toml").write_text("mine")
    with pytest.raises(GunrackError, match=cause):
        train(tmp_path, word)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("knn.toml", "mine")]


@pytest.mark.parametrize(("model", "recipe"), [("ace", "third"), ("danger", "fourth")])
def test_a_shipped_model_is_the_one_that_its_recipe_tells_of(model, recipe):
    told = tomllib.loads((Path(__file__).parents[2] / "docs" / "recipes" / f"{recipe}.toml").read_text())
    assert told["models"][model]["digest"] == digest(MODELS[model].in_use(load_settings("champion")))


def test_no_two_of_the_population_are_alike_and_none_shields():
    found = population.population(OurBot("", load_settings("champion", [population.NO_SHIELD])))
    ours = [each.bot.settings for each in found.values() if isinstance(each.bot, OurBot)]
    assert len({each.model_dump_json() for each in ours}) == len(ours) > 10
    assert not any(each.surf.shield for each in ours)
    assert population.ROLES.keys() < found.keys()
