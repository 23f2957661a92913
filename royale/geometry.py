"""Angles, and where a bullet's wave meets a tank. Angles are degrees."""

import math

from .jit import jit
from .rules import MAX_SPEED, TANK_RADIUS


@jit
def absolute_angle(angle: float) -> float:
    """In [0, 360)."""
    angle %= 360.0
    return angle if angle < 360.0 else 0.0  # a tiny negative angle rounds up to 360


@jit
def relative_angle(angle: float) -> float:
    """In [-180, 180)."""
    return angle - 360.0 * math.floor(angle / 360.0 + 0.5)


@jit
def bearing(from_x: float, from_y: float, to_x: float, to_y: float) -> float:
    """In (-180, 180]."""
    return math.degrees(math.atan2(to_y - from_y, to_x - from_x))


@jit
def length(x: float, y: float) -> float:
    """Several times faster than `math.hypot`, whose guard against overflow an arena does not need."""
    return math.sqrt(x * x + y * y)


@jit
def escape_angle(bullet_speed: float) -> float:
    """The furthest that a tank can get from the line of sight before the bullet arrives: guess factor 1."""
    return math.degrees(math.asin(MAX_SPEED / bullet_speed))


@jit
def hit_half_width(distance: float, near: float, far: float) -> float:
    """How far from a tank's bearing a bullet that spans the radii `near` to `far` still touches it; -1 if none does."""
    if far < distance - TANK_RADIUS or near > distance + TANK_RADIUS:
        return -1.0
    tangent = math.sqrt(max(distance * distance - TANK_RADIUS * TANK_RADIUS, 0.0))
    radius = max(near, min(far, tangent))
    cosine = (distance * distance + radius * radius - TANK_RADIUS * TANK_RADIUS) / (2 * distance * radius)
    return math.degrees(math.acos(max(-1.0, min(1.0, cosine))))


@jit
def room_ahead(x: float, y: float, step_x: float, step_y: float, width: float, height: float) -> float:
    """Pixels that a tank can drive along the unit vector (step_x, step_y) before it meets a wall."""
    room_x = (width - TANK_RADIUS - x if step_x > 0 else x - TANK_RADIUS) / max(abs(step_x), 1e-9)
    room_y = (height - TANK_RADIUS - y if step_y > 0 else y - TANK_RADIUS) / max(abs(step_y), 1e-9)
    return max(min(room_x, room_y), 0.0)
