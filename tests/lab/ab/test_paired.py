import random

import pytest
from ab_support import ended, experiment, played_out

from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.ab.report import conclusion, report
from gunrack.lab.runner.experiment import Options


def b_gains(gains, noise=1.0):
    def value_of(opponent, number, arm):
        return 50 + (arm == "B") * gains[opponent] + random.Random(f"{opponent}{number}{arm}").gauss(0, noise)

    return value_of


@pytest.mark.parametrize(("metric", "verdict"), [("share", "B"), ("hit-rate", "B"), ("hits-taken", "A")])
def test_the_verdict_knows_whether_more_is_better(metric, verdict):
    found = report(played_out(b_gains({"x": 20}), metric=metric))
    assert (found.verdict, found.battles, found.more_battles) == (verdict, 7, None)
    assert 0 < found.interval[0] < 20 < found.interval[1]


def test_opponents_weigh_alike_and_their_differences_do_not_widen_the_interval():
    found, alike = (
        report(played_out(b_gains(gains, 0.01), "xy")) for gains in ({"x": 40, "y": -20}, {"x": 10, "y": 10})
    )
    assert found.interval == pytest.approx(alike.interval)
    assert [(one.name, one.verdict, round(one.difference)) for one in found.opponents] == [
        ("x", "B", 40),
        ("y", "A", -20),
    ]


def test_without_early_stopping_every_battle_is_played():
    assert report(played_out(b_gains({"x": 10}), battles=11, early_stop=False)).battles == 11


def test_the_order_in_which_battles_end_does_not_change_the_report():
    value_of = b_gains({"x": 2, "y": 2})
    battles = [(opponent, number, arm) for opponent in "xy" for number in range(30) for arm in "AB"]
    random.Random(0).shuffle(battles)
    paired = PairedResults(experiment("xy"), Options(battles=30, early_stop=True))
    for opponent, number, arm in battles:
        paired.add(ended(paired.experiment.battle((arm, opponent), number, opponent), value_of(opponent, number, arm)))
    assert report(paired) == report(played_out(value_of, "xy"))
    assert 7 < paired.estimate.samples < 30


def test_a_void_battle_takes_its_partner_with_it_and_another_pair_is_played():
    def value_of(_, number, arm):
        return {"A": None, "B": 0}[arm] if number == 1 else 50 + (arm == "B")

    found = report(played_out(value_of, battles=4))
    assert (found.battles, found.difference, [(one.number, one.arm) for one in found.void]) == (4, 1, [(1, "A")])
    assert "Void, 1 of A against x: crash" in found.notes


def test_an_opponent_that_never_plays_is_left_out():
    found = report(played_out(lambda opponent, _, arm: None if opponent == "y" else 50 + 9 * (arm == "B"), "xy"))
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
    undecided = report(played_out(b_gains({"x": 0}, noise=6), battles=60, early_stop=False, settle=2))
    total = undecided.battles + undecided.more_battles
    low, high = report(played_out(b_gains({"x": 0}, noise=6), battles=total, early_stop=False)).interval
    assert (high - low) / 2 == pytest.approx(2, rel=0.3)
    assert f"--battles {total} --resume r.jsonl" in conclusion(undecided, "r.jsonl")[-1]


@pytest.mark.parametrize("battles", [3, 7])
def test_a_large_lead_that_is_still_undecided_asks_for_few_more_battles(battles):
    found = report(played_out(lambda _, number, arm: 10 + (arm == "B") * (11, 41, 71)[number % 3], battles=battles))
    assert (found.verdict, round(found.difference / 10)) == ("undecided", 4)
    assert 0 < found.more_battles < 10


def test_against_opponents_that_are_too_weak_the_advice_is_not_more_battles():
    assert "--metric hit-rate" in conclusion(report(played_out(lambda *_: 100)), "r.jsonl")[-1]


def test_each_arm_and_its_opponents_get_a_mean_score():
    found = report(played_out(lambda _, __, arm: {"A": 30, "B": 60}[arm], battles=4))
    assert {arm: [(one.name, one.score) for one in bots] for arm, bots in found.bots.items()} == {
        "A": [("A", 300), ("x", 700)],
        "B": [("B", 600), ("x", 400)],
    }


@pytest.mark.parametrize(("count", "sizes"), [(2, [2]), (9, [9]), (11, [9, 9])])
def test_a_melee_meets_every_opponent_nine_at_a_time(count, sizes):
    lineups = experiment(map(str, range(count)), game="melee").lineups().values()
    assert [len(set(lineup)) for lineup in lineups] == sizes
    assert len(set().union(*lineups)) == count
