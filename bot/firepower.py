"""How hard to fire: the interface, a fixed power, and the power that a model of the round expects to score best."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field, field_validator

from ..config.settings import Settings
from ..movement.plan import Plan
from ..royale.rules import BULLET_KILL_BONUS, MAX_POWER, MIN_POWER, bullet_damage, bullet_reward, power_for_damage
from ..world.plugin import Plugin, built_in_or_plugin
from ..world.shots import shot_period
from ..world.tanks import Enemy
from ..world.world import World
from .power_model import SURVIVOR_POINTS, best_shot, chance_width

RESERVE_ENERGY = 0.01
CEASEFIRE_TURNS = 40
POINT_BLANK = 150.0
MELEE_POWERS = (0.49, 1.49, 1.99, 2.99)
USUAL_ENERGY = 60.0
PRIOR_WIDTH = 0.6
"""What a side's prior skill counts for: about eight shots."""
SKILL_FORGETTING = 0.999


class FirepowerSettings(Settings):
    kind: str = Field("model", description="model, fixed, or file.py:Class")
    fixed: float = Field(1.9, ge=MIN_POWER, le=MAX_POWER, description="the usual power when fixed, and in melee")
    energy_worth: float = Field(
        3.0, ge=0, description="in melee: the points of score that a point of our energy is worth"
    )
    team_energy_worth: float = Field(2.0, ge=0, description="and in a team")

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


@dataclass(slots=True)
class _Gunnery:
    """One side's record. Its skill is its hits over those that blind shots would have had."""

    hits: float
    blind_hits: float = PRIOR_WIDTH
    score: float = 50.0
    round_damage: float = 0.0

    def note_shot(self, power: float, distance: float) -> None:
        self.hits *= SKILL_FORGETTING
        self.blind_hits = self.blind_hits * SKILL_FORGETTING + chance_width(power, distance)

    def end_round(self, won: bool) -> None:
        self.score += self.round_damage + won * (SURVIVOR_POINTS + BULLET_KILL_BONUS * self.round_damage)
        self.round_damage = 0.0

    def side(self, energy: float) -> tuple[float, float, float]:
        return energy, self.hits / self.blind_hits, self.round_damage


class _Rivalry:
    def __init__(self) -> None:
        self.ours, self.theirs = _Gunnery(1.8 * PRIOR_WIDTH), _Gunnery(0.8 * PRIOR_WIDTH)
        self.their_power = 2.0
        self.their_quiet_turns = 0
        self._ahead: bool | None = None

    def observe(self, world: World, enemy: Enemy, shielding: bool) -> None:
        """Shots traded while `shielding` say nothing of either side's skill."""
        me = world.me
        if world.duel_began and self._ahead is not None:
            self.ours.end_round(self._ahead)
            self.theirs.end_round(not self._ahead)
            self.their_quiet_turns = 0
        self._ahead = me.energy > enemy.energy
        self.their_quiet_turns += 1
        if power := enemy.incoming.shot_power:
            self.their_power, self.their_quiet_turns = power, 0
            if not shielding:
                self.theirs.note_shot(power, math.hypot(enemy.x - me.x, enemy.y - me.y))
        if world.fired and not shielding:
            self.ours.note_shot(world.fired.power, math.hypot(enemy.x - me.x, enemy.y - me.y))
        for hit in world.hits:
            if enemy.id in (hit.bullet.owner_id, hit.victim_id):
                shooter = self.ours if hit.victim_id == enemy.id else self.theirs
                shooter.hits += not shielding
                shooter.round_damage += hit.damage


class FixedPower(Firepower):
    name = "fixed"

    def choose(self, world: World, target: Enemy) -> float:
        me = world.me
        power = MAX_POWER if math.hypot(target.x - me.x, target.y - me.y) < POINT_BLANK else self.settings.fixed
        return _affordable(min(power, me.energy / 12), me.energy, target.energy)


class ModelPower(FixedPower):
    name = "model"

    def start(self) -> None:
        self._duels: defaultdict[int, _Rivalry] = defaultdict(_Rivalry)

    def observe(self, world: World, plan: Plan) -> None:
        if world.duel:
            self._duels[world.duel.id].observe(world, world.duel, plan.hold == "shielding")

    def melee_options(self, world: World, target: Enemy) -> list[Option]:
        """A hit scores its damage, and energy is worth the survival that it buys: the more, the less of it is left."""
        energy = world.me.energy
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
        me, duel = world.me, self._duels[target.id]
        firing = duel.their_quiet_turns < CEASEFIRE_TURNS and target.energy > MIN_POWER
        distance, share = (
            math.hypot(target.x - me.x, target.y - me.y),
            duel.ours.score / (duel.ours.score + duel.theirs.score),
        )
        circumstances = duel.their_power if firing else 0.0, distance, world.setup.gun_cooling_rate, share
        power, self.hit_worth = best_shot(duel.ours.side(me.energy), duel.theirs.side(target.energy), circumstances)
        return power and _affordable(power, me.energy, target.energy)


def _affordable(power: float, our_energy: float, their_energy: float) -> float:
    """No more than kills the target, and never our last energy."""
    power = max(MIN_POWER, min(power, power_for_damage(their_energy) + RESERVE_ENERGY, our_energy - RESERVE_ENERGY))
    return power if our_energy >= power + RESERVE_ENERGY else 0.0
