import json
import re
from pathlib import Path

from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.royale.errors import GunrackError

BATTLE = Path(__file__).parents[2] / "recordings" / "examples" / "train" / "drussgt-vs-ramfire.battle.gz"


def clauses(*options):
    return CliRunner().invoke(app, ["clauses", str(BATTLE), "--target", "drussgt", "--workers", "1", *options])


def test_each_gun_has_a_history_and_rules_that_beat_the_base_rate():
    (file,) = json.loads(clauses("--json", "--periods", "3", "--rules", "4").stdout)["files"]
    assert list(file["guns"]) == ["tsetlin", "tm-pattern", "tm-horizon"]
    for report in file["guns"].values():
        first, second, last = report["history"]
        assert first["until_tick"] < second["until_tick"] < last["until_tick"] <= file["ticks"]
        assert 1 <= last["mean_literals"] < last["most_literals"]
        assert 0 < last["firing"] < 100
        assert [rule["right"] > rule["base_rate"] for rule in report["rules"]] == [True] * 4


def test_rules_are_printed_in_the_words_of_the_chosen_inputs():
    output = clauses("--guns", "tm-horizon", "--set", "guns.tm-horizon.inputs={lateral_speed=[6]}").stdout
    assert "tm-horizon against DrussGT" in output
    assert re.search(r"lateral speed (>|<=) 6 -> (ahead of|behind) the base", output)


def test_a_gun_that_learnt_nothing_says_so():
    assert "No rules" in clauses("--guns", "tsetlin", "--set", "guns.tsetlin.dead_zone=9999").stdout


def test_a_gun_without_a_machine_is_refused():
    error = clauses("--guns", "knn").exception
    assert isinstance(error, GunrackError)
    assert '"knn" has no clauses' in str(error)
