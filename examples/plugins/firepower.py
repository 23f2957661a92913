"""A small firepower: hard from close up, gently from afar or when energy is low, and no more than kills."""

import math

from gunrack.bot import Enemy, Firepower, Settings, World, power_for_damage


class ByDistanceSettings(Settings):
    full_power_within: float = 200.0


class ByDistance(Firepower):
    name = "by-distance"
    Settings = ByDistanceSettings

    def choose(self, world: World, target: Enemy) -> float:
        me = world.me
        power = 3 * self.settings.full_power_within / math.hypot(target.x - me.x, target.y - me.y)
        return min(power, me.energy / 10, power_for_damage(target.energy) + 0.01)
