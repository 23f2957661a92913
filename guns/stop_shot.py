"""The gun for stop-and-go movement."""

import math

from ..royale.jit import jit
from ..royale.rules import BRAKING
from ..world.records import Rows
from ..world.scene import Scene
from .gun import Aims, Gun, KernelCall, compiled
from .lead import lead


class StopShot(Gun):
    """Fires at where a braking target comes to rest, and leads any other as `circular` does."""

    name = "stop-shot"

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, scene.state, aims.rows


@jit
def _aim(state: Rows, aims: Rows) -> None:
    scene = state[0]
    is_braking = scene.since_braking == 0 and scene.run > 1
    acceleration = -math.copysign(BRAKING, scene.target_speed) if is_braking else 0.0
    motion = scene.target_direction, scene.target_speed, scene.turn_rate, acceleration
    lead(scene, motion, 0.0, aims)
