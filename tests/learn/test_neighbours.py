import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gunrack.learn.neighbours import add_point, capacity_of, nearest, new_points


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 14), st.integers(1, 900), st.integers(0, 1500), st.integers(1, 300), st.sampled_from([2, 1000]))
def test_nearest_equals_a_sort_of_the_latest_points(features, capacity, added, wanted, levels):
    rng = np.random.default_rng(added)
    rows = (rng.integers(0, levels, (added + 1, features)) / levels).astype(np.float32)
    query, weights = rows[-1], rng.random(features, np.float32)
    points = new_points(features, capacity)
    kept = {add_point(points, count, row): row for count, row in enumerate(rows[:-1])}
    found, distances = np.empty(wanted, np.int64), np.empty(wanted, np.float32)

    count = nearest(points, added, query, weights, found, distances)

    expected = np.sort(np.abs(rows[:-1][-capacity_of(points) :] - query) @ weights)[:wanted]
    assert count == len(expected) == len(set(found[:count]))
    assert np.sort(distances[:count]) == pytest.approx(expected, abs=1e-5)
    assert [np.abs(kept[index] - query) @ weights for index in found[:count]] == pytest.approx(
        distances[:count], abs=1e-5
    )
    assert (distances[:count] <= distances[0]).all()
