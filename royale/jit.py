"""The project's one way to compile a function, with a cache that notices changes in what it imports."""

import functools
import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

PACKAGE_ROOT = Path(__file__).resolve().parent.parent
CACHE_ROOT = Path(os.environ.get("GUNRACK_CACHE") or platformdirs.user_cache_dir("gunrack")) / "kernels"
UNUSED_CACHE_LIFE_S = 14 * 24 * 3600
IMPORT = re.compile(r"^(?:from (\.*)([\w.]*) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


def jit(function: Kernel) -> Kernel:
    """Compile `function` with exact floating point, and keep the result on disk."""
    return _compile(function, fastmath=False)


def jit_vectorised(function: Kernel) -> Kernel:
    """Like `jit`, but sums may be reordered so that loops use SIMD. Not for the rules, which must be exact."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _compile(function: Kernel, fastmath: bool | set[str]) -> Kernel:
    options: dict[str, Any] = {"fastmath": fastmath, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = numba.njit(**options)(function)
    if hasattr(compiled, "enable_caching"):  # absent under NUMBA_DISABLE_JIT
        compiled._cache = _Cache(function)
    return cast(Kernel, compiled)


class _Locator(caching._CacheLocator):
    """Finds kernels by their source's text alone, so that a cache still holds after it, or the source, is moved."""

    def __init__(self, function: Any, file: str) -> None:
        self._py_file, self._line = file, function.__code__.co_firstlineno
        self._folder = cache_folder(Path(file).resolve(), function.__module__)

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> "_Locator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Cache(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):
        _locator_classes = [_Locator]


@functools.cache
def cache_folder(source: Path, module: str) -> Path:
    """Where the kernels of `source` are kept. numba alone would miss a changed callee or constant in another file."""
    digest = hashlib.sha256(f"{numba.__version__} {module}".encode())  # a kernel remembers its module's name
    for name, text in sorted((path.name, _text(path)) for path in _with_imports(source)):
        digest.update(f"{name}\0{text}\0".encode())
    folder = CACHE_ROOT / f"{source.stem}-{digest.hexdigest()[:16]}"
    if folder.exists():
        if os.access(folder, os.W_OK):
            os.utime(folder)
    else:
        _prune()
    return folder


@functools.cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _with_imports(source: Path) -> set[Path]:
    found, waiting = set(), [source]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting.extend(_imports(path))
    return found


@functools.cache
def _imports(source: Path) -> list[Path]:
    """The files of gunrack, or beside `source`, that it imports at its top level."""
    candidates = []
    for dots, module, names, plain_module in IMPORT.findall(_text(source)):
        parts = (module or plain_module).split(".")
        if dots:
            base = source.parents[len(dots) - 1].joinpath(*parts)
        else:
            base = PACKAGE_ROOT.joinpath(*parts[1:]) if parts[0] == "gunrack" else source.parent.joinpath(*parts)
        candidates += [base.with_suffix(".py"), base / "__init__.py"]
        if base.is_dir():
            candidates += [base / f"{name}.py" for name in re.findall(r"\w+", names)]
    return [path for path in candidates if path.is_file()]


@functools.cache
def _prune() -> None:
    for folder in CACHE_ROOT.glob("*-*"):
        try:
            unused_s = time.time() - folder.stat().st_mtime
        except FileNotFoundError:  # another process pruned it first
            continue
        if unused_s > UNUSED_CACHE_LIFE_S:
            shutil.rmtree(folder, ignore_errors=True)
