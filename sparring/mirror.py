"""The mirror, which is as hard to hit as its opponent."""

import math

from ..movement.steering import clear_of_walls, head_for
from ..royale.geometry import bearing, length
from ..royale.rules import MAX_SPEED, project
from ..world.world import World
from .partner import Partner

LEAD_TURNS = 4.0


class Mirror(Partner):
    """Keeps to its target's reflection through the arena's centre, and fires a guess-factor gun."""

    name = "mirror"
    gun = "guess-factor"

    def drive(self, world: World) -> tuple[float, float]:
        me, target = world.me, world.target
        if target is None:
            return 0.0, 0.0
        ahead_x, ahead_y = project(target.x, target.y, target.direction, target.speed * LEAD_TURNS)
        x, y = world.arena[0] - ahead_x, world.arena[1] - ahead_y
        way, turn = head_for(me.direction, bearing(me.x, me.y, x, y))
        speed = math.copysign(min(length(x - me.x, y - me.y) / LEAD_TURNS, MAX_SPEED), way)
        return clear_of_walls(me.x, me.y, me.direction, me.speed, speed, world.arena), turn
