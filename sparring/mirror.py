"""The mirror, which is as hard to hit as its opponent."""

import math

from ..bot.steering import clear_of_walls, head_for
from ..royale.geometry import bearing, length
from ..royale.messages import TickEventForBot
from ..royale.rules import MAX_SPEED, project
from .partner import Partner

LEAD_TURNS = 4.0


class Mirror(Partner):
    """Keeps to its target's reflection through the arena's centre, and fires a guess-factor gun."""

    name = "mirror"
    gun = "guess-factor"

    def drive(self, tick: TickEventForBot) -> tuple[float, float]:
        me, target = tick.bot_state, self.tracker.target
        if target is None:
            return 0.0, 0.0
        ahead_x, ahead_y = project(target.x, target.y, target.direction, target.speed * LEAD_TURNS)
        x, y = self.arena[0] - ahead_x, self.arena[1] - ahead_y
        way, turn = head_for(me.direction, bearing(me.x, me.y, x, y))
        speed = math.copysign(min(length(x - me.x, y - me.y) / LEAD_TURNS, MAX_SPEED), way)
        return clear_of_walls(me.x, me.y, me.direction, me.speed, speed, self.arena), turn
