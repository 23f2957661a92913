"""Keeps compiled kernels on disk, and notices changes in what they import."""

import functools
import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import locket
import numba
import numpy as np
import platformdirs
from numba.core import caching
from numba.core.dispatcher import Dispatcher

PACKAGE_ROOT = Path(__file__).resolve().parent.parent
CACHE_ROOT = Path(os.environ.get("GUNRACK_CACHE") or platformdirs.user_cache_dir("gunrack")) / "kernels"
UNUSED_CACHE_LIFE_S = 14 * 24 * 3600
IMPORT = re.compile(r"^(?:from (\.*)([\w.]*) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)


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


class Cache(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):
        _locator_classes = [_Locator]

    def __init__(self, kernel: Dispatcher) -> None:
        super().__init__(kernel.py_func)
        self.kernel = kernel

    def turn_to_compile(self) -> AbstractContextManager[Any]:
        """Of the processes that want a kernel at once, one compiles it and the others then find it here."""
        if not self._py_func.__module__.startswith("gunrack."):  # a user's may be recursive, and wait for itself
            return nullcontext()
        folder = Path(self.cache_path)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (lock := folder / f"{self._impl.filename_base}.lock").open("ab").close()
        except OSError:  # a read-only cache may still hold the kernel
            return nullcontext()
        return locket.lock_file(lock)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        key: tuple[Any, ...] = super()._index_key(sig, codegen)
        if self._py_func.__module__.startswith("gunrack."):
            return key
        return *key, hashlib.sha256(b"\0".join(_constants(self.kernel, set(), set()))).hexdigest()


def take_over_cache(value: Any) -> None:
    """numba's own `cache=True` misses a changed data file, and fails in a copy of a plug-in's folder."""
    if type(getattr(value, "_cache", None)) is caching.FunctionCache:
        value._cache = Cache(value)


def _constants(value: Any, names: set[str], seen: set[object]) -> Iterator[bytes]:
    """What compiling freezes into a user's kernel: the globals that it and its callees use, such as weights."""
    if isinstance(value, np.ndarray | np.generic):
        yield from (f"{value.dtype} {value.shape}".encode(), value.tobytes())
    elif isinstance(value, int | float | complex | str | bytes | None):
        yield repr(value).encode()
    elif isinstance(value, tuple):
        for item in value:
            yield from _constants(item, names, seen)
    elif isinstance(value, ModuleType) and (value, *sorted(names)) not in seen:
        seen.add((value, *sorted(names)))
        yield from _constants(tuple(vars(value).get(name) for name in sorted(names)), names, seen)
    elif isinstance(value, Dispatcher) and value not in seen:
        seen.add(value)
        function, names = value.py_func, _names_in(value.py_func.__code__)
        if (source := Path(function.__code__.co_filename)).is_file():
            yield cache_folder(source.resolve(), function.__module__).name.encode()
        yield from _constants((function.__defaults__, *map(function.__globals__.get, sorted(names))), names, seen)


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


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
    if (CACHE_ROOT / "keep").exists():  # an exported bot's own cache
        return
    for folder in CACHE_ROOT.glob("*-" + "[0-9a-f]" * 16):
        try:
            unused_s = time.time() - folder.stat().st_mtime
        except FileNotFoundError:  # another process pruned it first
            continue
        if unused_s > UNUSED_CACHE_LIFE_S:
            shutil.rmtree(folder, ignore_errors=True)
