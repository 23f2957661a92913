"""What touches what: the rules that only the engine needs."""

from ..royale.geometry import absolute_angle
from ..royale.jit import jit
from ..royale.rules import MIN_POWER, RADAR_RANGE, TANK_RADIUS, bullet_speed, project
from .state import Record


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
def bullets_meet(a: Record, b: Record) -> bool:
    """Whether their next steps cross. For two on one line rounding decides, so the arithmetic is the server's."""
    if (b.next_x - a.next_x) ** 2 + (b.next_y - a.next_y) ** 2 > (2 * bullet_speed(MIN_POWER)) ** 2:
        return False
    a_x, a_y, b_x, b_y = a.next_x - a.x, a.next_y - a.y, b.next_x - b.x, b.next_y - b.y
    area = a_x * b_y - a_y * b_x
    if area != 0:
        along_a = (b.x - a.x) * b_y - (b.y - a.y) * b_x
        along_b = (b.x - a.x) * a_y - (b.y - a.y) * a_x
        return 0 <= along_a / area <= 1 and 0 <= along_b / area <= 1
    in_line = a.x * (a.next_y - b.y) + a.next_x * (b.y - a.y) + b.x * (a.y - a.next_y) == 0
    return in_line and _overlap(a.x, a.next_x, b.x, b.next_x) and _overlap(a.y, a.next_y, b.y, b.next_y)


@jit
def _overlap(a_from: float, a_to: float, b_from: float, b_to: float) -> bool:
    return max(a_from, a_to) >= min(b_from, b_to) and max(b_from, b_to) >= min(a_from, a_to)
