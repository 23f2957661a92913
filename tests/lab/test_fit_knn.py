import numpy as np

from gunrack.guns.situation import FEATURES
from gunrack.lab.fit import knn
from gunrack.learn.neighbours import add_point, new_points


def test_the_fit_gives_most_weight_to_the_one_feature_that_predicts(monkeypatch):
    monkeypatch.setattr(knn, "QUERIES_A_STEP", 50)
    situations = np.random.default_rng(0).random((600, len(FEATURES)), np.float32)
    points = new_points(len(FEATURES), 600)
    for added, situation in enumerate(situations):
        add_point(points, added, situation)
    factors = 2.0 * situations[:, FEATURES.index("turn")].astype(float) - 1

    weights = knn.fit_weights([knn.Waves(situations, points, factors, np.full(600, 0.1), np.arange(600))])

    assert weights["turn"] > 0.8 * sum(weights.values())
