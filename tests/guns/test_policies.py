import numpy as np
import pytest
from pydantic import ValidationError
from scripted import Tank, drive, new_rack, play_round

from gunrack.guns.policies import Gate, GateSettings
from gunrack.guns.settings import GunnerySettings

SHOOTER = Tank(400, 40)
CIRCLE = drive(Tank(400, 300, 0, 8), [(8, 4)] * 200)


def test_the_selector_fires_the_gun_that_hits_and_only_fires_its_own():
    rack = new_rack("head-on", "circular", "linear")
    play_round(rack, SHOOTER, CIRCLE)
    assert rack.choose_gun(2.0) == 1
    rack = new_rack("head-on", "circular", "linear", only="head-on")
    play_round(rack, SHOOTER, CIRCLE)
    assert rack.choose_gun(2.0) == 0


def test_the_selector_forgets_what_worked_before_its_window():
    jitter = [Tank(400 + turn % 2, 400, 0, 8) for turn in range(140)]
    chosen = []
    for window in (20, 2000):
        rack = new_rack("head-on", "circular", rolling_window=window)
        play_round(rack, SHOOTER, CIRCLE)
        play_round(rack, SHOOTER, jitter, round_number=2)
        chosen.append(rack.names[rack.choose_gun(2.0)])
    assert chosen == ["head-on", "circular"]


def test_the_selector_goes_by_the_bin_nearest_to_the_shots_power():
    rack = new_rack("head-on", "linear", powers=(1.0, 3.0))
    rack.tally["rolling_rate"] = [[0.5, 0.1], [0.2, 0.3]]
    assert [rack.choose_gun(power) for power in (0.1, 1.9, 2.1)] == [0, 0, 1]


def test_the_selector_stands_in_for_a_benched_gun_until_none_is_left():
    rack = new_rack("linear", "circular", only="circular")
    del rack.guns[1]
    assert rack.choose_gun(2.0) == 0
    del rack.guns[0]
    assert rack.choose_gun(2.0) == -1


def holds(confidences, gun="knn", **settings):
    gate = Gate(GateSettings(**{"enabled": True} | settings))
    return np.array([gate.holds(gun, confidence) for confidence in confidences])


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_gate_holds_the_lowest_quantile_whatever_the_scale(scale):
    confidences = np.random.default_rng(0).random(4000)
    held = holds(confidences * scale, quantile=0.3)
    assert held.mean() == pytest.approx(0.3, abs=0.02)
    assert confidences[200:][held[200:]].max() < 0.45


def test_the_gate_cannot_starve_a_gun_whose_confidence_only_falls():
    assert holds(range(1000, 0, -1), patience=3)[200:].reshape(-1, 4).sum(axis=1).tolist() == [3] * 200


def test_the_gate_never_holds_a_constant_confidence():
    assert not holds([0.5] * 300).any()


def test_the_gate_acts_only_when_on_and_only_on_faithful_guns():
    falling = range(100, 0, -1)
    assert holds(falling, gun="knn").any()
    assert not holds(falling, gun="pattern").any()
    assert not holds(falling, gun="knn", enabled=False).any()


def test_gating_an_only_gun_that_is_not_faithful_is_an_error():
    table = {"rack": {"guns": ["linear"]}, "policy": {"kind": "only", "gun": "linear"}, "gate": {"enabled": True}}
    with pytest.raises(ValidationError, match='cannot act on "linear"'):
        GunnerySettings.model_validate(table)
    assert GunnerySettings.model_validate(table | {"gate": {"enabled": True, "faithful": ["linear"]}}).gate.enabled
