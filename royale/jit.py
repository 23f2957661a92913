"""The project's one way to compile a function, and a quick way to call one."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from .bind import bind as bind
from .compiler import Kernel

Function = TypeVar("Function", bound=Callable[..., Any])

ALLOCATORS = {"empty", "zeros", "ones", "full", "copy"}
"""The only ways in which our own kernels make arrays. None of them returns an array to another kernel."""


def jit(function: Function) -> Function:
    """Compile `function` with exact floating point, and keep the result on disk."""
    return _compile(function, fastmath=False)


def jit_vectorised(function: Function) -> Function:
    """Like `jit`, but sums may be reordered so that loops use SIMD. Not for the rules, which must be exact."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _compile(function: Function, fastmath: bool | set[str]) -> Function:
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    options = {"nopython": True, "fastmath": fastmath, "error_model": "numpy", "no_cfunc_wrapper": True}
    # Counting references to arrays is a tenth of a small kernel's time, and one that makes no array can do without.
    ours = function.__module__.startswith("gunrack.")
    options["_nrt"] = not ours or not ALLOCATORS.isdisjoint(function.__code__.co_names)
    return cast(Function, Kernel(function, options))
