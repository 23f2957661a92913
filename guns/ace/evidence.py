"""What the real bullets have shown the target: where it was when they passed, and where they hit or were shot down.

A surfer keeps away from the second and a flattener from the first, so the stack may count either against a bin.
"""

import numpy as np

from ...royale.geometry import escape_angle
from ...royale.jit import jit, jit_vectorised
from ..scene import Rows
from ..waves import FLYING
from .bins import BINS, cover, half_width, hit_factors, scale
from .dense import Singles, dense

VIEWS = 4
"""Each has its own measure of likeness, forgetting and blur. The first half see visits and the rest bullets."""
VIEW_KEY = 8
REMEMBERED = 256


class Evidence:
    def __init__(self, encoder: Singles, fading: Singles, blur: Singles) -> None:
        """`fading` is each view's weight by age in entries, and `blur` a layer for each."""
        self._encoder, self._blur = encoder, blur
        self._fading = np.ascontiguousarray(np.tile(fading[:, ::-1], 2))  # so that any turn of the ring is one slice
        self._keys = np.zeros((VIEWS, VIEW_KEY, REMEMBERED), np.float32)
        self._marks = np.zeros((VIEWS, REMEMBERED + 1, BINS), np.float32)
        self._added = np.zeros(VIEWS, np.int64)
        self._work = np.zeros((3, REMEMBERED), np.float32)

    def learn(self, situations: Singles, shots: Rows) -> None:
        _add(self._encoder, self._keys, self._marks, self._added, self._work[0], situations, shots)

    def opine(self, situation: Singles, opinions: Singles, member: int) -> None:
        """Fill `VIEWS` members of each row of `opinions`, from `member` on."""
        _weigh(
            self._encoder,
            self._fading,
            self._blur,
            self._keys,
            self._marks,
            self._added,
            self._work,
            situation,
            opinions,
            member,
        )


@jit
def mark(wave: Rows, of_bullet: bool, bins: Singles) -> None:
    low, high = hit_factors(wave)
    if of_bullet:
        escape = escape_angle(wave.bullet_speed)
        factor, half = wave.bullet_offset * wave.orbit / escape, half_width(wave.distance, escape)
        low, high = factor - half, factor + half
    scale(bins, 0.0)
    cover(bins, low, high, 1.0)


@jit
def _add(
    encoder: Singles, keys: Singles, marks: Singles, added: np.ndarray, key: Singles, situations: Singles, shots: Rows
) -> None:
    for wave in shots:
        dense(situations[wave.slot], encoder, key, len(key) == 0)
        for view in range(VIEWS if wave.bullet_fate != FLYING else VIEWS // 2):
            entry = added[view] % REMEMBERED
            added[view] += 1
            mark(wave, view >= VIEWS // 2, marks[view, entry])
            for feature in range(VIEW_KEY):
                keys[view, feature, entry] = key[view * VIEW_KEY + feature]


@jit_vectorised
def _weigh(
    encoder: Singles,
    fading: Singles,
    blur: Singles,
    keys: Singles,
    marks: Singles,
    added: np.ndarray,
    work: Singles,
    situation: Singles,
    opinions: Singles,
    member: int,
) -> None:
    key, weights, summed, rectify = work[0], work[1], work[2], len(work) == 0
    dense(situation, encoder, key, rectify)
    for view in range(VIEWS):
        for entry in range(REMEMBERED):
            weights[entry] = 1
        for feature in range(VIEW_KEY):
            value = key[view * VIEW_KEY + feature]
            for entry in range(REMEMBERED):
                weights[entry] += (keys[view, feature, entry] - value) ** 2
        by_entry, total = fading[view, REMEMBERED - added[view] % REMEMBERED :], np.float32(1)
        for entry in range(REMEMBERED):
            weights[entry] = by_entry[entry] * np.float32(entry < added[view]) / (weights[entry] * weights[entry])
            total += weights[entry]
        dense(weights, marks[view], summed, rectify)
        scale(summed, 1 / float(total))
        for row in range(len(opinions)):
            dense(summed, blur[view], opinions[row, member + view], rectify)
