"""The lines along which an enemy's gun may fire at a tank that stands still, and how likely each is."""

from collections import deque

import numpy as np

from ...royale.geometry import bearing, escape_angle, relative_angle
from ...royale.rules import project
from ...world.records import Floats, Point
from ...world.tanks import Enemy

ORIGIN_PRIORS = 0.55, 0.15, 0.12, 0.18
"""A gun aims from where it is; or from its next place: the true one, at a steady speed, or as if it turned first."""
OFFSET_PRIORS = 0.8, *[0.025] * 8
"""No offset; that of the last bullet that had one, in each of `_units`; and the usual one, likewise."""
SCATTER_PIXELS = np.array([1e-9, 1.2e-7, 4e-6, 1.2e-4, 4e-3, 0.1, 1.1, 4.0, 18.0])
"""A learning gun strays by about as much as one of our sidesteps."""
SCATTER_PRIORS = 0.76, 0.01, 0.01, 0.01, 0.01, 0.05, 0.05, 0.04, 0.06
STEP_WEIGHT = 0.05
"""A sidestep counts as so many bullets that strayed by as much."""
PRIORS = 0.7 * np.einsum("i,j,k->ijk", ORIGIN_PRIORS, OFFSET_PRIORS, SCATTER_PRIORS)
"""In bullets."""
FORGETTING = 0.97
LATEST_WEIGHT = 2.5
"""Beside all earlier bullets. So two strays in a row move the aim, and one does not."""
REMEMBERED_BULLETS = 5
LINES_TRIED, LEAST_CHANCE = 3, 0.002


class Sightlines:
    """A guess is an origin, an offset from the straight line to us, and how far bullets scatter round that."""

    def __init__(self, enemy: Enemy) -> None:
        self.untried: dict[int, Floats] = {}
        """By the slot of a bullet that a shot has missed: the share of each guess that is left."""
        self._waves, self._driving = enemy.incoming, enemy.outgoing.scene
        self._bullets, self._latest = np.zeros((2, *PRIORS.shape))
        """How many each guess has explained, and its part in the last few."""
        self._offsets: deque[Floats] = deque(maxlen=REMEMBERED_BULLETS)
        """Of the latest bullets that were off the straight line, by origin and unit."""

    def guesses(self, slot: int) -> tuple[Floats, Floats]:
        """The lines most worth a shot; and a row of middle, half width and chance for each likely guess.

        Angles are offsets from the wave's bearing.
        """
        middles, halves = self._spans(slot)
        chances = PRIORS + self._bullets + LATEST_WEIGHT * self._bullets.sum() * self._latest
        for other, left in self.untried.items():  # until bullets have shown, a miss of one tells of the next
            chances *= left if other == slot else 1 - 0.85 * (1 - left) / (1 + self._bullets.sum()) ** 2
        chances /= chances.sum() + 1e-12
        lines, which = np.unique(middles.round(11), return_inverse=True)
        likeliest = np.argsort(-np.bincount(which.ravel(), chances.sum(2).ravel()))[:LINES_TRIED]
        rows = np.stack(np.broadcast_arrays(middles, halves, chances), -1)
        return lines[likeliest], rows[chances > LEAST_CHANCE]

    def note_step(self, pixels: float) -> None:
        shares = (self._bullets + PRIORS).sum(2)
        self._bullets[..., SCATTER_PIXELS.searchsorted(abs(pixels))] += STEP_WEIGHT * shares / shares.sum()

    def note_miss(self, slot: int, shadow: Point) -> None:
        middles, halves = self._spans(slot)
        shaded = np.minimum(middles + halves, shadow[1]) - np.maximum(middles - halves, shadow[0])
        self.untried[slot] = 1 - np.maximum(shaded, 0) / (2 * halves)

    def learn(self, slot: int, direction: float) -> bool:
        """From a bullet that has shown its direction. Returns whether any guess had foretold it."""
        offset, (middles, halves) = relative_angle(direction - self._waves.shots[slot]["bearing"]), self._spans(slot)
        density = (abs(offset - middles) <= halves) / halves
        density[:, 1:5] = np.maximum(density[:, 1:5], 1 / halves[-1])  # a new offset may be there to stay
        explained = (self._bullets + PRIORS) * density
        explained /= explained.sum()
        self._bullets, self._latest = FORGETTING * self._bullets + explained, (self._latest + explained) / 2
        if explained[:, 0, SCATTER_PIXELS < 1].sum() < 0.5:
            self._offsets.append((offset - middles[:, 0]) / self._units(slot))
        return bool((abs(offset - middles) <= halves[SCATTER_PIXELS < 1]).any())

    def _units(self, slot: int) -> Floats:
        """An offset is in degrees or in guess factors, and either to one side or the way that we last moved."""
        wave = self._waves.shots[slot]
        return np.outer([1.0, escape_angle(wave["bullet_speed"])], [1.0, wave["orbit"]]).ravel()

    def _spans(self, slot: int) -> tuple[Floats, Floats]:
        """Each guess's middle and half width, in shapes that broadcast to that of `PRIORS`."""
        wave, scene, start = self._waves.shots[slot], self._waves.scene.at_launch[slot], self._waves.aimed_from[slot]
        then = self._driving.past(max(self._driving.turn - wave["turn"] - 1, 0))
        steady = scene["shooter_x"], scene["shooter_y"]
        origins = start, (wave["x"], wave["y"]), steady, project(*start, then["direction"], then["speed"])
        to_x, to_y = scene["target_x"], scene["target_y"]
        lines = [relative_angle(bearing(x, y, to_x, to_y) - wave["bearing"]) for x, y in origins]
        middles = np.repeat(lines, len(OFFSET_PRIORS)).reshape(len(origins), -1, 1)
        units = self._units(slot)
        if self._offsets:
            usual = np.sort(self._offsets, 0)[len(self._offsets) // 2]
            middles[:, 1:, 0] += np.hstack([each * units for each in (self._offsets[-1], usual)])
        lead = abs(scene["target_speed"]) / wave["bullet_speed"]  # if it saw a sidestep
        return middles, np.degrees(SCATTER_PIXELS / wave["distance"] + lead)
