import numpy as np
import pytest
from made_up_guns import made_up_battle, made_up_study, specialists, three_characters
from scipy import stats

from gunrack.lab.range.clusters import sign
from gunrack.lab.range.samples import Samples
from gunrack.lab.study import composite as composites
from gunrack.lab.study.composite import Composite, Member, cast
from gunrack.lab.study.faithfulness import faithfulness, verdict_of
from gunrack.lab.study.scope import Rounds
from gunrack.lab.study.verdicts import verdicts


def judge(battle, gun=0):
    results = battle.samples.results[gun]
    return faithfulness([battle], Rounds.of_each([battle]), [results["confidence"]], [results["hit"]])


def test_rho_and_the_two_proportion_test_are_scipys_with_ties_kept_together():
    def coarse(rng, rounds):
        confidence = rng.choice([0, 1, 5, 9], len(rounds), p=[0.4, 0.3, 0.2, 0.1])
        return {"coarse": (rng.random(len(rounds)) < 0.3 + 0.005 * confidence, confidence)}

    _, battle = made_up_battle(np.random.default_rng(1), coarse)
    confidence, hit = battle.samples.results[0]["confidence"], battle.samples.results[0]["hit"]
    report, (own,) = judge(battle)
    assert (report["rho"]["value"], report["rho"]["plain_p"]) == pytest.approx(tuple(stats.spearmanr(confidence, hit)))
    assert own["rho_by_power"]["2"]["value"] == pytest.approx(stats.spearmanr(confidence[1::2], hit[1::2]).statistic)
    table = stats.contingency.crosstab(confidence > 0, hit).count
    assert report["halves"]["plain_p"] == pytest.approx(stats.chi2_contingency(table, correction=False).pvalue)
    assert report["halves"]["lower"]["samples"] == len(hit) - report["non_zero"]
    assert [decile["samples"] for decile in report["deciles"]] == np.unique(confidence, return_counts=True)[1].tolist()


@pytest.mark.parametrize(("first", "second"), [(30, 12), (400, 470), (5, 5), (0, 3)])
def test_mcnemars_p_is_scipys_binomial_test(first, second):
    one = np.array([True] * first + [False] * second + [True, False])
    other = np.array([False] * first + [True] * second + [True, False])
    comparison = Rounds(np.arange(len(one)) % 3, 3).compare(one, other)
    assert comparison["mcnemar_p"] == pytest.approx(stats.binomtest(first, first + second).pvalue)
    assert comparison["difference"]["value"] == pytest.approx(100 * (first - second) / len(one))


def test_each_made_up_confidence_gets_its_verdict():
    document, _ = made_up_study(three_characters)
    found = {name: gun["confidence"]["verdict"] for name, gun in document["pooled"]["guns"].items()}
    assert found == {"honest": "faithful", "liar": "anti-faithful", "babbler": "useless", "mute": "no signal"}
    assert document["faithful"] == ["honest"]
    assert "halves" not in document["pooled"]["guns"]["mute"]["confidence"]
    composite = document["pooled"]["composites"]["all"]
    assert (composite["members"], composite["verdict"]) == (["honest", "liar", "babbler"], "vetoed")
    assert composite["against"]["best_gun"]["gun"] == "mute"
    assert composite["oracle"]["hit_rate"] == pytest.approx(100 * (1 - 0.7**3), abs=2)
    assert composite["oracle_of_other_samples"]["hit_rate"] < 25


def test_two_true_specialists_are_complementary_and_their_composite_wins():
    document, _ = made_up_study(specialists)
    for scope in (document["pooled"], *document["test"]):
        ((pair,), composite) = scope["pairs"], scope["composites"]["all"]
        assert pair["complementary"]
        rates = [each[whose]["hit_rate"] for each in pair["slices"] for whose in ("own", "other")]
        assert rates == pytest.approx([90, 10, 90, 10], abs=3)
        assert (composite["hit_rate"], composite["against"]["shuffle"]["hit_rate"]) == pytest.approx((90, 50), abs=3)
        assert composite["verdict"] == "not vetoed"
    assert any(line.startswith('Composite "all" is not vetoed') for line in verdicts(document))


def test_a_composite_that_beats_its_members_is_still_vetoed_by_a_better_gun_without_confidence():
    def with_champion(rng, rounds):
        return specialists(rng, rounds) | {"champion": (rng.random(len(rounds)) < 0.95, 0)}

    composite = made_up_study(with_champion)[0]["pooled"]["composites"]["all"]
    assert [rival["beaten"] for rival in composite["against"].values()] == [True, True, False]
    assert composite["verdict"] == "vetoed"


