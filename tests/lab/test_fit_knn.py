import numpy as np
import pytest

from gunrack.guns.situation import FEATURES
from gunrack.lab.fit import knn
from gunrack.lab.fit.fitting import Fitting, Split


def test_the_fit_gives_most_weight_to_the_one_feature_that_predicts(monkeypatch):
    monkeypatch.setattr(knn, "QUERIES_A_STEP", 50)
    situations = np.random.default_rng(0).random((600, len(FEATURES)), np.float32)
    factors = 2.0 * situations[:, FEATURES.index("turn")].astype(float) - 1

    targets = Split([knn.waves_of(situations, np.arange(600), factors, np.full(600, 0.1))])

    weights = knn.fit_weights(targets, FEATURES, (64, 0.01), Fitting(np.random.default_rng(0)))

    assert weights["turn"] > 0.8 * sum(weights.values())


@pytest.mark.parametrize(("best", "kept"), [(0, 0), (31, 30), (500, 100)])
def test_a_fit_keeps_the_checkpoint_with_the_least_held_out_loss(best, kept):
    fitting = Fitting(np.random.default_rng(0))
    assert fitting.best("part", 100, range(101), lambda step: abs(step - best)) == kept
    assert fitting.steps == {"part": {"taken": 100, "kept": kept}}
