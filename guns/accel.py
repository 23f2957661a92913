"""The gun for tanks that are changing speed."""

from ..royale.jit import jit
from ..world.records import Row, Rows
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Meeting, angle_to, meet


class Accel(Gun):
    """Carries on the present acceleration, up to full speed or down to rest, and the turn as far as the rules allow."""

    name = "accel"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def accel_meeting(scene: Row, bullet_speed: float) -> Meeting:
    motion = scene.target_direction, scene.target_speed, scene.turn_rate, scene.acceleration
    return meet(scene, motion, 0.0, bullet_speed)


@jit
def _aim(state: Rows, aims: Rows) -> None:
    for aim in aims:
        aim.angle = angle_to(state[0], accel_meeting(state[0], aim.bullet_speed))
