"""What a movement is: a small class that looks at the world and plans the next turn."""

from typing import Any, ClassVar

import numpy as np

from ..world.plugin import Plugin
from ..world.world import World
from .danger.dangers import Dangers
from .plan import Plan


class Movement(Plugin):
    """Subclass it and write `plan`."""

    uses_danger: ClassVar[bool] = True
    """Set it to False if `dangers` is never asked, and the bot saves the time that they take."""

    def __init__(self, settings: Any, world: World, rng: np.random.Generator, dangers: Dangers) -> None:
        self.dangers = dangers
        super().__init__(settings, world, rng)

    def plan(self, world: World) -> Plan:
        raise NotImplementedError
