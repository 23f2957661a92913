"""Files of fitted numbers. Each names the features that it was fitted on, and carries a digest of its arrays."""

import functools
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..royale.errors import GunrackError
from ..royale.files import replacing
from ..world.records import Singles

Model = dict[str, Singles]

FORMAT = 1


class Earlier(NamedTuple):
    """A released layout with fewer arrays, and how its numbers carry over."""

    shapes: dict[str, tuple[int, ...]]
    features: tuple[str, ...]
    carry_over: Callable[[Model], Model]


@dataclass(frozen=True, eq=False)
class ModelKind:
    name: str
    """As `gunrack fit` knows it."""
    shipped: Path
    shapes: dict[str, tuple[int, ...]]
    features: tuple[str, ...]
    earlier: Earlier | None = None

    def save(self, model: Model, path: Path) -> None:
        arrays: dict[str, Any] = {name: np.asarray(model[name], np.float32) for name in self.shapes}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, format=FORMAT, features=self.features, digest=_digest(arrays), **arrays)

    def load(self, path: str | Path = "") -> Model:
        """The shipped one, unless `path` names another."""
        file = Path(path or self.shipped)
        try:
            return _load(self, file, file.stat().st_mtime_ns)
        except OSError as error:
            raise GunrackError(f"{file}: cannot be read: {error.strerror or error}") from None

    def checked(self, path: str) -> str:
        """For the `AfterValidator` of a setting."""
        try:
            self.load(path)
        except GunrackError as error:
            raise ValueError(str(error)) from None
        return path


def _digest(model: Model) -> str:
    return hashlib.sha256(b"".join(array.tobytes() for array in model.values())).hexdigest()


@functools.lru_cache(maxsize=8)
def _load(kind: ModelKind, path: Path, modified: int) -> Model:
    """Kernels index these arrays unchecked, so every shape must be right. The first files had no names or digest."""
    command = f"`gunrack fit {kind.name}`"
    try:
        with np.load(path) as file:
            layout = kind.earlier if kind.earlier and not kind.shapes.keys() <= set(file) else kind
            model = {name: np.ascontiguousarray(file[name], np.float32) for name in layout.shapes}
            version, features = int(file.get("format", FORMAT)), tuple(file.get("features", layout.features))
            digest = str(file.get("digest", _digest(model)))
    except OSError:
        raise
    except Exception as error:  # a garbled archive raises whatever zipfile, zlib or numpy's parser meets first
        raise GunrackError(f"{path}: not a file from {command}: {error}") from error
    if version != FORMAT or features != layout.features or any(model[n].shape != s for n, s in layout.shapes.items()):
        raise GunrackError(f"{path}: fitted on other features than this version's; run {command} again")
    if digest != _digest(model) or not all(np.isfinite(array).all() for array in model.values()):
        raise GunrackError(f"{path}: its numbers are damaged; run {command} again")
    return layout.carry_over(model) if isinstance(layout, Earlier) else model
