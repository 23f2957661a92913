"""The gun that hedges between the simple leads."""

from ..royale.geometry import bearing
from ..royale.jit import jit
from ..world.records import Rows
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import meet_next, set_off


class AvgLead(Gun):
    """Fires at the mean of the places that `linear`, `circular` and `accel` predict."""

    name = "avg-lead"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def _aim(state: Rows, aims: Rows) -> None:
    scene = state[0]
    direction, speed = scene.target_direction, scene.target_speed
    straight = direction, speed, 0.0, 0.0
    turning, speeding = (
        (direction, speed, scene.turn_rate, 0.0),
        (direction, speed, scene.turn_rate, scene.acceleration),
    )
    linear = circular = accel = set_off(scene, straight)
    for aim in aims:
        (linear_x, linear_y, _), linear = meet_next(scene, straight, 0.0, aim.bullet_speed, linear)
        (circular_x, circular_y, _), circular = meet_next(scene, turning, 0.0, aim.bullet_speed, circular)
        (accel_x, accel_y, _), accel = meet_next(scene, speeding, 0.0, aim.bullet_speed, accel)
        x, y = (linear_x + circular_x + accel_x) / 3, (linear_y + circular_y + accel_y) / 3
        aim.angle = bearing(scene.shooter_x, scene.shooter_y, x, y)
