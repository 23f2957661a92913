"""Whether two guns each do better where they are the more confident."""

from typing import Any

import numpy as np

from ...world.records import Floats
from ..range.clusters import hit_rate, sign
from .scope import Hits, Rounds, compare


def count_pair(rounds: Rounds, votes: tuple[Floats, Floats], hits: tuple[Hits, Hits]) -> Floats:
    """By round, whose vote is higher (neither, the first, the second), the first's hit and the second's."""
    side = (votes[0] > votes[1]) * np.int8(4) + (votes[1] > votes[0]) * np.int8(8)
    return rounds.count_kinds(side + hits[0] * np.int8(2) + hits[1], 12).reshape(-1, 3, 2, 2)


def judge_pair(first: str, second: str, counts: Floats) -> dict[str, Any]:
    slices = [_slice(first, counts[:, 1]), _slice(second, counts[:, 2].swapaxes(1, 2))]
    return {
        "guns": [first, second],
        "ties": int(counts[:, 0].sum()),
        "slices": slices,
        "complementary": all(sign(each["difference"]) > 0 for each in slices),
    }


def _slice(owner: str, counts: Floats) -> dict[str, Any]:
    """`counts` is by round, the owner's hit and the other's."""
    samples = counts.sum(axis=(1, 2))
    return {
        "more_confident": owner,
        "own": hit_rate(counts[:, 1].sum(axis=1), samples),
        "other": hit_rate(counts[:, :, 1].sum(axis=1), samples),
        **compare(counts[:, 1, 0], counts[:, 0, 1], samples),
    }
