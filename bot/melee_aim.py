"""Chooses a shot in melee: the power and the angle that are worth most, if any is worth its energy."""

from ..guns.melee.gun import Choice, MeleeGun, MeleeGunSettings
from ..royale.rules import MIN_POWER
from ..world.records import Point
from ..world.tanks import Enemy
from ..world.world import World
from .firepower import Firepower, Option

PRIOR_HITS, FORGETTING = 20.0, 0.998
FULL_AIM_TURNS = 2
"""An earlier aim only picks whom the gun swings to, and one power will do for that."""


class MeleeAim:
    def __init__(self, settings: MeleeGunSettings, world: World, firepower: Firepower) -> None:
        self.gun = MeleeGun(settings, world)
        self.target: Enemy | None = None
        """Whom the last choice was chiefly aimed at."""
        self._world, self._firepower = world, firepower
        self._hits, self._promised = PRIOR_HITS, PRIOR_HITS

    def observe(self, fired_chance: float | None) -> None:
        """`fired_chance` is what the gun said of the bullet that left in this turn, if one of this gun's did."""
        world = self._world
        self.gun.observe()
        if fired_chance is not None:
            self._hits, self._promised = self._hits * FORGETTING, self._promised * FORGETTING + fired_chance
        self._hits += sum(hit.victim_id in world.known for hit in world.hits)
        if self.target and self.target.id not in world.enemies:
            self.target = None

    def choose(self, origin: Point, wait: int) -> tuple[float, Choice] | None:
        """A power, 0 if no shot is worth firing, and its aim. None if no enemy has been seen lately."""
        world = self._world
        if (target := self.target or world.target) is None:
            return None
        options = self._firepower.melee_options(world, target) or [Option(MIN_POWER, 0.0, 1.0)]
        if wait > FULL_AIM_TURNS:
            options = options[-1:]
        if not (choices := self.gun.aim(origin, wait, [option.power for option in options])):
            return None
        honesty = self._hits / self._promised
        worth, power, choice = max(
            (min(honesty * choice.chance, 1.0) * option.gain - option.cost, option.power, choice)
            for option, choice in zip(options, choices, strict=True)
        )
        self.target = world.enemies[choice.target]
        return power * (worth > 0), choice
