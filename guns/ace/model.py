"""The fitted numbers of `ace`, and their file."""

import functools
import zipfile
from pathlib import Path

import numpy as np

from ...royale.errors import GunrackError
from ..neighbours import Singles
from .bins import BINS
from .evidence import RING, VIEW_KEY, VIEWS
from .features import PLAIN
from .learner import SIZES
from .precedents import ENCODER_SIZES
from .stack import CONTEXT, GATES, MEMBERS, UNITS

Model = dict[str, Singles]

FORMAT = 1
SHIPPED = Path(__file__).with_name("ace.npz")
SHAPES = {
    **{
        f"{name}_{index}": (sizes[index] + 1, sizes[index + 1])
        for name, sizes in (("prior", SIZES), ("precedents", ENCODER_SIZES))
        for index in range(len(sizes) - 1)
    },
    "evidence_encoder": (PLAIN + 1, VIEWS * VIEW_KEY),
    "evidence_fading": (VIEWS, RING),
    "evidence_blur": (VIEWS, BINS + 1, BINS),
    "evidence_say": (2, VIEWS),
    "mixing": (MEMBERS, UNITS),
    "gating": (CONTEXT + 1, GATES),
}


def save_model(model: Model, path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, format=FORMAT, **model)


@functools.cache
def load_model(path: Path) -> Model:
    """Kernels index these arrays unchecked, so every shape must be right."""
    try:
        with np.load(path) as file:
            model = {name: np.ascontiguousarray(file[name], np.float32) for name in SHAPES}
            version = int(file["format"])
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise GunrackError(f"{path}: not a file from `gunrack fit ace`: {error}") from error
    if version != FORMAT or any(model[name].shape != shape for name, shape in SHAPES.items()):
        raise GunrackError(f"{path}: fitted for another version of ace; run `gunrack fit ace` again")
    return model