def test_train_alone_chooses_members_and_the_gate_gets_only_what_both_sides_confirm():
    def turncoats(rng, rounds):
        return {name: (hit, 5 - confidence) for name, (hit, confidence) in specialists(rng, rounds).items()}

    document, _ = made_up_study(specialists, test_guns=turncoats)
    assert document["pooled"]["composites"]["faithful"]["members"] == ["near", "far"]
    assert document["train"]["guns"]["far"]["alpha"] == pytest.approx(1000, rel=0.01)
    assert document["faithful"] == []


def test_a_confidence_that_only_tracks_the_power_is_exposed_within_bins():
    def by_power(rng, rounds):
        light = np.arange(len(rounds)) % 2 == 0
        return {"gun": (rng.random(len(rounds)) < 0.1 + 0.4 * light, light + rng.random(len(rounds)))}

    document, _ = made_up_study(by_power)
    report = document["pooled"]["guns"]["gun"]["confidence"]
    assert (report["verdict"], report["verdict_within"]) == ("faithful", "useless")
    assert any("within a battle and power: gun" in line for line in verdicts(document))


def test_under_the_null_clustered_verdicts_are_wrong_one_time_in_twenty_and_plain_ones_far_more():
    def moody(rng, rounds):
        """Hits and confidence each drift with the round and last for runs of ticks, but know nothing of each other."""

        def drift():
            return 0.6 * rng.normal(size=rounds.max() + 1)[rounds] + np.repeat(rng.normal(size=len(rounds) // 10), 10)

        return {"one": (drift() > 0.5, drift()), "other": (drift() > 0.5, drift())}

    rng, wrong, trials = np.random.default_rng(0), [], 600
    for _ in range(trials):
        _, battle = made_up_battle(rng, moody, rounds=20, per_round=60)
        report, _ = judge(battle)
        comparison = Rounds.of_each([battle])[0].compare(*battle.samples.results["hit"])
        clustered = (report["rho"], report["halves"]["difference"], comparison["difference"])
        wrong.append([*(sign(each) != 0 for each in clustered), report["rho"]["plain_p"] < 0.05])
    *clustered_rates, plain_rate = np.mean(wrong, axis=0)
    assert clustered_rates == pytest.approx([0.05] * 3, abs=0.025)
    assert plain_rate > 0.4


def one_sample(hit_between, *votes):
    samples = Samples.empty(len(votes), 1)
    samples.waves["low"], samples.waves["high"] = hit_between
    samples.results["offset"][:, 0], samples.results["confidence"][:, 0] = zip(*votes, strict=True)
    return (
        Composite("composite", tuple(Member(gun, 1.0) for gun in range(len(votes)))),
        samples,
        np.random.default_rng(0),
    )


@pytest.mark.parametrize(
    ("aim", "votes"),
    [
        (10.25, [(10.1, 2), (10.4, 2), (-3, 3)]),
        (-2.75, [(9.9, 2), (10.1, 2), (-3, 3)]),
        (44.75, [(45, 1), (45.1, 9)]),
        (7.25, [(7, -1), (20, -2)]),
        (0, [(60, 1), (-170, 1)]),
    ],
)
def test_the_composite_aims_at_the_middle_of_the_heaviest_half_degree(aim, votes):
    assert cast(*one_sample((aim - 0.01, aim + 0.01), *votes))[0, 0]


def test_whole_distributions_can_agree_where_their_peaks_do_not():
    distributions = np.zeros((1, 2, 180), np.float32)
    distributions[0, 0, [10, 100]] = 50, 40
    distributions[0, 1, [170, 100]] = 5, 4
    ballot = one_sample((5, 5.5), (-39.75, 1), (40.25, 1))
    assert not cast(*ballot)[0, 0]
    assert cast(*ballot, distributions, [0, 1])[0, 0]


@pytest.mark.parametrize(
    ("rho", "margin", "verdict"),
    [(0.37, 0.56, "undecided"), (0.37, None, "undecided"), (0.03, 0.04, "useless"), (0.05, 0.04, "faithful")],
)
def test_a_confidence_is_useless_only_if_a_large_rho_is_ruled_out(rho, margin, verdict):
    assert verdict_of({"value": rho, "interval": margin and [rho - margin, rho + margin]}) == verdict


@pytest.mark.parametrize(("low", "high", "verdict"), [(-5, 15, "undecided"), (-5, 0.5, "vetoed"), (1, 3, "not vetoed")])
def test_a_composite_is_vetoed_only_if_a_gain_is_ruled_out(low, high, verdict):
    leads = [{"value": 9, "interval": [8, 10]}, {"value": (low + high) / 2, "interval": [low, high]}]
    assert composites.verdict_of(leads) == verdict
