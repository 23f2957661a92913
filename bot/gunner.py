"""From the rack's aims to a turning gun and a pulled trigger."""

import math
from dataclasses import dataclass
from typing import Literal

from ..guns.melee.gun import MeleeGun
from ..guns.policies import Gate
from ..guns.racks import Racks
from ..movement.plan import Parry, Plan
from ..royale.bind import bind
from ..royale.geometry import bearing, length, relative_angle
from ..royale.rules import MIN_POWER, bullet_speed, project, turns_to_cool
from ..royale.seeds import generator
from ..world.records import Point
from ..world.tanks import Teammate
from ..world.world import World
from .bending import Bender
from .firepower import Firepower
from .melee_aim import MeleeAim
from .settings import BotSettings
from .team import PLANNED_TURNS

SHIELD = "shield"
"""Stands for the gun in a shot at a bullet."""
ALIGNED_DEGREES = 1e-6
SWING_TURNS = 2
"""Aiming starts this many turns before the gun is cool, which gives it time to swing."""
MELEE_SWING_TURNS = 6
"""In melee it may have half a circle to turn, so a target is chosen this long before."""
MATE_MARGIN_PIXELS = 45.0

Hold = Literal[
    "hot",
    "no-target",
    "unseen",
    "low-energy",
    "no-gun",
    "turning",
    "gate",
    "teammate",
    "ramming",
    "shielding",
    "movement",
]


@dataclass(slots=True)
class Shot:
    """A real shot, aimed in one tick to be fired in the next."""

    target: int
    gun: str
    power: float
    angle: float
    confidence: float


