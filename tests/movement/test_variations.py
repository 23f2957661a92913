import numpy as np

from gunrack.movement.surf.exposure import THREAT
from gunrack.movement.surf.paths import LONGEST, SHORTEST, WAYPOINT
from gunrack.movement.surf.variations import DRAWS, vary

ORDER = ["spin", "pace", "outward", "stick"]


def test_a_variation_gives_orders_that_can_be_driven_and_changes_none_before_the_one_that_it_names():
    rng, path, threats, changed = np.random.default_rng(0), np.zeros(LONGEST + 1, WAYPOINT), np.zeros(3, THREAT), 0
    path["spin"], path["pace"], path["stick"], threats["touch"] = 1, 8, 100, (0, 1, 1000)
    for _ in range(3000):
        before, horizon = path.copy(), int(rng.integers(SHORTEST, LONGEST + 1))
        start = vary(path, horizon, threats[: rng.integers(4)], rng.random(DRAWS))
        assert 0 <= start <= horizon and (path[ORDER][:start] == before[ORDER][:start]).all()
        assert (abs(path["spin"]) == 1).all() and (abs(path["outward"]) < 1).all()
        assert path["pace"].min() >= 0 and path["pace"].max() <= 8 and path["stick"].min() > 0
        changed += (path[ORDER] != before[ORDER]).any()
    assert changed > 2500
