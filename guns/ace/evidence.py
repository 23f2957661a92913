"""What the real bullets have shown the target: where it was when they passed, and where they hit or were shot down.

A surfer keeps away from the second and a flattener from the first. A view is a guess at how such a target reckons
danger, with its own measure of likeness, forgetting and blur.
"""

from typing import NamedTuple

import numpy as np

from ...learn.dense import dense
from ...learn.factors import hit_factors
from ...learn.lanes import LANES, clear, counting_from, larger, load, log, smaller, spread, store, total
from ...learn.models import Model
from ...royale.geometry import escape_angle
from ...royale.jit import jit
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


class Evidence(NamedTuple):
    encoder: Singles
    fading: Singles
    """Each view's weight by age in entries, oldest first and twice over, so that any turn of the ring is one slice."""
    blur: Singles
    keys: Singles
    marks: Singles
    added: np.ndarray
    work: Singles
    votes: Singles
    """Each view's logarithm of density in each bin, as `weigh` left it."""


def new_evidence(model: Model) -> Evidence:
    return Evidence(
        model["evidence_encoder"],
        np.ascontiguousarray(np.tile(model["evidence_fading"][:, ::-1], 2)),
        model["evidence_blur"],
        np.zeros((VIEWS, VIEW_KEY, RING), np.float32),
        np.zeros((2, RING + 1, BINS), np.float32),
        np.zeros(2, np.int64),
        np.zeros((3, RING), np.float32),
        np.zeros((VIEWS, BINS), np.float32),
    )


@jit
def mark(wave: Row, kind: int, bins: Singles) -> None:
    low, high = hit_factors(wave)
    if kind == BULLETS:
        escape = escape_angle(wave.bullet_speed)
        factor, half = wave.bullet_offset * wave.orbit / escape, half_width(wave.distance, escape)
        low, high = factor - half, factor + half
    clear(bins)
    cover(bins, low, high, 1.0)


@jit
def add_evidence(evidence: Evidence, situations: Singles, shots: Rows) -> bool:
    """Returns whether any bullet hit or was shot down."""
    encoder, _, _, keys, marks, added, work, _ = evidence
    key, bullets_before = work[0], added[BULLETS]
    for wave in shots:
        dense(situations[wave.slot], encoder, key, False)
        for kind in range(1 if wave.bullet_fate == FLYING else 2):
            entry = added[kind] % RING
            added[kind] += 1
            mark(wave, kind, marks[kind, entry])
            for view in range(VIEWS):
                for feature in range(VIEW_KEY if VIEW_KINDS[view] == kind else 0):
                    keys[view, feature, entry] = key[view * VIEW_KEY + feature]
    return added[BULLETS] > bullets_before


@jit
def weigh(evidence: Evidence, situation: Singles) -> None:
    encoder, fading, blur, keys, marks, added, work, votes = evidence
    key, weights, summed = work[0], work[1], work[2]
    dense(situation, encoder, key, False)
    for view in range(VIEWS):
        count, sums = added[VIEW_KINDS[view]], spread(0)
        for first in range(0, RING, LANES):
            squares = spread(1)
            for feature in range(VIEW_KEY):
                apart = load(keys[view, feature], first) - key[view * VIEW_KEY + feature]
                squares += apart * apart
            filled = smaller(larger(min(count, RING) - counting_from(first), 0), 1)
            weight = load(fading[view], RING - count % RING + first) * filled / (squares * squares)
            store(weights, first, weight)
            sums += weight
        dense(weights, marks[VIEW_KINDS[view]], summed, False)
        scale(summed, 1 / (1 + total(sums)))
        dense(summed, blur[view], votes[view], False)
        for first in range(0, BINS, LANES):
            store(votes[view], first, log(load(votes[view], first)) * 0.5 + 1)
