"""The quick way to call a kernel: with its arrays handed over once, and not looked at again in every call."""

import functools
import inspect
import struct
import typing
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numba
import numpy as np
from numba._dispatcher import compute_fingerprint
from numba.core import types
from numba.extending import NativeValue, models, register_model, unbox

from .compiler import Kernel

Result = TypeVar("Result")

SCALARS = {float: types.float64, int: types.int64, bool: types.boolean}

_entries: dict[tuple[Kernel, bytes], Callable[..., Any]] = {}


def bind(kernel: Callable[..., Result], *fixed: Any) -> Callable[..., Result]:
    """`functools.partial` for one of our kernels, which it compiles if need be. `fixed` are arrays, numbers and tuples.

    The parameters that are left must be annotated as `float`, `int`, `bool` or tuples of those, and are converted to
    that in each call. Arrays cannot be left, since nothing would check them.
    """
    if not isinstance(kernel, Kernel) or kernel.as_callee is kernel:
        return functools.partial(kernel, *fixed)
    if (key := (kernel, compute_fingerprint((0, *fixed)))) not in _entries:
        parameters = list(inspect.signature(kernel.py_func).parameters.values())[len(fixed) :]
        left = [_annotated_type(parameter.annotation) for parameter in parameters]
        _entries[key] = _entry(kernel, len(fixed), len(left)).compile((_Packed(tuple(map(_type, fixed))), *left))
    return functools.partial(_entries[key], _Fixed(fixed))


class _Fixed(bytes):
    """The `_packed` arguments, which keep their arrays alive. A copy points at the copies of those."""

    values: tuple[Any, ...]

    def __new__(cls, values: tuple[Any, ...]) -> "_Fixed":
        fixed = super().__new__(cls, b"".join(_packed(values)))
        fixed.values = values
        return fixed

    def __reduce__(self) -> tuple[Any, ...]:
        return _Fixed, (self.values,)


@functools.cache
def _entry(kernel: Kernel, fixed: int, left: int) -> Kernel:
    names = [f"a{place}" for place in range(left)]
    arguments = [f"fixed[{place}]" for place in range(fixed)] + names
    source = f"lambda fixed, {', '.join(names)}: kernel({', '.join(arguments)})"
    code = compile(source, inspect.getfile(kernel.py_func), "eval")  # so that it is cached with the kernel
    function = eval(code, {"kernel": kernel, "__name__": kernel.__module__})
    function.__qualname__ = f"{kernel.py_func.__qualname__}_bound"
    return Kernel(function, kernel.targetoptions)


def _annotated_type(annotation: Any) -> types.Type:
    if typing.get_origin(annotation) is tuple:
        return types.Tuple([_annotated_type(item) for item in typing.get_args(annotation)])
    if annotation not in SCALARS:
        raise TypeError(f"bind leaves only numbers and tuples of them to each call, not {annotation}")
    return SCALARS[annotation]


def _type(value: Any) -> types.Type:
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_type(item) for item in value], type(value))
    if isinstance(value, np.ndarray):
        return numba.typeof(value)
    return types.float64 if isinstance(value, float | np.floating) else types.int64


def _packed(values: tuple[Any, ...]) -> Iterator[bytes]:
    """As numba lays them out. An array has no owner there, so nothing counts references to it."""
    for value in values:
        if isinstance(value, tuple):
            yield from _packed(value)
        elif isinstance(value, np.ndarray):
            fields = 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
            yield struct.pack(f"PPnnP{2 * value.ndim}n", *fields)
        else:
            yield struct.pack("d" if isinstance(value, float | np.floating) else "q", value)


class _Packed(types.Tuple):
    """A tuple that Python passes as `_Fixed`."""

    def __new__(cls, members: tuple[types.Type, ...]) -> "_Packed":
        return object.__new__(cls)


register_model(_Packed)(models.TupleModel)


@unbox(_Packed)
def _unpack(packed: _Packed, value: Any, c: Any) -> NativeValue:
    layout = c.context.get_value_type(packed).as_pointer()
    return NativeValue(c.builder.load(c.builder.bitcast(c.pyapi.bytes_as_string(value), layout)))
