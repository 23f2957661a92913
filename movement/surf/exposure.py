"""Where a wave would touch a tank that follows a path."""

import math

import numpy as np

from ...royale.geometry import hit_half_width, length
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, TANK_RADIUS
from ...world.records import Row, Rows
from ...world.waves import wave_radius
from ..danger.slices import slices_a_degree

THREAT = np.dtype(
    [
        ("slot", "i8"),
        ("x", "f8"),
        ("y", "f8"),
        ("sight_x", "f8"),  # the wave's bearing, as a unit vector
        ("sight_y", "f8"),
        ("bullet_speed", "f8"),
        ("radius", "f8"),  # the near end of its bullet now
        ("first", "i8"),  # the first waypoint that it could touch
        ("scale", "f8"),
        ("low", "f8"),  # the offsets at which it has touched us already
        ("high", "f8"),
        ("weight", "f8"),  # what a hit would cost, against one of the enemy's usual power
        ("touch", "i8"),  # the first waypoint at which it touches the path that it last met
        *[(name, "f8") for name in ("met_low", "met_high", "shade_low", "shade_high")],
    ],
    align=True,
)


@jit
def set_threat(threat: Row, wave: Row, turn: int, here: tuple[float, float], weight: float) -> int:
    """Returns about how many turns the wave needs to pass."""
    threat.slot, threat.x, threat.y, threat.bullet_speed = wave.slot, wave.x, wave.y, wave.bullet_speed
    threat.sight_x, threat.sight_y = math.cos(math.radians(wave.bearing)), math.sin(math.radians(wave.bearing))
    threat.radius = wave_radius(wave, turn)
    threat.scale, threat.low, threat.high, threat.weight = slices_a_degree(wave), wave.low, wave.high, weight
    gap = length(here[0] - wave.x, here[1] - wave.y) - threat.radius
    threat.first = max(1, int((gap - TANK_RADIUS - wave.bullet_speed) / (wave.bullet_speed + MAX_SPEED)))
    return int((gap + TANK_RADIUS) / (wave.bullet_speed - 2)) + 2


@jit
def exposure(threat: Row, path: Rows, horizon: int) -> tuple[float, float]:
    """The offsets at which the wave would hit a tank that follows `path` and then stands still."""
    low, high, index = threat.low, threat.high, threat.first
    threat.touch = 0 if low < high else 1000
    while True:
        waypoint = path[min(index, horizon)]
        x, y = waypoint.x - threat.x, waypoint.y - threat.y
        distance, near = length(x, y), threat.radius + index * threat.bullet_speed
        if near > distance + TANK_RADIUS:
            threat.met_low, threat.met_high, threat.shade_low, threat.shade_high = low, high, 1.0, -1.0
            return low, high
        gap = distance - TANK_RADIUS - near - threat.bullet_speed
        if gap <= 0 and near > 0:
            threat.touch = min(threat.touch, index)
            along = max(x * threat.sight_x + y * threat.sight_y, 1e-9)
            offset = math.degrees(math.atan((y * threat.sight_x - x * threat.sight_y) / along))
            half_width = hit_half_width(distance, near, near + threat.bullet_speed)
            low, high = min(low, offset - half_width), max(high, offset + half_width)
        index += max(1, int(gap / (threat.bullet_speed + MAX_SPEED)))
