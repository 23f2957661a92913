"""The guess factors of an enemy's wave, in bins."""

import math

from ...guns.neighbours import Singles
from ...guns.scene import Row
from ...royale.geometry import escape_angle
from ...royale.jit import jit, jit_vectorised

BINS = 96
SPAN = 1.2
"""The bins cover guess factors from -SPAN to SPAN."""
BIN_WIDTH = 2 * SPAN / BINS


@jit
def factor_of(wave: Row, offset: float) -> float:
    return offset * wave.orbit / escape_angle(wave.bullet_speed)


@jit
def bin_of(factor: float) -> int:
    return max(0, min(BINS - 1, int((factor + SPAN) / BIN_WIDTH)))


@jit_vectorised
def add_bump(curve: Singles, factor: float, width: float, height: float) -> None:
    centre, radius = (factor + SPAN) / BIN_WIDTH - 0.5, max(width / BIN_WIDTH, 1.5)
    for index in range(max(math.ceil(centre - radius), 0), min(math.floor(centre + radius) + 1, BINS)):
        curve[index] += height * (1 - ((index - centre) / radius) ** 2) ** 2
