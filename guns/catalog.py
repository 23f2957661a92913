"""Finds a gun's class by its name, or in a user's file. Guns are imported only when asked for."""

import functools
import hashlib
import importlib
import importlib.util
import sys
import traceback
from pathlib import Path
from types import ModuleType

from ..config.names import unknown_name
from ..royale.errors import GunrackError
from .gun import Gun

BUILT_IN = {
    "head-on": "head_on:HeadOn",
    "linear": "linear:Linear",
    "circular": "circular:Circular",
    "wall-bounce": "wall_bounce:WallBounce",
    "accel": "accel:Accel",
    "stop-shot": "stop_shot:StopShot",
    "displace": "displace:Displace",
    "avg-lead": "avg_lead:AvgLead",
    "guess-factor": "guess_factor:GuessFactor",
    "decay-gf": "decay_gf:DecayGF",
    "knn": "knn:Knn",
    "pattern": "pattern:Pattern",
    "tsetlin": "tsetlin.residual:Tsetlin",
    "tm-pattern": "tsetlin.tm_pattern:TmPattern",
    "tm-horizon": "tsetlin.tm_horizon:TmHorizon",
    "ace": "ace.gun:Ace",
}
USER_MODULE = "gunrack_user_gun_"


def is_user_gun(spec: str) -> bool:
    return spec.rpartition(":")[0].lower().endswith(".py")


def gun_class(spec: str) -> type[Gun]:
    """`spec` is a built-in gun's name or `file.py:Class`. The latter runs that file."""
    if is_user_gun(spec):
        file, _, class_name = spec.rpartition(":")
        return _user_class(Path(file), class_name)
    if spec.lower().endswith(".py"):
        raise GunrackError(f'"{spec}" names no class; a gun of your own is file.py:Class')
    if spec.lower() not in BUILT_IN:
        raise GunrackError(unknown_name("gun", spec, BUILT_IN))
    module, class_name = BUILT_IN[spec.lower()].split(":")
    found: type[Gun] = getattr(importlib.import_module(f".{module}", __package__), class_name)
    return found


def fault_of(error: Exception) -> str:
    """What a gun raised, and the last line of a user's file that it passed through."""
    places = [
        f" at {Path(frame.f_code.co_filename).name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(USER_MODULE)
    ]
    return f"{type(error).__name__}: {error}" + "".join(places[-1:])


def _user_class(file: Path, class_name: str) -> type[Gun]:
    if not file.is_file():
        raise GunrackError(f"{file}: no such gun file")
    members = vars(_user_module(file.resolve()))
    guns = {name: cls for name, cls in members.items() if isinstance(cls, type) and Gun in cls.__mro__[1:]}
    if class_name not in guns:
        raise GunrackError(f"{file}: " + unknown_name("subclass of gunrack.guns.Gun", class_name, guns))
    found: type[Gun] = guns[class_name]
    if "name" not in vars(found):
        found.name = class_name
    return found


@functools.cache
def _user_module(file: Path) -> ModuleType:
    # Compiled kernels remember their module's name, so it must be the same on every run.
    name = USER_MODULE + hashlib.sha256(bytes(file)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise GunrackError(f"{file}: not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise GunrackError(f"{file}: cannot be loaded: {fault_of(error)}") from error
    return module
