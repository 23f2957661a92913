"""The gun for straight lines."""

from ..royale.jit import jit
from ..world.records import Row
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Carried, Meeting, lead_plainly, meet


class Linear(Gun):
    """Leads a target that keeps its velocity until a wall stops it."""

    name = "linear"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return lead_plainly, scene.state, Carried(), aims.rows


@jit
def linear_meeting(scene: Row, bullet_speed: float) -> Meeting:
    return meet(scene, (scene.target_direction, scene.target_speed, 0.0, 0.0), 0.0, bullet_speed)
