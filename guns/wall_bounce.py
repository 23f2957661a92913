"""The gun for tanks that turn away from walls."""

from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import Carried, lead_plainly


class WallBounce(Gun):
    """Leads a target that keeps its speed and rebounds from walls like a ball."""

    name = "wall-bounce"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return lead_plainly, scene.state, Carried(rebound=1.0), aims.rows
