"""The simplest gun."""

from ..world.scene import Scene
from .gun import Aims, Gun


class HeadOn(Gun):
    """Fires at where the target is now."""

    name = "head-on"

    def aim(self, scene: Scene, aims: Aims) -> None:
        aims.angle.fill(scene.bearing)
