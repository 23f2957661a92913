"""The simplest gun."""

from .gun import Aims, Gun
from .scene import Scene


class HeadOn(Gun):
    """Fires at where the target is now."""

    name = "head-on"

    def aim(self, scene: Scene, aims: Aims) -> None:
        aims.angle[:] = scene.bearing
