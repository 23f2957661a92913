"""The gun for straight lines."""

from ..royale.jit import jit
from ..world.records import Row, Rows
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Meeting, angle_to, meet


class Linear(Gun):
    """Leads a target that keeps its velocity until a wall stops it."""

    name = "linear"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def linear_meeting(scene: Row, bullet_speed: float) -> Meeting:
    return meet(scene, (scene.target_direction, scene.target_speed, 0.0, 0.0), 0.0, bullet_speed)


@jit
def _aim(state: Rows, aims: Rows) -> None:
    for aim in aims:
        aim.angle = angle_to(state[0], linear_meeting(state[0], aim.bullet_speed))
