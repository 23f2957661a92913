"""The radar: a lock in a duel, a sweep in melee."""

import math

from ..royale.geometry import bearing, length, relative_angle
from ..royale.jit import jit
from ..royale.messages import TickEventForBot
from ..royale.rules import MAX_RADAR_TURN, MAX_SPEED, limit
from .tracker import Tracker

LOST_AFTER_TURNS = 3
LONGEST_NEGLECT_TURNS = 16
"""In melee, an opponent unseen for longer is searched for, even if a shot must wait."""
AIMING_TURNS = 3.5
"""The gun can only aim at a tank that is scanned, and needs a few scans to swing before it is cool."""


@jit
def sweep_across(
    radar_direction: float, x: float, y: float, target_x: float, target_y: float, unseen_turns: int
) -> float:
    """The radar turn that ends just past wherever the target can be next turn, so that the sweep back finds it."""
    offset = relative_angle(bearing(x, y, target_x, target_y) - radar_direction)
    margin = math.degrees(math.atan2((unseen_turns + 2) * MAX_SPEED, length(target_x - x, target_y - y)))
    return offset + math.copysign(margin, offset)


def radar_turn(
    tick: TickEventForBot, tracker: Tracker, origin: tuple[float, float], centre: tuple[float, float]
) -> float:
    """For a radar that turns free of gun and body, on a tank that will be at `origin`."""
    me, target = tick.bot_state, tracker.target
    if target is None or len(tracker.opponents) < me.enemy_count:
        return math.copysign(
            MAX_RADAR_TURN, me.radar_sweep or relative_angle(bearing(*origin, *centre) - me.radar_direction)
        )
    unseen_turns = tick.turn_number - target.turn_number
    turn = sweep_across(me.radar_direction, *origin, target.x, target.y, unseen_turns)
    if me.enemy_count <= 1:
        if unseen_turns > LOST_AFTER_TURNS:
            return math.copysign(MAX_RADAR_TURN, me.radar_sweep)
        return limit(turn, MAX_RADAR_TURN)
    stalest = min(tracker.opponents.values(), key=lambda scan: scan.turn_number)
    if tick.turn_number - stalest.turn_number > LONGEST_NEGLECT_TURNS:
        return math.copysign(MAX_RADAR_TURN, me.radar_sweep)
    if me.gun_heat <= (abs(turn) / MAX_RADAR_TURN + AIMING_TURNS) * tracker.cooling_rate:
        return limit(turn, MAX_RADAR_TURN)
    return math.copysign(MAX_RADAR_TURN, relative_angle(bearing(*origin, stalest.x, stalest.y) - me.radar_direction))
