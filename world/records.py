"""Arrays of records: the one form of data that both Python and kernels read by name."""

import math
import mmap
import operator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Model = TypeVar("Model")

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


def reserve(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that take no time or memory until they are used. `np.zeros` may clear all of a large array at once."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return np.ndarray(shape, dtype, mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY))


class _Plain:
    pass


def plain(model: Model) -> Model:
    """The same fields without pydantic, on whose models Python reads an attribute several times as slowly."""
    fields: Any = _Plain()
    fields.__dict__ = model.__dict__
    return fields
