"""How hard to fire: the interface, a fixed power, and the power that a model of the round expects to score best."""

import math
from collections import defaultdict
from typing import NamedTuple

from pydantic import Field, field_validator

from ..config.settings import Settings
from ..movement.plan import Plan
from ..royale.rules import (
    BULLET_KILL_BONUS,
    MAX_POWER,
    MIN_POWER,
    bullet_damage,
    bullet_reward,
    power_for_damage,
)
from ..world.plugin import Plugin, built_in_or_plugin
from ..world.shots import shot_period
from ..world.tanks import Enemy
from ..world.world import World
from .rivalry import Rivalry

RESERVE_ENERGY = 0.01
POINT_BLANK = 150.0
MELEE_POWERS = (0.49, 1.49, 1.99, 2.99)
USUAL_ENERGY = 60.0


class FirepowerSettings(Settings):
    kind: str = Field("model", description="`model`, `fixed`, or `file.py:Class`")
    fixed: float = Field(
        1.9,
        ge=MIN_POWER,
        le=MAX_POWER,
        description="the power that `fixed` fires. It fires 3 up close, and less when energy is low",
    )
    energy_worth: float = Field(
        4.0, ge=0, description="in a melee, the points of score that a unit of our energy is worth"
    )
    team_energy_worth: float = Field(
        2.0, ge=0, description="in a team, the points of score that a unit of our energy is worth"
    )

    _known = field_validator("kind")(built_in_or_plugin("firepower", "model", "fixed"))


class Option(NamedTuple):
    power: float
    gain: float
    """Of a hit."""
    cost: float
    """Of the shot. Both are spread over the turns that the gun then needs to cool."""


class Firepower(Plugin):
    """Subclass it and write `choose`."""

    hit_worth = 1.0
    """How many of the enemy's hits on us a hit at the chosen power is worth. Aim is traded for shadows at this rate."""

    def observe(self, world: World, plan: Plan) -> None:
        """Take in a tick. `plan` is that of the turn before."""

    def choose(self, world: World, target: Enemy) -> float:
        """The power of the next shot, or 0 to hold fire. It is asked only when the gun is nearly cool."""
        raise NotImplementedError

    def melee_options(self, world: World, target: Enemy) -> list[Option]:
        """The powers among which the melee gun chooses."""
        return [Option(power, 1.0, 0.0)] if (power := min(self.choose(world, target), MAX_POWER)) >= MIN_POWER else []


class FixedPower(Firepower):
    name = "fixed"

    def choose(self, world: World, target: Enemy) -> float:
        me = world.me
        power = MAX_POWER if math.hypot(target.x - me.x, target.y - me.y) < POINT_BLANK else self.settings.fixed
        return _affordable(min(power, me.energy / 12), me.energy, target.energy)


class ModelPower(FixedPower):
    name = "model"

    def start(self) -> None:
        self._duels: defaultdict[int, Rivalry] = defaultdict(lambda: Rivalry(self.world))

    def observe(self, world: World, plan: Plan) -> None:
        if world.duel:
            self._duels[world.duel.id].observe(world, world.duel, plan.hold == "shielding")

    def melee_options(self, world: World, target: Enemy) -> list[Option]:
        """A hit scores its damage, and energy is worth the survival that it buys: the more, the less of it is left."""
        energy = max(world.me.energy, 0.0)
        worth = self.settings.team_energy_worth if world.two_sides else self.settings.energy_worth
        worth *= math.sqrt(USUAL_ENERGY / (energy + USUAL_ENERGY / 5))
        options = []
        for power in {_affordable(power, energy, target.energy) for power in MELEE_POWERS} - {0.0}:
            turns, damage = shot_period(power, world.setup.gun_cooling_rate), bullet_damage(power)
            gain = (1 + BULLET_KILL_BONUS) * damage + worth * (bullet_reward(power) + damage / world.me.enemy_count)
            options.append(Option(power, gain / turns, worth * power / turns))
        return sorted(options)

    def choose(self, world: World, target: Enemy) -> float:
        if world.duel is None:
            return super().choose(world, target)
        power, self.hit_worth = self._duels[target.id].best_shot(world, target)
        return power and _affordable(power, world.me.energy, target.energy)


def _affordable(power: float, our_energy: float, their_energy: float) -> float:
    """No more than kills the target, and never our last energy."""
    power = max(MIN_POWER, min(power, power_for_damage(their_energy) + RESERVE_ENERGY, our_energy - RESERVE_ENERGY))
    return power if our_energy >= power + RESERVE_ENERGY else 0.0
