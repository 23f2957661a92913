"""An enemy's waves as dangers: what is left of each one's chances once our bullets have shaded it."""

import numpy as np

from ...royale.geometry import escape_angle
from ...royale.jit import jit
from ...world.records import Floats, Row, Rows, Singles
from ...world.shadows import shadow
from .model import BINS, SPAN

SLICES_A_BIN = 6
SLICES = BINS * SLICES_A_BIN
"""Shadows are narrower than bins, so danger is summed over finer slices."""


@jit
def slices_a_degree(wave: Row) -> float:
    return wave.orbit * SLICES / (2 * SPAN * escape_angle(wave.bullet_speed))


@jit
def slice_range(scale: float, low: float, high: float) -> tuple[float, float]:
    """Where two offsets from a wave's bearing lie among its slices, in order. `scale` is its `slices_a_degree`."""
    one = max(0.0, min(SLICES - 1e-6, SLICES / 2 + low * scale))
    other = max(0.0, min(SLICES - 1e-6, SLICES / 2 + high * scale))
    return min(one, other), max(one, other)


@jit
def _darken(lit: Singles, wave: Row, low: float, high: float) -> None:
    if low < high:
        start, end = slice_range(slices_a_degree(wave), low, high)
        for index in range(int(start), int(end) + 1):
            lit[index] *= 1 - (min(end, index + 1) - max(start, index))


@jit
def _cast_shadows(lit: Singles, wave: Row, bullets: Rows) -> None:
    if wave.doubt > 1:  # a turn either way moves a shadow by about its own width
        return
    for bullet in bullets:
        low, high = shadow(bullet, wave)
        _darken(lit, wave, low, high)


@jit
def sum_danger(waves: Rows, bullets: Rows, all_chances: Singles, all_sums: Floats, slot: int) -> None:
    """Fill a slot's sums with the running total, slice by slice, of the chances that no shadow covers."""
    lit, chances, sums = np.ones(SLICES, np.float32), all_chances[slot], all_sums[slot]
    _cast_shadows(lit, waves[slot], bullets)
    for index in range(SLICES):
        # Between bin centres the chance changes evenly, which lets a path feel its way down a slope.
        place = max(0.0, min(BINS - 1.000001, (index + 0.5) / SLICES_A_BIN - 0.5))
        below = int(place)
        chance = chances[below] + (chances[below + 1] - chances[below]) * (place - below)
        sums[index + 1] = sums[index] + lit[index] * chance / SLICES_A_BIN


@jit
def danger_between(sums: np.ndarray, slot: int, scale: float, low: float, high: float) -> float:
    """The chance that the bullet of the wave in `slot` arrives between two offsets."""
    if not low < high:
        return 0.0
    start, end = slice_range(scale, low, high)
    first, last = int(start), int(end)
    up_to_end = sums[slot, last] + (sums[slot, last + 1] - sums[slot, last]) * (end - last)
    return up_to_end - sums[slot, first] - (sums[slot, first + 1] - sums[slot, first]) * (start - first)


@jit
def tested_bins(wave: Row, bullets: Rows) -> Singles:
    """The share of each bin in which a passed wave's bullet would have met our tank or one of our bullets."""
    untested = np.ones(SLICES, np.float32)
    _cast_shadows(untested, wave, bullets)
    _darken(untested, wave, wave.low, wave.high)
    tested = np.zeros(BINS, np.float32)
    for index in range(SLICES):
        tested[index // SLICES_A_BIN] += (1 - untested[index]) / SLICES_A_BIN
    return tested
