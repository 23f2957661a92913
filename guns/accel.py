"""The gun for tanks that are changing speed."""

from ..royale.jit import jit
from ..world.records import Row
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Carried, Meeting, lead_plainly, meet


class Accel(Gun):
    """Carries on the present acceleration, up to full speed or down to rest, and the turn as far as the rules allow."""

    name = "accel"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return lead_plainly, scene.state, Carried(turn_rate=1.0, acceleration=1.0), aims.rows


@jit
def accel_meeting(scene: Row, bullet_speed: float) -> Meeting:
    motion = scene.target_direction, scene.target_speed, scene.turn_rate, scene.acceleration
    return meet(scene, motion, 0.0, bullet_speed)
