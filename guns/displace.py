"""The gun for tanks that jitter but drift."""

from pydantic import Field

from ..config.settings import Settings
from ..royale.geometry import bearing, length
from ..royale.jit import jit
from ..world.records import Rows
from ..world.scene import TRACK_LENGTH, Scene, past
from .gun import Aims, Gun, KernelCall, compiled
from .lead import lead


class DisplaceSettings(Settings):
    ticks: int = Field(16, ge=1, lt=TRACK_LENGTH, description="the turns over which the target's velocity is averaged")


class Displace(Gun):
    """Carries on the target's mean displacement of recent ticks."""

    name = "displace"
    Settings = DisplaceSettings

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, scene.track, aims.rows, self.settings.ticks


@jit
def _aim(state: Rows, track: Rows, aims: Rows, ticks: int) -> None:
    scene = state[0]
    then = past(scene, track, ticks)
    direction = bearing(then.x, then.y, scene.target_x, scene.target_y)
    speed = length(scene.target_x - then.x, scene.target_y - then.y) / max(min(ticks, scene.run - 1), 1)
    lead(scene, (direction, speed, 0.0, 0.0), 0.0, aims)
