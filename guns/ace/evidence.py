"""What the real bullets have shown the target: where it was when they passed, and where they hit or were shot down.

A surfer keeps away from the second and a flattener from the first. A view is a guess at how such a target reckons
danger, with its own measure of likeness, forgetting and blur.
"""

import math

import numpy as np

from ...learn.dense import dense
from ...learn.factors import hit_factors
from ...royale.geometry import escape_angle
from ...royale.jit import jit, jit_vectorised
from ...world.records import Row, Rows, Singles
from ...world.waves import FLYING
from .bins import BINS, cover, half_width, scale

VISITS, BULLETS = 0, 1
VIEW_KINDS = (VISITS, VISITS, BULLETS, BULLETS, BULLETS, BULLETS)
VIEWS = len(VIEW_KINDS)
VIEW_KEY = 8
REMEMBERED = (128, 64)
"""Entries of each kind."""
RING = max(REMEMBERED)


class Evidence:
    def __init__(self, encoder: Singles, fading: Singles, blur: Singles) -> None:
        """`fading` is each view's weight by age in entries, and `blur` a layer for each."""
        self._encoder, self._blur = encoder, blur
        self._fading = np.ascontiguousarray(np.tile(fading[:, ::-1], 2))  # so that any turn of the ring is one slice
        self._keys = np.zeros((VIEWS, VIEW_KEY, RING), np.float32)
        self._marks = np.zeros((2, RING + 1, BINS), np.float32)
        self._added = np.zeros(2, np.int64)
        self._work = np.zeros((3, RING), np.float32)
        self._votes = np.zeros((VIEWS, BINS), np.float32)

    def learn(self, situations: Singles, shots: Rows) -> bool:
        """Returns whether any bullet hit or was shot down."""
        return _add(self._encoder, self._keys, self._marks, self._added, self._work, situations, shots)

    def votes(self, situation: Singles) -> Singles:
        """Each view's logarithm of density in each bin, until the next call."""
        fitted, kept = (self._encoder, self._fading, self._blur), (self._keys, self._marks)
        _weigh(fitted, kept, self._added, self._work, situation, self._votes)
        return self._votes


@jit
def mark(wave: Row, kind: int, bins: Singles) -> None:
    low, high = hit_factors(wave)
    if kind == BULLETS:
        escape = escape_angle(wave.bullet_speed)
        factor, half = wave.bullet_offset * wave.orbit / escape, half_width(wave.distance, escape)
        low, high = factor - half, factor + half
    scale(bins, 0.0)
    cover(bins, low, high, 1.0)


@jit
def _add(
    encoder: Singles, keys: Singles, marks: Singles, added: np.ndarray, work: Singles, situations: Singles, shots: Rows
) -> bool:
    key, bullets_before = work[0], added[BULLETS]
    for wave in shots:
        dense(situations[wave.slot], encoder, key, np.bool_(False))
        for kind in range(1 if wave.bullet_fate == FLYING else 2):
            entry = added[kind] % RING
            added[kind] += 1
            mark(wave, kind, marks[kind, entry])
            for view in range(VIEWS):
                for feature in range(VIEW_KEY if VIEW_KINDS[view] == kind else 0):
                    keys[view, feature, entry] = key[view * VIEW_KEY + feature]
    return added[BULLETS] > bullets_before


@jit_vectorised
def _weigh(
    fitted: tuple[Singles, Singles, Singles],
    kept: tuple[Singles, Singles],
    added: np.ndarray,
    work: Singles,
    situation: Singles,
    votes: Singles,
) -> None:
    (encoder, fading, blur), (keys, marks) = fitted, kept
    key, weights, summed = work[0], work[1], work[2]
    dense(situation, encoder, key, np.bool_(False))
    for view in range(VIEWS):
        for entry in range(RING):
            weights[entry] = 1
        for feature in range(VIEW_KEY):
            value = key[view * VIEW_KEY + feature]
            for entry in range(RING):
                weights[entry] += (keys[view, feature, entry] - value) ** 2
        count = added[VIEW_KINDS[view]]
        by_entry, total = fading[view, RING - count % RING :], np.float32(1)
        for entry in range(RING):
            weights[entry] = by_entry[entry] * np.float32(entry < count) / (weights[entry] * weights[entry])
            total += weights[entry]
        dense(weights, marks[VIEW_KINDS[view]], summed, np.bool_(False))
        scale(summed, 1 / np.float64(total))
        dense(summed, blur[view], votes[view], np.bool_(False))
        for index in range(BINS):
            votes[view, index] = math.log(votes[view, index]) / 2 + 1
