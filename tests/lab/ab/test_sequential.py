import functools
import math
import statistics
from itertools import accumulate

import numpy as np
import pytest
from ab_support import experiment, played_out
from scipy import integrate, stats

from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.ab.sequential import ALPHA, FEWEST_SAMPLES, PRIOR_PRECISION, Estimate, half_width
from gunrack.lab.runner.experiment import Options


def estimate_of(values):
    return functools.reduce(Estimate.add, values, Estimate())


def test_an_estimate_is_the_mean_and_sample_deviation():
    values = [3.0, -1.5, 4.0, 1.0, 5.5]
    estimate = estimate_of(values)
    assert (estimate.mean, estimate.deviation) == pytest.approx((statistics.mean(values), statistics.stdev(values)))


@pytest.mark.parametrize("samples", [7, 25])
def test_the_interval_ends_where_the_likelihood_ratio_of_t_is_one_over_alpha(samples):
    t, freedom, prior = half_width(samples, 1.0) * math.sqrt(samples), samples - 1, stats.norm(0, PRIOR_PRECISION**-0.5)
    effects = np.linspace(-1, 7, 801)
    mixed = integrate.simpson(stats.nct.pdf(t, freedom, effects * math.sqrt(samples)) * prior.pdf(effects), x=effects)
    assert mixed / stats.t.pdf(t, freedom) == pytest.approx(1 / ALPHA, rel=1e-3)


def test_too_few_samples_give_no_verdict_however_alike():
    assert estimate_of([9.0] * (FEWEST_SAMPLES - 1)).sign == 0
    assert estimate_of([9.0] * FEWEST_SAMPLES).sign == 1
    assert estimate_of([0.0] * 50).sign == 0


def test_samples_to_settle_is_the_first_count_that_is_narrow_enough():
    estimate = estimate_of([2.0, -3.0, 4.0, -1.0])
    count = estimate.samples_to_settle(0.5)
    assert half_width(count, estimate.deviation) < 0.5 <= half_width(count - 1, estimate.deviation)


@pytest.mark.parametrize(
    "draw",
    [lambda rng: rng.normal(50, 5), lambda rng: 100 * rng.beta(8, 1), lambda rng: 50 + rng.standard_t(3)],
    ids=["normal", "skewed", "heavy-tailed"],
)
def test_false_verdicts_stay_within_five_percent_when_looking_after_every_battle(draw):
    rng = np.random.default_rng(1)
    assert sum(abs(played_out(lambda *_: draw(rng), battles=40).estimate.sign) for _ in range(200)) <= 10


def test_even_coin_flips_get_false_verdicts_within_five_percent():
    undecided, false = {0: 1.0}, 0.0  # the exact chance of each number of heads
    for flips in range(1, 101):
        undecided = {heads: (undecided.get(heads, 0) + undecided.get(heads - 1, 0)) / 2 for heads in range(flips + 1)}
        for heads in undecided:
            mean = 2 * heads / flips - 1
            if Estimate(flips, mean, flips * (1 - mean**2)).sign:
                false, undecided[heads] = false + undecided[heads], 0
    assert 0.02 < false <= ALPHA


def verdicts(runs):
    """The share of runs that get one, each looking after every pair of battles."""
    start = PairedResults(experiment(), Options(battles=1)).no_estimate(opponents=1)
    return statistics.mean(
        any(one.sign for one in accumulate(run, Estimate.add, initial=start)) for run in runs.tolist()
    )


@pytest.mark.parametrize("noise", [1, 3])
@pytest.mark.parametrize("chance", [0.05, 0.1, 0.2, 0.3])
def test_rare_bad_battles_give_false_verdicts_in_under_a_tenth_of_runs(chance, noise):
    rng, shape = np.random.default_rng(2), (1000, 30)
    assert verdicts(rng.normal(20 * chance, noise, shape) - 20 * (rng.random(shape) < chance)) <= 0.1


def test_a_true_gain_of_three_is_found_in_thirty_battles_and_one_of_thirty_in_seven():
    rng = np.random.default_rng(2)
    assert verdicts(rng.normal(3, 3, (1000, 30))) >= 0.8
    assert verdicts(rng.normal(30, 3, (1000, 7))) == 1
