"""What a danger model is: a small class that says where on a wave the enemy's bullet is likely to be."""

from typing import Any

import numpy as np

from ...learn.factors import WIDE_BINS, WIDE_SPAN, add_bump, bin_place
from ...royale.jit import jit
from ...world.plugin import Plugin
from ...world.records import Floats, Row, Rows, Singles
from ...world.scene import Scene
from ...world.tanks import Enemy
from ...world.world import World

BINS, SPAN = WIDE_BINS, WIDE_SPAN
"""The bins cover guess factors from -SPAN to SPAN."""
BIN_WIDTH = 2 * SPAN / BINS
FACTORS = (np.arange(BINS) + 0.5) * BIN_WIDTH - SPAN
"""The middle of each bin."""


class Danger(Plugin):
    """Subclass it and write `chances`. Each enemy gets its own, and it judges each shot as if it were aimed at us."""

    skill = 1.0
    """How much more often the enemy's bullets are where we are than blind ones would be."""
    belief: Floats | None = None
    """That the enemy has each of the plain guns, and last that it has another."""

    def __init__(self, settings: Any, world: World, rng: np.random.Generator, enemy: Enemy) -> None:
        self.enemy = enemy
        super().__init__(settings, world, rng)

    def observe(self, scene: Scene) -> None:
        """Take in a tick as the enemy's gun sees it. Inputs to learn from later go into an array under `scene.slot`."""

    def chances(self, wave: Row) -> Any:
        """A weight for each of `FACTORS`. It is asked again whenever another bullet shows its angle."""
        raise NotImplementedError

    def learn_bullet(self, wave: Row, factor: float) -> None:
        """The wave's bullet has shown its guess factor, by hitting us or one of our bullets."""

    def learn(self, waves: Rows) -> None:
        """Take the virtual waves that passed us this tick, as the enemy's gun would."""

    def learn_shot(self, wave: Row, tested: Singles | None, missed: bool) -> None:
        """A real wave has passed. `tested` is the share of each bin in which its bullet would have shown.

        `missed` says that it did not show. `tested` is None while we shield, when that teaches nothing.
        """


@jit
def bin_of(factor: float) -> int:
    return max(0, min(BINS - 1, int(bin_place(factor, BINS, SPAN))))


@jit
def add_danger(curve: Singles, factor: float, radius: float, height: float) -> None:
    add_bump(curve, BINS, SPAN, factor, radius, height, 2)
