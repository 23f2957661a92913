"""Loads a user's `file.py:Class`, with the modules beside it.

Nothing is added to `sys.path`. Each folder becomes a package of its own, and the `import` statements of its modules
look there first. So two folders may each have a `reading.py`, and nobody else's imports find either.
"""

import builtins
import functools
import hashlib
import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar

from pydantic import BaseModel

from ..royale.errors import GunrackError, show_traceback
from ..royale.kernel_cache import CACHE_ROOT, PACKAGE_ROOT, take_over_cache
from .names import unknown_name

Base = TypeVar("Base")

PREFIX = "gunrack_plugin_"
NEVER_A_USERS = {*sys.stdlib_module_names, "gunrack"}
LONGEST_CAUSE = 400
"""In characters. numba's errors run to pages."""

_files: dict[str, Path] = {}
"""The files that were named as plug-ins, by module name."""


def is_plugin(spec: str) -> bool:
    return spec.rpartition(":")[0].lower().endswith(".py")


def split_spec(spec: str) -> tuple[Path, str]:
    """The file and the class's name."""
    file, _, class_name = spec.rpartition(":")
    return Path(file), class_name


def load_class(spec: str, base: type[Base]) -> type[Base]:
    """The subclass of `base` that `file.py:Class` names. Its `name` is its class's, unless it states another."""
    if not is_plugin(spec):
        raise GunrackError(f'"{spec}" names no class; a {base.__name__.lower()} of your own is file.py:Class')
    file, class_name = split_spec(spec)
    members = vars(load_module(file))
    classes = {name: cls for name, cls in members.items() if isinstance(cls, type) and base in cls.__mro__[1:]}
    if class_name not in classes:
        raise GunrackError(f"{file}: " + unknown_name(f"subclass of {base.__name__}", class_name, classes))
    found: Any = classes[class_name]
    if "name" not in vars(found):
        found.name = class_name
    if not isinstance(found.name, str):
        raise GunrackError(f"{file}: {class_name}.name must be a string, not {found.name!r:.60}")
    if not (isinstance(own := getattr(found, "Settings", BaseModel), type) and issubclass(own, BaseModel)):
        raise GunrackError(f"{file}: {class_name}.Settings must be a subclass of Settings, which gunrack exports")
    return found


def load_module(file: Path) -> ModuleType:
    """Runs `file`, once in each process."""
    try:
        name = _module_name(file.resolve(strict=True))
    except (OSError, ValueError, RuntimeError):
        raise GunrackError(f"{file}: no such file") from None
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        show_traceback(error)
        raise GunrackError(f"{file}: cannot be loaded: {fault_of(error)}") from None


def fault_of(error: BaseException) -> str:
    """What a plug-in raised, and the last line of a user's file that it passed through."""
    places = [
        f" at {Path(frame.f_code.co_filename).name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(PREFIX)
    ]
    cause = " ".join(re.sub(rf"{PREFIX}\w+\.", "", f"{type(error).__name__}: {error}").split())
    return cause[:LONGEST_CAUSE] + "..." * (len(cause) > LONGEST_CAUSE) + "".join(places[-1:])


def import_root(file: Path) -> Path:
    """The plug-in's folder or, if that is a package, the folder that holds the outermost package."""
    root = file.parent
    while (root / "__init__.py").is_file() and root.name.isidentifier() and root != PACKAGE_ROOT:
        if root.parent == PACKAGE_ROOT and f"gunrack.{root.name}" in sys.modules:
            return file.parent  # or a file put among ours would import a second gunrack
        root = root.parent
    return root


@functools.cache
def _module_name(file: Path) -> str:
    root, home = import_root(file), CACHE_ROOT.parent.resolve()
    # Compiled kernels remember their module's name. It is the same on every run, and after an export,
    # which holds its own cache, has been moved.
    place = root.relative_to(home) if root.is_relative_to(home) else root
    package = PREFIX + hashlib.sha256(bytes(place)).hexdigest()[:12]
    if package not in sys.modules:
        spec = ModuleSpec(package, None)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
    parts = [package, *file.parent.relative_to(root).parts, file.stem.replace(".", "%2E")]
    name = ".".join(parts).removesuffix(".__init__")
    _files[name] = file
    importlib.invalidate_caches()
    return name


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not name.startswith(PREFIX):
            return None
        if file := _files.get(name):
            return importlib.util.spec_from_file_location(name, file, loader=_Loader(name, str(file)))
        if (spec := PathFinder.find_spec(name, path)) and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from a .pyc file, which misses an edit that keeps the file's size within one second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": functools.partial(_import, module)}
        super().exec_module(module)
        for value in vars(module).values():
            take_over_cache(value)


def _import(
    importer: ModuleType, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    top = name.partition(".")[0]
    if level or not (package := _package_with(top, importer)):
        return builtins.__import__(name, globals, locals, fromlist, level)
    module = builtins.__import__(f"{package}.{name}", fromlist=fromlist)
    return module if fromlist else sys.modules[f"{package}.{top}"]


@functools.cache
def _package_with(name: str, importer: ModuleType) -> str | None:
    """The user's package in which `importer` finds the module `name`, if it does."""
    if name in NEVER_A_USERS:
        return None
    own = importer.__package__ or ""
    beside_a_plugin = any(plugin.rpartition(".")[0] == own for plugin in _files)
    for package in [own] * beside_a_plugin + [own.partition(".")[0]]:
        spec = PathFinder.find_spec(f"{package}.{name}", sys.modules[package].__path__)
        if spec is None or (spec.name == importer.__name__ and not spec.submodule_search_locations):
            continue  # a plug-in called torch.py means the library
        # As in Python, a folder without __init__.py gives way to an installed package.
        if spec.origin or not getattr(importlib.util.find_spec(name), "origin", None):
            return package
    return None


sys.meta_path.insert(0, _Finder)
