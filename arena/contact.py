"""What touches what: the rules that only the engine needs."""

from ..royale.geometry import absolute_angle, bearing, relative_angle
from ..royale.jit import jit
from ..royale.rules import RADAR_RANGE, TANK_RADIUS, project


@jit
def segment_touches_tank(from_x: float, from_y: float, step_x: float, step_y: float) -> bool:
    """For a tank at the origin."""
    along = -(from_x * step_x + from_y * step_y) / (step_x * step_x + step_y * step_y)
    along = max(0.0, min(1.0, along))
    x, y = from_x + along * step_x, from_y + along * step_y
    return x * x + y * y <= TANK_RADIUS * TANK_RADIUS


@jit
def sweep_touches_tank(radar_direction: float, sweep: float, x: float, y: float) -> bool:
    """Whether a radar at the origin, having swept to `radar_direction`, saw the tank at (x, y)."""
    if x * x + y * y > (RADAR_RANGE + TANK_RADIUS) ** 2:
        return False
    first_x, first_y = project(0.0, 0.0, absolute_angle(radar_direction - max(sweep, 0.0)), RADAR_RANGE)
    last_x, last_y = project(0.0, 0.0, absolute_angle(radar_direction - min(sweep, 0.0)), RADAR_RANGE)
    if first_x * y > first_y * x and last_x * y <= last_y * x:
        return True
    return segment_touches_tank(-x, -y, first_x, first_y) or segment_touches_tank(-x, -y, last_x, last_y)


@jit
def tanks_touch(apart_x: float, apart_y: float) -> bool:
    return apart_x * apart_x + apart_y * apart_y <= (2 * TANK_RADIUS) ** 2


@jit
def drives_towards(direction: float, speed: float, x: float, y: float) -> bool:
    """Whether a tank at the origin is ramming the one at (x, y)."""
    off_course = abs(relative_angle(bearing(0.0, 0.0, x, y) - direction))
    return (speed > 0 and off_course < 90) or (speed < 0 and off_course > 90)


@jit
def segments_cross(a_x: float, a_y: float, b_x: float, b_y: float, apart_x: float, apart_y: float) -> bool:
    """Whether the step `a` from the origin meets the step `b` from `apart`."""
    area = a_x * b_y - a_y * b_x
    along_a = apart_x * b_y - apart_y * b_x
    along_b = apart_x * a_y - apart_y * a_x
    if area != 0:
        return 0 <= along_a / area <= 1 and 0 <= along_b / area <= 1
    if along_b != 0:  # parallel, on different lines
        return False
    start = apart_x * a_x + apart_y * a_y
    end = start + b_x * a_x + b_y * a_y
    return max(start, end) >= 0 and min(start, end) <= a_x * a_x + a_y * a_y
