"""The gun for circles."""

from ..royale.jit import jit
from ..world.records import Row
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Carried, Meeting, lead_plainly, meet


class Circular(Gun):
    """Leads a target that keeps its speed and turn rate until a wall stops it."""

    name = "circular"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return lead_plainly, scene.state, Carried(turn_rate=1.0), aims.rows


@jit
def circular_meeting(scene: Row, bullet_speed: float) -> Meeting:
    return meet(scene, (scene.target_direction, scene.target_speed, scene.turn_rate, 0.0), 0.0, bullet_speed)
