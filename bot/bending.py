"""Bends a duel's shot from the gun's own aim to where it is worth most."""

import math

import numpy as np

from ..guns.rack import Rack
from ..movement.habits import mirror_aim
from ..movement.plan import Plan
from ..movement.surf.cover import shadow_worth
from ..royale.geometry import relative_angle
from ..royale.rules import MAX_GUN_TURN, TANK_RADIUS, bullet_speed
from ..world.scene import Scene
from ..world.world import World
from .power_model import chance_width

SWINGS = np.linspace(-0.999, 0.999, 57) * MAX_GUN_TURN
"""The turns of the gun at which a shot is tried for its shadows."""
STANDING_TICKS, STANDING_PIXELS = (9, 18, 27, 36, 45), 11.0
SCATTER_PIXELS = TANK_RADIUS / 2
"""A shot at a tank that stands goes anywhere this near to the aim, which still hits but is too far to shield."""
SKILL_MEMORY, WORTH_MEMORY = 100, 4
"""In aims."""


class Bender:
    def __init__(self, world: World, shadow_weight: float, rng: np.random.Generator) -> None:
        self._world, self._shadow_weight, self._rng = world, shadow_weight, rng
        self._usual_skill = 2.0

    def bent(self, angle: float, plan: Plan, rack: Rack, gun: int, power: float, hit_worth: float) -> float:
        """Counts both the shot's chance to hit and the shadows that it casts. It updates `World.next_shot`."""
        world, scene, speed = self._world, rack.scene, bullet_speed(power)
        if plan.mirror_lag is not None:
            world.next_shot.worth = 0.0
            return mirror_aim(plan.path, plan.mirror_lag, speed, world.arena)
        if _stands(scene):
            world.next_shot.worth = 0.0
            return angle + math.degrees(self._rng.uniform(-1, 1) * SCATTER_PIXELS / max(scene.distance, TANK_RADIUS))
        sight, wait = float(scene.bearing), max(int(scene.turns_to_shot), 1)
        gun_offset, aimed = relative_angle(world.me.gun_direction - sight), relative_angle(angle - sight)
        offsets = gun_offset + wait * SWINGS
        if abs(aimed - gun_offset) < wait * MAX_GUN_TURN:
            offsets = np.concatenate(([aimed], offsets))
        elif abs(gun_offset) > 3 * MAX_GUN_TURN:
            return angle
        if plan.exposure is None or (chances := rack.shot_chances(gun, offsets)) is None:
            world.next_shot.worth = 0.0
            return angle
        if offsets[0] == aimed:
            self._note_chance(float(chances[0]), chance_width(power, scene.distance), hit_worth)
        saved = shadow_worth(plan.exposure, wait, speed, sight + offsets)
        return float(sight + offsets[(hit_worth * chances + self._shadow_weight * saved).argmax()])

    def _note_chance(self, chance: float, blind_chance: float, hit_worth: float) -> None:
        shot, skill = self._world.next_shot, max(chance / blind_chance, 0.1)
        self._usual_skill += (skill - self._usual_skill) / SKILL_MEMORY
        shot.luck = skill / self._usual_skill
        shot.worth += (hit_worth * self._usual_skill * blind_chance / self._shadow_weight - shot.worth) / WORTH_MEMORY


def _stands(scene: Scene) -> bool:
    """Give or take the sidesteps of a shield."""
    return abs(scene.target_speed) < 4.5 and all(
        math.hypot(then.x - scene.target_x, then.y - scene.target_y) < STANDING_PIXELS
        for then in map(scene.past, STANDING_TICKS)
    )
