"""The gun for tanks that turn away from walls."""

from ..royale.jit import jit
from ..world.records import Row, Rows
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Meeting, angle_to, meet


class WallBounce(Gun):
    """Leads a target that keeps its speed and rebounds from walls like a ball."""

    name = "wall-bounce"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def wall_bounce_meeting(scene: Row, bullet_speed: float) -> Meeting:
    return meet(scene, (scene.target_direction, scene.target_speed, 0.0, 0.0), 1.0, bullet_speed)


@jit
def _aim(state: Rows, aims: Rows) -> None:
    for aim in aims:
        aim.angle = angle_to(state[0], wall_bounce_meeting(state[0], aim.bullet_speed))
