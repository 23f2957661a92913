import numpy as np

from gunrack.guns.situation import FEATURES
from gunrack.lab.fit import knn


def test_the_fit_gives_most_weight_to_the_one_feature_that_predicts(monkeypatch):
    monkeypatch.setattr(knn, "QUERIES_A_STEP", 50)
    situations = np.random.default_rng(0).random((600, len(FEATURES)), np.float32)
    factors = 2.0 * situations[:, FEATURES.index("turn")].astype(float) - 1

    weights = knn.fit_weights(
        [knn.waves_of(situations, np.arange(600), factors, np.full(600, 0.1))], FEATURES, (64, 0.01)
    )

    assert weights["turn"] > 0.8 * sum(weights.values())
