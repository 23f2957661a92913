"""Arrays of records: the one form of data that both Python and kernels read by name."""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
"""A structured array."""
Row = Any
"""One record of a structured array."""
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Point = tuple[float, float]


class Record(np.void):  # type: ignore[misc]
    """Its fields read as attributes, as they do in a kernel: `wave.low` is `wave["low"]`."""


def record_type(fields: list[tuple[Any, ...]]) -> np.dtype:
    for name, *_ in fields:
        setattr(Record, name, property(operator.itemgetter(name)))
    return np.dtype((Record, np.dtype(fields, align=True)))
