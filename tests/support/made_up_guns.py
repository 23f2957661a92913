"""Battles of guns whose study has a known answer."""

import numpy as np

from gunrack.lab.range.samples import Samples
from gunrack.lab.study.analysis import analyse, calibrate
from gunrack.lab.study.scope import Battle

POWERS = (1.0, 2.0)


def made_up_battle(rng, guns, rounds=12, per_round=300, game=0):
    """`guns(rng, round of each sample)` gives each gun's hits and confidences by name. A miss is 5 to 15° off."""
    numbers = np.repeat(np.arange(1, rounds + 1), per_round)
    made = guns(rng, numbers)
    samples = Samples.empty(len(made), len(numbers))
    truth = rng.uniform(-25, 25, len(numbers))
    waves = samples.waves
    waves["round"], waves["bin"], waves["low"], waves["high"] = (
        numbers,
        np.arange(len(numbers)) % 2,
        truth - 2,
        truth + 2,
    )
    for results, (hit, confidence) in zip(samples.results, made.values(), strict=True):
        results["offset"] = truth + ~hit * rng.uniform(5, 15, len(hit)) * rng.choice((-1, 1), len(hit))
        results["hit"], results["confidence"], results["counted"] = hit, confidence, True
    return list(made), Battle(f"{game}.battle", "Target", game, POWERS, samples)


def made_up_study(guns, seed=0, test_guns=None):
    rng = np.random.default_rng(seed)
    names, train = made_up_battle(rng, guns)
    test = [made_up_battle(rng, test_guns or guns, game=game)[1] for game in range(2)]
    return analyse(calibrate(names, [train]), test), test


def three_characters(rng, rounds):
    honest, liar, babbler = rng.random((3, len(rounds)))
    draws = rng.random((4, len(rounds)))
    return {
        "honest": (draws[0] < 0.1 + 0.4 * honest, honest),
        "liar": (draws[1] < 0.5 - 0.4 * liar, liar),
        "babbler": (draws[2] < 0.3, babbler),
        "mute": (draws[3] < 0.6, np.zeros(len(rounds))),
    }


def specialists(rng, rounds):
    """Each hits 90% of its own half and 10% of the other, and knows which is which. Their scales differ."""
    near = rng.random(len(rounds)) < 0.5
    return {
        name: (rng.random(len(rounds)) < 0.1 + 0.8 * mine, scale * (0.6 * mine + 0.4 * rng.random(len(rounds))))
        for name, mine, scale in (("near", near, 1), ("far", ~near, 1000))
    }
