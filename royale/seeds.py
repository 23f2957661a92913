"""Random generators that depend on a seed and a name, and on nothing else."""

import zlib

import numpy as np


def generator(seed: int, name: str) -> np.random.Generator:
    """The generator of the gun or bot called `name`: others' draws cannot move it."""
    return np.random.default_rng([seed % 2**64, zlib.crc32(name.encode())])
