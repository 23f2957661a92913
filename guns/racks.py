"""A rack for each enemy in a `World`. Live play and replays of it both go through here."""

import math

from ..arena.setup import MAX_TANKS
from ..world.tanks import Enemy
from ..world.world import World
from .rack import Rack
from .settings import GunnerySettings

READY_RACKS = 9
"""Making one takes a good part of a turn, so those of an official melee are made before the game."""


class Racks(dict[int, Rack]):
    """By enemy's id. Call `learn` after the world's `observe`, and `aim` after its `launch_waves`."""

    def __init__(self, settings: GunnerySettings, world: World, seed: int, distributions: bool = False) -> None:
        self._world = world
        self._new_rack = lambda: Rack(settings, world.setup, seed, distributions, spare=True)
        most_enemies = (world.setup.max_number_of_participants or math.inf) - 1
        self._spares = [self._new_rack() for _ in range(int(min(most_enemies, READY_RACKS)))]

    def learn(self) -> None:
        world = self._world
        if len(self) < len(world.known):
            for enemy in world.known.values():
                if enemy.id not in self:
                    self[enemy.id] = self._spares.pop() if self._spares else self._new_rack()
                    self[enemy.id].attach(enemy.outgoing)
        elif len(self) + len(self._spares) < world.me.enemy_count < MAX_TANKS:
            self._spares.append(self._new_rack())
        for enemy in world.scanned:  # no wave passes a tank that is not seen
            self[enemy.id].learn()

    def aim(self, target: Enemy | None = None, shot_gun: int = -1, shot_power: float = 0.0) -> None:
        """At every enemy scanned. One gun of `target`'s rack also aims a real shot."""
        for enemy in self._world.scanned:
            self[enemy.id].aim(shot_gun if enemy is target else -1, shot_power)
