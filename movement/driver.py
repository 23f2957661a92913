"""The champion's movement: it surfs, and in a duel may shield, or ram a tank that is spent."""

from typing import NamedTuple

from ..royale.messages import BotState
from ..royale.rules import COLLISION_DAMAGE, MIN_POWER
from ..world.world import World
from .habits import Habits
from .melee import MinimumRisk
from .movement import Movement
from .patrol import Patrol
from .plan import Plan
from .settings import MeleeSettings, SurfSettings
from .shield.shield import Shield
from .steering import drive_towards
from .surf.duel import DuelSurfer
from .surf.melee import MeleeSurfer
from .surf.surfer import Surfer

LOST_TURNS = 40


class DriverSettings(NamedTuple):
    surf: SurfSettings
    melee: MeleeSettings


class Driver(Movement):
    name = "surf"

    def start(self) -> None:
        self.duels: dict[int, tuple[Shield, Habits]] = {}
        surf, melee = self.settings
        self._surfer = Surfer(surf, melee, self.world, self.rng)
        self._duel: DuelSurfer | None = None
        self._melee = MeleeSurfer(melee, self.world, self._surfer, self.dangers)
        self._minimum_risk = None if melee.surf else MinimumRisk(melee, self.rng)
        self.dangers.in_melee = self.settings.melee.surf
        self._shields = self.settings.surf.shield
        self._patrol = Patrol(self.world)

    def plan(self, world: World) -> Plan:
        me, enemy = world.me, world.duel
        if world.turn - (world.target.turn if world.target else 0) > LOST_TURNS:
            return Plan(*self._drive_to(me, *self._patrol.goal()))
        if enemy is None:
            if self._minimum_risk:
                return self._minimum_risk.plan(world)
            return self._melee.plan() if world.enemies else Plan()
        if enemy.id not in self.duels:
            habits = Habits()
            self.duels[enemy.id] = Shield(world, enemy, habits), habits
        shield, habits = self.duels[enemy.id]
        habits.observe(world, enemy)
        shielding = self._shields and shield.holds()
        if enemy.energy < MIN_POWER and me.energy > 2 * COLLISION_DAMAGE and not enemy.incoming.in_flight:
            return Plan(*self._drive_to(me, enemy.x, enemy.y), hold="ramming", shielding=shielding)  # a larger bonus
        if shielding:
            return shield.plan()
        if self._duel is None or self._duel.danger is not self.dangers[enemy.id]:
            self._duel = DuelSurfer(self.settings.surf, world, self._surfer, self.dangers[enemy.id])
        return self._duel.plan(habits)

    def _drive_to(self, me: BotState, x: float, y: float) -> tuple[float, float]:
        return drive_towards((me.x, me.y, me.direction, me.speed), x - me.x, y - me.y, self.world.arena)
