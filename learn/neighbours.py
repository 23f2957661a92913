"""Exact nearest neighbours by brute force, among a bounded number of the latest points."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ..royale.jit import jit
from ..world.records import Singles, reserve
from .lanes import (
    LANES,
    at_most,
    count_bits,
    counting_from,
    first_highest,
    larger,
    load,
    magnitude,
    smaller,
    spread,
    store,
)

BLOCK = 256
"""A search takes so many points at a time. They are kept in lanes, feature by feature, and so read in order."""
THRESHOLD_HALVINGS = 10
UNSTORED_DISTANCE = 1e30
Search = tuple[Singles, NDArray[np.int64], Singles]
"""The last three arguments of `nearest`."""


def new_points(features: int, capacity: int) -> Singles:
    """Room for `capacity` points, rounded up to whole blocks. The caller counts how many it has added."""
    return reserve((-(-capacity // BLOCK) * BLOCK // LANES, features, LANES), np.float32)


def capacity_of(points: Singles) -> int:
    return len(points) * LANES


@jit
def add_point(points: Singles, added: int, features: Singles) -> int:
    """Store a point after `added` others, over the oldest if there is no room. Returns its index."""
    index = added % (len(points) * LANES)
    for feature in range(len(features)):
        points[index // LANES, feature, index % LANES] = features[feature]
    return index


@jit
def _measure(points: Singles, stored: int, query: Singles, weights: Singles, sums: Singles, lowest: Singles) -> None:
    """Every point's distance, and the lowest in each place of the blocks."""
    for first in range(0, BLOCK, LANES):
        store(lowest, first, spread(np.inf))
    for start in range(0, stored, LANES):
        group, first, distances = points[np.uint64(start // LANES)], start % BLOCK, spread(0)
        for feature in range(len(query)):
            if weights[feature]:  # the search is bound by memory, so features without weight are not read
                distances += weights[feature] * magnitude(load(group[feature], 0) - query[feature])
        if start + LANES > stored:
            distances += larger(counting_from(start + 1 - stored), 0) * UNSTORED_DISTANCE
        store(sums, start, distances)
        store(lowest, first, smaller(distances, load(lowest, first)))


@jit
def _threshold(lowest: Singles, count: int) -> float:
    """A distance with at least `count` of `lowest`, and so at least as many points, within it; and not many more."""
    if count > len(lowest):
        return UNSTORED_DISTANCE / 2
    low, high = 0.0, float(np.float64(lowest[first_highest(lowest)]))
    for _ in range(THRESHOLD_HALVINGS):
        middle, within = (low + high) / 2, len(lowest)
        for first in range(0, len(lowest), LANES):
            within -= LANES - count_bits(at_most(load(lowest, first), middle))
        low, high = (low, middle) if within >= count else (middle, high)
    return high


@jit
def nearest(
    points: Singles, added: int, query: Singles, weights: Singles, found: NDArray[np.int64], distances: Singles
) -> int:
    """Fill `found` and `distances` with the points nearest to `query` by weighted Manhattan distance.

    Returns how many: `len(found)`, or all if there are fewer. They are in no order, but the furthest is first.
    """
    stored = min(added, len(points) * LANES)
    count, blocks = min(stored, len(found)), (stored + BLOCK - 1) // BLOCK
    if count == 0:
        return 0
    sums, lowest = np.empty(blocks * BLOCK, np.float32), np.empty(BLOCK, np.float32)
    for place in range(count):
        found[place], distances[place] = 0, np.inf
    _measure(points, stored, query, weights, sums, lowest)
    threshold = _threshold(lowest[:stored], count)
    newest = (added - 1) % (len(points) * LANES) // BLOCK
    for age in range(blocks):  # newest first, so that they win ties
        block = newest - age if age <= newest else newest - age + blocks
        for start in range(block * BLOCK, min((block + 1) * BLOCK, stored), LANES):
            near = at_most(load(sums, start), threshold) & ~at_most(distances[0] - load(sums, start), 0.0)
            while near:
                index, near = start + trailing_zeros(near), near & near - 1  # type: ignore[call-arg]
                if sums[index] < distances[0]:
                    _replace_furthest(found, distances, count, index, sums[index])
    return count


@jit
def _replace_furthest(found: NDArray[np.int64], distances: Singles, count: int, index: int, distance: float) -> None:
    """`distances` is a heap with the largest first."""
    parent, child = 0, 1
    while child < count:
        child += distances[min(child + 1, count - 1)] > distances[child]
        if distances[child] <= distance:
            break
        found[parent], distances[parent] = found[child], distances[child]
        parent, child = child, 2 * child + 1
    found[parent], distances[parent] = index, distance
