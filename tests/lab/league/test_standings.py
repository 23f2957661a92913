import itertools
from collections import Counter

import numpy as np
import pytest
from ab_support import scores
from scipy import stats

from gunrack.lab.league.report import conclusion
from gunrack.lab.league.schedule import LeagueSchedule
from gunrack.lab.league.standings import league
from gunrack.lab.runner.experiment import Experiment, Options
from gunrack.lab.runner.intervals import mean_of_means
from gunrack.royale.errors import GunrackError


def played(points_of, names="abc", battles=4, **fields):
    """`points_of(bots, number)` gives each bot's points, or None for a void battle."""
    experiment = Experiment(command="league", contenders=list(names), rounds=10, **fields)
    schedule, ended = LeagueSchedule(experiment, Options(battles=battles)), []
    while battle := schedule.next_battle():
        if points := points_of(battle.bots, battle.number):
            battle.scores = [scores(100 * own / sum(points), 100 * (own == max(points))) for own in points]
        else:
            battle.void = "crash"
        schedule.add(battle)
        ended.append(battle)
    return league(experiment, ended), ended


def by_strength(**strength):
    return lambda bots, _: [strength[bot] for bot in bots]


def test_aps_is_the_mean_of_the_pairings_however_many_battles_each_has():
    def points_of(bots, number):
        return None if bots == ("a", "c") and number else by_strength(a=3, b=1, c=2)(bots, number)

    found, _ = played(points_of)
    assert [(one.name, round(one.aps, 2), one.pairings_won, one.survival, one.battles) for one in found.standings] == [
        ("a", 67.5, 2, 100, 5),  # (3/4 + 3/5) / 2
        ("c", 53.33, 1, 50, 5),  # (2/5 + 2/3) / 2
        ("b", 29.17, 0, 0, 8),  # (1/4 + 1/3) / 2
    ]
    assert [(one.opponent, one.aps) for one in found.pairings[:2]] == [("c", 60), ("b", 75)]
    assert (found.standings[0].rounds_last_standing, found.standings[0].rounds) == (50, 50)
    assert found.notes == ["Void, 3 of a against c: crash"]


def test_in_a_melee_aps_is_the_share_of_everybodys_points_and_a_pairing_is_of_two_bots():
    found, _ = played(by_strength(a=5, b=3, c=2), game="melee")
    assert [one.aps for one in found.standings] == pytest.approx([50, 30, 20])
    assert (found.pairings[0].opponent, found.pairings[0].aps) == ("b", 62.5)


@pytest.mark.parametrize("count", [11, 25])
def test_in_a_large_melee_league_every_two_bots_meet_and_more_battles_only_add_to_the_plan(count):
    names = list(map(str, range(count)))
    few, many = (played(lambda bots, _: [1] * 10, names, battles, game="melee")[1] for battles in (2, 3))
    meetings = Counter(pair for battle in many for pair in itertools.combinations(battle.bots, 2))
    assert (len(meetings), min(meetings.values())) == (count * (count - 1) // 2, 3)
    assert len(many) < 2 * 3 * len(meetings) / 45
    assert many[: len(few)] == few
    assert len({(battle.bots, battle.number) for battle in many}) == len(many)


def test_against_a_panel_all_bots_get_the_same_seeds_and_only_they_are_ranked():
    found, battles = played(by_strength(a=1, b=3, x=1, y=3), "ab", opponents=["x", "y"])
    assert [(one.name, one.aps) for one in found.standings] == [("b", 62.5), ("a", 37.5)]
    assert [one.name for one in found.panel] == ["y", "x"]
    assert set(Counter(battle.seed for battle in battles).values()) == {2}


def test_a_bot_that_always_crashes_is_named_and_not_ranked_and_is_given_up():
    found, battles = played(lambda bots, _: None if "c" in bots else [2, 1], battles=9)
    assert [one.name for one in found.standings] == ["a", "b"]
    assert found.notes[-1] == "Not ranked, for want of a scored battle: c."
    assert len(battles) == 9 + 3 + 3


def test_a_missing_pairing_is_pointed_out():
    found, _ = played(lambda bots, _: None if bots == ("a", "c") else [2, 1])
    assert "a has no scored battle against c, so its APS is not comparable." in found.notes


def test_neighbours_are_told_apart_only_if_their_gap_is_more_than_chance():
    found, _ = played(by_strength(a=9, b=2.02, c=2), battles=10)
    assert [one.apart_from_next for one in found.standings] == [True, False, None]
    assert "b and c" in conclusion(found)[0]


@pytest.mark.parametrize(("names", "battles", "game"), [("ab", 6, "1v1"), ("abc", 1, "1v1"), ("abc", 6, "melee")])
def test_equal_bots_are_told_apart_in_about_one_league_of_twenty(names, battles, game):
    rng = np.random.default_rng(0)
    leagues = [
        played(lambda bots, _: list(rng.gamma(6, size=len(bots))), names, battles, game=game)[0] for _ in range(200)
    ]
    assert np.mean([found.standings[0].apart_from_next for found in leagues]) <= 0.08


def test_the_interval_of_one_pairing_is_students():
    shares = [30, 50, 45, 70, 62]
    assert mean_of_means([shares], outlier=0)[1] == pytest.approx(stats.ttest_1samp(shares, 0).confidence_interval())


@pytest.mark.parametrize(("chance", "noise"), [(0, 8), (0.1, 1), (0.3, 1)])
def test_intervals_hold_the_true_aps_nine_times_in_ten_even_with_rare_bad_battles(chance, noise):
    rng, shape = np.random.default_rng(0), (500, 3, 6)
    leagues = rng.normal([[30], [50], [70]], noise, shape) + 20 * (chance - (rng.random(shape) < chance))
    intervals = np.array([mean_of_means(pairings, 20)[1] for pairings in leagues.tolist()])
    assert np.mean((intervals[:, 0] < 50) & (intervals[:, 1] > 50)) >= 0.9


def test_one_battle_says_nothing_and_no_interval_leaves_0_to_100():
    assert played(by_strength(a=1, b=0), "ab", battles=1)[0].standings[0].interval == (0, 100)
    low, high = played(by_strength(a=1, b=0), "ab", battles=6)[0].standings[0].interval
    assert 80 < low < high == 100


def test_a_league_past_the_limit_is_refused():
    with pytest.raises(GunrackError, match="limit is 1,000,000"):
        played(None, battles=10**9)