class Gunner:
    def __init__(self, settings: BotSettings, world: World, racks: Racks, firepower: Firepower, seed: int) -> None:
        self.firepower = firepower
        self.fired: Shot | None = None
        """What the last `work` fired; if nothing, `hold` says why."""
        self.hold: Hold | None = None
        self.aimed: Shot | None = None
        """What the next `work` may fire."""
        self.shield_shots = self.shield_hits = 0
        """The bullets that left to meet other bullets, and those of them that hit a tank."""
        self._world, self._racks, self._gate = world, racks, Gate(settings.gate)
        self._own_aim = settings.policy.own_aim
        self._bender = Bender(world, settings.surf.shadow_worth, generator(seed, "gunner"))
        self.target: int | None = None
        """Whom the gun is following."""
        self._melee = MeleeAim(settings.melee_gun, world, firepower) if settings.fires_melee_gun else None
        self._unaimed: Hold = "no-target"
        self._resting = False
        self._bearing, self._relative_angle = bind(bearing), bind(relative_angle)
        self._shield_bullets: set[int] = set()
        self._swing_heat = (SWING_TURNS + 1e-6) * world.setup.gun_cooling_rate

    def work(self, plan: Plan, origin: Point) -> tuple[float, float]:
        """This turn's firepower and turn rate, for a gun that turns free of a body which will be at `origin`."""
        world, parry = self._world, None if self._own_aim else plan.parry
        me, target = world.me, world.target
        if world.new_round:
            self.aimed, self._unaimed, self._shield_bullets = None, "no-target", set()
        if world.fired or world.hits:
            self._count_shield_shots()
        melee = self._melee if me.enemy_count > 1 else None
        if melee:
            melee.observe(self.fired.confidence if self.fired and world.fired else None)
        self.hold = "hot" if me.gun_heat > 0 else self._reason_to_hold()
        self.fired = None if self.hold else self.aimed
        if melee and not parry:
            self.aimed = self._aim_in_melee(melee, plan, origin)
            target = melee.target or target
        else:
            self.aimed = self._aim(plan, parry)
        world.next_shot.aimed = self.aimed is not None
        if self.aimed is None:
            world.next_shot.luck = 1.0
        self.target = target.id if target else None
        if self.aimed:
            wanted = self.aimed.angle
        elif parry:
            wanted = parry.angle
        else:
            wanted = self._bearing(*origin, target.x, target.y) if target else me.gun_direction
        return self.fired.power if self.fired else 0.0, self._relative_angle(wanted - me.gun_direction)

    def _count_shield_shots(self) -> None:
        world = self._world
        if world.fired and self.fired and self.fired.gun == SHIELD:
            self.shield_shots += 1
            self._shield_bullets.add(world.fired.bullet_id)
        self.shield_hits += sum(hit.bullet.bullet_id in self._shield_bullets for hit in world.hits)

    def _reason_to_hold(self) -> Hold | None:
        me, shot = self._world.me, self.aimed
        if shot is None:
            return self._unaimed
        if shot.target not in self._world.enemies:
            return "no-target"
        if me.energy <= shot.power:
            return "low-energy"
        if abs(relative_angle(shot.angle - me.gun_direction)) > ALIGNED_DEGREES:
            return "turning"
        if any(self._endangers(mate, shot) for mate in self._world.teammates.values()):
            return "teammate"
        return "gate" if self._gate.holds(shot.gun, shot.confidence) else None

    def _endangers(self, mate: Teammate, shot: Shot) -> bool:
        """Whether the bullet passes near the teammate, or near where that will be if it keeps to its plan or course."""
        me, speed = self._world.me, bullet_speed(shot.power)
        turns = length(mate.x - me.x, mate.y - me.y) / speed
        if mate.report and mate.report.heading_for:
            share, (to_x, to_y) = min(turns / PLANNED_TURNS, 1.0), mate.report.heading_for
            then = mate.x + (to_x - mate.x) * share, mate.y + (to_y - mate.y) * share
        else:
            then = project(mate.x, mate.y, mate.direction, mate.speed * min(turns, PLANNED_TURNS))
        margin = math.degrees(math.atan2(MATE_MARGIN_PIXELS, turns * speed))
        now, later = (relative_angle(bearing(me.x, me.y, *at) - shot.angle) for at in ((mate.x, mate.y), then))
        return min(abs(now), abs(later)) < 90 and min(now, later) - margin < 0 < max(now, later) + margin

    def _aim_in_melee(self, melee: MeleeAim, plan: Plan, origin: Point) -> Shot | None:
        self._racks.aim()
        self._unaimed = plan.hold or "turning"
        wait = turns_to_cool(self._world.me.gun_heat, self._world.setup.gun_cooling_rate) - 1
        # A cool gun that holds its fire need not think again in every turn.
        resting = wait < 0 and self._resting and self._world.turn % 3
        if self.fired or plan.hold or (wait >= SWING_TURNS and wait != MELEE_SWING_TURNS):
            return None
        if resting or (found := melee.choose(origin, max(wait, 0))) is None:
            self._unaimed = "low-energy" if resting else "unseen"
            return None
        power, (angle, chance, target) = found
        self._resting = not power
        if not power:
            self._unaimed = "low-energy"
        return Shot(target, MeleeGun.name, power, angle, chance) if power and wait < SWING_TURNS else None

    def _aim(self, plan: Plan, parry: Parry | None) -> Shot | None:
        world, racks, target = self._world, self._racks, self._world.target
        if self.fired or world.me.gun_heat > self._swing_heat:
            self._unaimed = "turning"
        elif target is None:
            self._unaimed = "no-target"
        elif target not in world.scanned:
            self._unaimed = "unseen"
        elif parry and parry.turn == world.turn + 2:
            racks.aim()
            return Shot(target.id, SHIELD, MIN_POWER, parry.angle, 1.0)
        elif plan.hold:
            self._unaimed = plan.hold
        elif not (power := self.firepower.choose(world, target)):
            self._unaimed, world.next_shot.power, world.next_shot.worth = "low-energy", 0.0, 0.0
        else:
            rack = racks[target.id]
            gun = rack.choose_gun(power)
            racks.aim(target, gun, power)
            if gun not in rack.guns:
                self._unaimed = "no-gun"
                return None
            *_, angle, confidence, _ = rack.aims.item(gun, -1)
            if not self._own_aim:
                angle = self._bender.bent(angle, plan, rack, gun, power, self.firepower.hit_worth)
            world.next_shot.power = power
            return Shot(target.id, rack.names[gun], power, angle, confidence)
        racks.aim()
        return None
