"""Exact nearest neighbours by brute force, among a bounded number of the latest points."""

import numpy as np
from numpy.typing import NDArray

from ..royale.jit import jit, jit_vectorised

Singles = NDArray[np.float32]

BLOCK = 256
"""Points are kept in blocks, feature by feature, so that a search reads memory in order and in whole vectors."""


def new_points(features: int, capacity: int) -> Singles:
    """Room for `capacity` points, rounded up to whole blocks. The caller counts how many it has added."""
    return np.zeros((-(-capacity // BLOCK), features, BLOCK), np.float32)


def capacity_of(points: Singles) -> int:
    return len(points) * BLOCK


@jit
def add_point(points: Singles, added: int, features: Singles) -> int:
    """Store a point after `added` others, over the oldest if there is no room. Returns its index."""
    index = added % (len(points) * BLOCK)
    for feature in range(len(features)):
        points[index // BLOCK, feature, index % BLOCK] = features[feature]
    return index


@jit
def _replace_furthest(found: NDArray[np.int64], distances: Singles, index: int, distance: float) -> None:
    """`distances` is a heap with the largest first."""
    parent, child = 0, 1
    while child < len(found):
        child += distances[min(child + 1, len(found) - 1)] > distances[child]
        if distances[child] <= distance:
            break
        found[parent], distances[parent] = found[child], distances[child]
        parent, child = child, 2 * child + 1
    found[parent], distances[parent] = index, distance


@jit_vectorised
def nearest(
    points: Singles, added: int, query: Singles, weights: Singles, found: NDArray[np.int64], distances: Singles
) -> int:
    """Fill `found` and `distances` with the points nearest to `query` by weighted Manhattan distance.

    Returns how many: `len(found)`, or all if there are fewer. They are in no order, but the furthest is first.
    """
    stored = min(added, len(points) * BLOCK)
    count = min(stored, len(found))
    found, distances = found[:count], distances[:count]
    for place in range(count):
        found[place], distances[place] = 0, np.inf
    sums, is_near, last = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.uint8), len(query) - 1
    eight_near = is_near.view(np.uint64)
    blocks = (stored + BLOCK - 1) // BLOCK if count else 0
    block = added % (len(points) * BLOCK) // BLOCK + 1
    for _ in range(blocks):
        block = min(block, blocks) - 1 if block else blocks - 1  # newest first: they are near, and tighten the bound
        lanes = min(BLOCK, stored - block * BLOCK)
        for lane in range(lanes):
            sums[lane] = 0
        for a in range(0, len(query), 4):  # four features a pass, to spare loads and stores of the sums
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            query_a, query_b, query_c, query_d = query[a], query[b], query[c], query[d]
            weight_a, weight_b = weights[a], weights[b] * np.float32(b > a)
            weight_c, weight_d = weights[c] * np.float32(c > b), weights[d] * np.float32(d > c)
            for lane in range(lanes):
                sums[lane] += (
                    weight_a * abs(points[block, a, lane] - query_a)
                    + weight_b * abs(points[block, b, lane] - query_b)
                    + weight_c * abs(points[block, c, lane] - query_c)
                    + weight_d * abs(points[block, d, lane] - query_d)
                )
        bound = distances[0]
        for lane in range(lanes):
            is_near[lane] = sums[lane] < bound
        for word in range((lanes + 7) // 8):
            if eight_near[word]:
                for lane in range(8 * word, min(8 * word + 8, lanes)):
                    if sums[lane] < distances[0]:
                        _replace_furthest(found, distances, block * BLOCK + lane, sums[lane])
    return count
