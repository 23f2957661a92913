"""A basic wave surfer: it tries both ways round the enemy, and stopping, and takes the least dangerous."""

import math

from gunrack.movement import Circle, Movement, Plan, Settings, World, next_waves, predict


class SurferSettings(Settings):
    distance: float = 450.0  # that it tries to keep
    later_wave_weight: float = 0.5


class BasicSurfer(Movement):
    name = "basic-surfer"
    Settings = SurferSettings

    def start(self) -> None:
        self.spin = 1

    def plan(self, world: World) -> Plan:
        me, enemy, waves = world.me, world.target, next_waves(world)[:2]
        if enemy is None:
            return Plan()
        too_near = 1 - math.hypot(enemy.x - me.x, enemy.y - me.y) / self.settings.distance
        outward = max(60 * too_near, -20)
        if not waves:
            return predict(world, Circle(enemy, self.spin, outward))

        plans = {
            (spin, speed): predict(world, Circle(enemy, spin, outward, speed), until=waves[-1])
            for spin, speed in [(self.spin, 8), (-self.spin, 8), (self.spin, 0)]
        }
        best = min(plans, key=lambda choice: self.danger_of(plans[choice], waves))
        self.spin = best[0]
        return plans[best]

    def danger_of(self, plan: Plan, waves: list) -> float:
        weight = self.settings.later_wave_weight
        return sum(weight**place * self.dangers.along(wave, plan.path) for place, wave in enumerate(waves))
