"""Exact nearest neighbours by brute force, among a bounded number of the latest points."""

import numpy as np
from numpy.typing import NDArray

from ..royale.jit import jit, jit_vectorised
from ..world.records import Singles, reserve

BLOCK = 256
"""Points are kept in blocks, feature by feature, so that a search reads memory in order and in whole vectors."""
THRESHOLD_HALVINGS = 10
Search = tuple[Singles, NDArray[np.int64], Singles]
"""The last three arguments of `nearest`."""


def new_points(features: int, capacity: int) -> Singles:
    """Room for `capacity` points, rounded up to whole blocks. The caller counts how many it has added."""
    return reserve((-(-capacity // BLOCK), features, BLOCK), np.float32)


def capacity_of(points: Singles) -> int:
    return len(points) * BLOCK


@jit
def add_point(points: Singles, added: int, features: Singles) -> int:
    """Store a point after `added` others, over the oldest if there is no room. Returns its index."""
    index = added % (len(points) * BLOCK)
    for feature in range(len(features)):
        points[index // BLOCK, feature, index % BLOCK] = features[feature]
    return index


@jit_vectorised
def _measure(points: Singles, stored: int, query: Singles, weights: Singles, sums: Singles, lowest: Singles) -> None:
    """Every point's distance, and the lowest in each lane of the blocks."""
    used, count = np.empty(len(query), np.int64), 0
    for feature in range(len(query)):  # the search is bound by memory, so features without weight are not read
        used[count] = feature
        count += weights[feature] != 0
    last = max(count - 1, 0)
    # Distances sort as their bits do, and the minimum of integers compiles to far better code.
    sum_bits, lowest_bits = sums.view(np.int32), lowest.view(np.int32)
    for block in range((stored + BLOCK - 1) // BLOCK):
        lanes = min(BLOCK, stored - block * BLOCK)
        for first in range(0, last + 1, 4):  # four features a pass, to spare loads and stores of the sums
            a, b = used[first], used[min(first + 1, last)]
            c, d = used[min(first + 2, last)], used[min(first + 3, last)]
            query_a, query_b, query_c, query_d = query[a], query[b], query[c], query[d]
            weight_a, weight_b = weights[a], weights[b] * np.float32(b > a)
            weight_c, weight_d = weights[c] * np.float32(c > b), weights[d] * np.float32(d > c)
            for lane in range(lanes):
                sums[block, lane] = (
                    (sums[block, lane] if first else np.float32(0))
                    + weight_a * abs(points[block, a, lane] - query_a)
                    + weight_b * abs(points[block, b, lane] - query_b)
                    + weight_c * abs(points[block, c, lane] - query_c)
                    + weight_d * abs(points[block, d, lane] - query_d)
                )
        for lane in range(lanes):
            lowest_bits[lane] = min(sum_bits[block, lane], lowest_bits[lane])


@jit_vectorised
def _threshold(lowest: Singles, count: int) -> np.float32:
    """A distance with at least `count` lanes, and so at least as many points, within it; and not many more."""
    if count > len(lowest):
        return np.float32(np.inf)
    low = high = np.float32(0)
    for lane in range(len(lowest)):
        high = max(high, lowest[lane])
    for _ in range(THRESHOLD_HALVINGS):
        middle, within = (low + high) / np.float32(2), 0
        for lane in range(len(lowest)):
            within += lowest[lane] <= middle
        low, high = (low, middle) if within >= count else (middle, high)
    return high


@jit
def nearest(
    points: Singles, added: int, query: Singles, weights: Singles, found: NDArray[np.int64], distances: Singles
) -> int:
    """Fill `found` and `distances` with the points nearest to `query` by weighted Manhattan distance.

    Returns how many: `len(found)`, or all if there are fewer. They are in no order, but the furthest is first.
    """
    stored = min(added, len(points) * BLOCK)
    count, blocks = min(stored, len(found)), (stored + BLOCK - 1) // BLOCK
    if count == 0:
        return 0
    sums, lowest = np.empty((blocks, BLOCK), np.float32), np.empty(min(stored, BLOCK), np.float32)
    for lane in range(len(lowest)):
        lowest[lane] = np.inf
    for place in range(count):
        found[place], distances[place] = 0, np.inf
    _measure(points, stored, query, weights, sums, lowest)
    threshold = _threshold(lowest, count)
    is_near = np.empty(BLOCK, np.uint8)
    eight_near = is_near.view(np.uint64)
    newest = (added - 1) % (len(points) * BLOCK) // BLOCK
    for age in range(blocks):  # newest first, so that they win ties
        block = newest - age if age <= newest else newest - age + blocks
        lanes = min(BLOCK, stored - block * BLOCK)
        for lane in range(lanes):
            is_near[lane] = sums[block, lane] <= threshold
        for word in range((lanes + 7) // 8):
            if eight_near[word] == 0:
                continue
            for lane in range(8 * word, min(8 * word + 8, lanes)):
                if is_near[lane] and sums[block, lane] < distances[0]:
                    _replace_furthest(found, distances, count, block * BLOCK + lane, sums[block, lane])
        threshold = min(threshold, np.nextafter(distances[0], np.float32(-1)))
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
