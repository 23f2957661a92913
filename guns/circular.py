"""The gun for circles."""

from ..royale.jit import jit
from ..world.records import Row, Rows
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Meeting, angle_to, meet


class Circular(Gun):
    """Leads a target that keeps its speed and turn rate until a wall stops it."""

    name = "circular"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def circular_meeting(scene: Row, bullet_speed: float) -> Meeting:
    return meet(scene, (scene.target_direction, scene.target_speed, scene.turn_rate, 0.0), 0.0, bullet_speed)


@jit
def _aim(state: Rows, aims: Rows) -> None:
    for aim in aims:
        aim.angle = angle_to(state[0], circular_meeting(state[0], aim.bullet_speed))
