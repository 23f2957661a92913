"""The gun that hedges between the simple leads."""

from ..royale.geometry import bearing
from ..royale.jit import jit
from ..world.records import Rows
from ..world.scene import Scene
from .accel import accel_meeting
from .circular import circular_meeting
from .gun import Aims, Gun, KernelCall, compiled
from .linear import linear_meeting


class AvgLead(Gun):
    """Fires at the mean of the places that `linear`, `circular` and `accel` predict."""

    name = "avg-lead"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def _aim(state: Rows, aims: Rows) -> None:
    scene = state[0]
    for aim in aims:
        linear_x, linear_y, _ = linear_meeting(scene, aim.bullet_speed)
        circular_x, circular_y, _ = circular_meeting(scene, aim.bullet_speed)
        accel_x, accel_y, _ = accel_meeting(scene, aim.bullet_speed)
        x, y = (linear_x + circular_x + accel_x) / 3, (linear_y + circular_y + accel_y) / 3
        aim.angle = bearing(scene.shooter_x, scene.shooter_y, x, y)
