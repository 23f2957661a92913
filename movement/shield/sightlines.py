"""The line along which an enemy's gun fires at a tank that stands still, and how far it may be from that."""

import math
from collections import deque

import numpy as np

from ...royale.geometry import bearing, escape_angle, relative_angle
from ...world.enemy_waves import EnemyWaves
from ...world.records import Floats

LEAST_DOUBT_PIXELS, FIRST_DOUBT_PIXELS, STRAY_PIXELS, WRONG_PIXELS = 0.03, 0.15, 0.4, 4.0
REMEMBERED_BULLETS = 9


class Sightlines:
    """A rule is a straight line to us from where the gun aimed, where it fired or where it expected to, and an offset.

    The offset is either always to the same side, or the way that we last moved, as in a gun with bins.
    """

    def __init__(self, waves: EnemyWaves) -> None:
        self.stray = 0.0
        """The guess factor by which the last stray bullet left its line. A gun with bins strays by the same again."""
        self._waves = waves
        self._offsets: deque[Floats] = deque(maxlen=REMEMBERED_BULLETS)
        """Of the latest bullets under each rule, in guess factors."""
        self._rule, self._offset, self._spread = 0, 0.0, 0.0

    def line(self, slot: int, strayed: bool) -> tuple[float, float]:
        """A bullet's likeliest direction, and by how many pixels that may be wrong where we stand."""
        lines, degrees = self._rules(slot)
        pixels = abs(math.radians(degrees[0])) * self._waves.shots[slot]["distance"]
        doubt = LEAST_DOUBT_PIXELS + FIRST_DOUBT_PIXELS / 2 ** len(self._offsets) + 1.2 * self._spread * pixels
        rule = self._rule if self._offsets else int(strayed)
        offset = self._offset * degrees[rule] + strayed * self.stray * degrees[0]
        return float(lines[rule] + offset), float(doubt + strayed * STRAY_PIXELS)

    @property
    def has_second_guess(self) -> bool:
        return bool(self.stray) or not self._offsets

    def learn(self, slot: int, direction: float) -> bool:
        """From a bullet that has shown its direction. Returns whether it was near any line."""
        lines, degrees = self._rules(slot)
        misses = np.array([relative_angle(direction - line) for line in lines])
        miss, distance = relative_angle(direction - self.line(slot, False)[0]), self._waves.shots[slot]["distance"]
        if math.radians(abs(miss)) * distance > STRAY_PIXELS and len(self._offsets) > 1:
            self.stray = miss / degrees[0]
        if math.radians(abs(misses).min()) * distance > WRONG_PIXELS:
            return False
        self._offsets.append(misses / degrees)
        # Until bullets say otherwise, the offset is 0. A quarter of them are not allowed for.
        offsets = np.array([*self._offsets, *[np.zeros(len(lines))] * (len(self._offsets) < 3)])
        ordered, kept = np.sort(offsets, 0), len(offsets) - len(offsets) // 4
        spans = ordered[kept - 1 :] - ordered[: len(offsets) - kept + 1]
        first, self._rule = np.unravel_index(spans.argmin(), spans.shape)
        self._spread = spans[first, self._rule] / 2
        self._offset = ordered[first, self._rule] + self._spread
        return True

    def _rules(self, slot: int) -> tuple[Floats, Floats]:
        """Each one's line, and the degrees in its guess factor 1."""
        wave, scene = self._waves.shots[slot], self._waves.scene.at_launch[slot]
        us = scene["target_x"], scene["target_y"]
        aims = bearing(*self._waves.aimed_from[slot], *us), bearing(wave["x"], wave["y"], *us), wave["bearing"]
        return np.tile(aims, 2), np.repeat([1.0, wave["orbit"]], 3) * escape_angle(wave["bullet_speed"])
