"""A newcomer's slips in a gun, as `gunrack range` meets them."""

import json
from pathlib import Path

import pytest
from recorded import example_rounds, save
from typer.testing import CliRunner

from gunrack.cli.main import app

SLIPS = Path(__file__).parents[1] / "support" / "slips.py"


@pytest.fixture
def beside_head_on(tmp_path):
    def run(gun):
        battle = save(tmp_path / "round.battle", example_rounds(1, 1))
        command = ["range", str(battle), f"--guns=head-on,{SLIPS}:{gun}", "--workers=1", "--json"]
        result = CliRunner().invoke(app, command)
        return result, json.loads(result.stdout)

    return run


def test_assigning_an_angle_aims_as_filling_it_in_does(beside_head_on):
    result, found = beside_head_on("Assigns")
    assert result.exit_code == 0
    assert found["guns"]["Assigns"]["hits"] == found["guns"]["head-on"]["hits"] > 100


@pytest.mark.parametrize(
    ("gun", "cause"), [("Returns", "it set no angle"), ("FourRows", "when asked for 5 rows, as in live play")]
)
def test_a_gun_that_leaves_an_aim_unset_or_would_crash_live_fails_the_range(beside_head_on, gun, cause):
    result, found = beside_head_on(gun)
    assert result.exit_code and cause in str(result.exception)
    assert found["ranking"] == ["head-on"] and found["guns"][gun]["hit_rate"] is None
