import random

import pytest
from ab_support import outcome, played_out

from gunrack.lab.ab.ledger import Ledger
from gunrack.lab.ab.outcome import METRICS
from gunrack.lab.ab.page import write_page
from gunrack.lab.ab.report import conclusion, report


def b_gains(gains, noise=1.0):
    def value_of(opponent, number, arm):
        return 50 + (arm == "B") * gains[opponent] + random.Random(f"{opponent}{number}{arm}").gauss(0, noise)

    return value_of


@pytest.mark.parametrize(("metric", "verdict"), [("share", "B"), ("hit-rate", "B"), ("hits-taken", "A")])
def test_the_verdict_knows_whether_more_is_better(metric, verdict):
    found = report(played_out(b_gains({"x": 10}), metric=metric))
    assert (found.verdict, found.battles, found.more_battles) == (verdict, 7, None)
    assert 0 < found.interval[0] < 10 < found.interval[1]


def test_opponents_weigh_alike_and_their_differences_do_not_widen_the_interval():
    found = report(played_out(b_gains({"x": 30, "y": -10}, noise=0.01), "xy"))
    assert found.interval == pytest.approx((10, 10), abs=0.1)
    assert [(one.name, one.verdict, round(one.difference)) for one in found.opponents] == [
        ("x", "B", 30),
        ("y", "A", -10),
    ]


def test_without_early_stopping_every_battle_is_played():
    assert report(played_out(b_gains({"x": 10}), battles=11, stop_early=False)).battles == 11


def test_the_order_in_which_battles_end_does_not_change_the_report():
    value_of = b_gains({"x": 1, "y": 1})
    battles = [(opponent, number, arm) for opponent in "xy" for number in range(30) for arm in "AB"]
    random.Random(0).shuffle(battles)
    ledger = Ledger(["x", "y"], METRICS["share"], 30)
    for battle in battles:
        ledger.add(outcome(*battle, value_of(*battle)))
    assert report(ledger) == report(played_out(value_of, "xy"))
    assert 7 < ledger.estimate.samples < 30


def test_a_void_battle_takes_its_partner_with_it_and_another_pair_is_played():
    def value_of(_, number, arm):
        return {"A": None, "B": 0}[arm] if number == 1 else 50 + (arm == "B")

    found = report(played_out(value_of, battles=4))
    assert (found.battles, found.difference, [(one.number, one.arm) for one in found.void]) == (4, 1, [(1, "A")])
    assert "Void, 1 of A against x: crash" in found.notes


def test_an_opponent_that_never_plays_is_left_out():
    found = report(played_out(lambda opponent, _, arm: None if opponent == "y" else 50 + (arm == "B"), "xy"))
    assert (found.verdict, [one.name for one in found.opponents]) == ("B", ["x"])
    assert "y gave 3 void pairs in a row, and is left out." in found.notes


def test_an_opponent_that_stops_playing_ends_the_run():
    found = report(played_out(lambda opponent, number, _: None if opponent == "y" and number > 1 else 50, "xy"))
    assert found.battles == 2
    assert "y gave 3 void pairs in a row, which ends the run." in found.notes


def test_an_opponent_that_both_arms_crush_is_called_too_weak():
    found = report(played_out(lambda opponent, *_: 99.5 if opponent == "duck" else 60, ["duck", "x"], battles=6))
    assert [one.too_weak for one in found.opponents] == [True, False]


def test_the_battles_said_to_settle_a_difference_about_do():
    undecided = report(played_out(b_gains({"x": 0}, noise=3), battles=20, stop_early=False), to_settle=1)
    total = undecided.battles + undecided.more_battles
    low, high = report(played_out(b_gains({"x": 0}, noise=3), battles=total, stop_early=False)).interval
    assert (high - low) / 2 == pytest.approx(1, rel=0.3)
    assert f"--battles {total}" in conclusion(undecided)[-1]


def test_names_stay_text_on_the_page(tmp_path):
    name = "</script><img src=x>"
    ledger = played_out(b_gains({name: 5}), [name])
    write_page(tmp_path / "ab.html", name, report(ledger), ledger)
    page = (tmp_path / "ab.html").read_text(encoding="utf-8")
    assert "B is better" in page
    assert "<img src=x>" not in page
