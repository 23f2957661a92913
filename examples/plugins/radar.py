"""A small radar: it sweeps to and fro across a lone enemy, and otherwise spins."""

import math

from gunrack.bot import Radar, Settings, World, bearing, relative_angle


class WideLockSettings(Settings):
    overshoot: float = 15.0  # degrees past the enemy


class WideLock(Radar):
    name = "wide-lock"
    Settings = WideLockSettings

    def turn(self, world: World, origin: tuple[float, float]) -> float:
        enemy = world.duel
        if enemy is None or enemy not in world.scanned:
            return 45
        offset = relative_angle(bearing(*origin, enemy.x, enemy.y) - world.me.radar_direction)
        return offset + math.copysign(self.settings.overshoot, offset)
