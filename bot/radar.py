"""The radar: a lock in a duel, a sweep in melee."""

import math

from ..royale.geometry import bearing, length, relative_angle
from ..royale.jit import jit
from ..royale.messages import TickEventForBot
from ..royale.rules import MAX_RADAR_TURN, MAX_SPEED, limit
from .tracker import Tracker

LOST_AFTER_TURNS = 3
MELEE_LOCK_HEAT = 0.45
"""A gun this cool is about to fire, and can only aim at a tank that is scanned."""


@jit
def sweep_across(radar_direction: float, x: float, y: float, target_x: float, target_y: float) -> float:
    """The radar turn that ends just past wherever the target can be next turn, so that the sweep back finds it."""
    offset = relative_angle(bearing(x, y, target_x, target_y) - radar_direction)
    margin = math.degrees(math.atan2(2 * MAX_SPEED, length(target_x - x, target_y - y)))
    return limit(offset + math.copysign(margin, offset), MAX_RADAR_TURN)


def radar_turn(
    tick: TickEventForBot, tracker: Tracker, origin: tuple[float, float], centre: tuple[float, float]
) -> float:
    """For a radar that turns free of gun and body, on a tank that will be at `origin`."""
    me, target = tick.bot_state, tracker.target
    if target is None or len(tracker.opponents) < me.enemy_count:
        if me.radar_sweep:
            return math.copysign(MAX_RADAR_TURN, me.radar_sweep)
        return math.copysign(MAX_RADAR_TURN, relative_angle(bearing(*origin, *centre) - me.radar_direction))
    if me.enemy_count > 1 and not 0 <= me.gun_heat < MELEE_LOCK_HEAT:
        target = min(tracker.opponents.values(), key=lambda scan: scan.turn_number)
    turn = sweep_across(me.radar_direction, *origin, target.x, target.y)
    unseen_turns = tick.turn_number - target.turn_number
    if me.enemy_count > 1 and 0 < unseen_turns <= 2 * 360 / MAX_RADAR_TURN:
        return math.copysign(MAX_RADAR_TURN, turn) if me.gun_heat >= MELEE_LOCK_HEAT else turn
    if unseen_turns > LOST_AFTER_TURNS:
        return math.copysign(MAX_RADAR_TURN, me.radar_sweep)
    return turn
