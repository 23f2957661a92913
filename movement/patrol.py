"""Looks for an enemy in an arena that is wider than the radar's range."""

import math

import numpy as np

from ..royale.rules import MAX_SPEED, RADAR_RANGE
from ..world.records import Point
from ..world.world import World

CELL_PIXELS, MOST_CELLS = 200, 25
"""The second is along each side."""
SURE_RANGE = RADAR_RANGE - 4 * MAX_SPEED
RETHINK_TURNS = 16
DETOUR_PIXELS = 100.0
"""Added to the way to each place, so that a few cells close by do not outweigh many further on."""


class Patrol:
    """Heads for the place that shows the most unseen ground for the way there."""

    def __init__(self, world: World) -> None:
        self._world = world
        cells = min(math.ceil(max(world.arena) / CELL_PIXELS), MOST_CELLS)
        shares = (np.arange(cells) + 0.5) / cells
        self._cells = (shares[:, None] * world.arena[0] + 1j * shares * world.arena[1]).ravel()
        self._unseen = np.ones(len(self._cells), bool)
        self._in_sight = (abs(self._cells[:, None] - self._cells) < SURE_RANGE).astype(np.float32)
        self._goal, self._last_tick = complex(*world.centre), (0, 0)

    def goal(self) -> Point:
        world, here = self._world, complex(self._world.me.x, self._world.me.y)
        fresh, self._last_tick = self._last_tick != (world.round, world.turn - 1), (world.round, world.turn)
        if fresh or world.turn % RETHINK_TURNS == 0:
            distances = abs(self._cells - here)
            if fresh or not (self._unseen & (distances > SURE_RANGE)).any():
                self._unseen[:] = True
            self._unseen &= distances > SURE_RANGE
            unseen = self._unseen.astype(np.float32)
            # A cell with few unseen ones round it counts for more, or corners would be left for a long way back.
            shown = self._in_sight @ (unseen / np.sqrt(np.maximum(self._in_sight @ unseen, 1)))
            self._goal = (
                self._cells[(shown / (distances + DETOUR_PIXELS)).argmax()] if shown.any() else complex(*world.centre)
            )
        return self._goal.real, self._goal.imag
