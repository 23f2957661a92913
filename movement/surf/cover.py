"""Cover: the shadows that our next shots can be made to cast on a path. A path is worth more if it can be covered."""

import math

import numpy as np

from ...royale.geometry import length
from ...royale.jit import jit
from ...royale.rules import MAX_GUN_TURN, MAX_SPEED, bullet_speed, project, turns_to_cool
from ...world.records import Floats, Point, Row, Rows
from ...world.shadows import crossing
from ...world.shots import shot_period
from ..danger.slices import danger_between
from ..plan import Exposure
from .exposure import exposure

COVER_FIELDS = [
    ("shots", "i8"),  # how many are planned
    ("shot_wait", "i8"),  # the waypoint that the next leaves from; at 0 it is leaving along the gun
    ("shot_period", "i8"),
    ("shot_speed", "f8"),
    ("shot_worth", "f8"),  # of one that is aimed to hit, in hits on us
    *[(name, "f8") for name in ("gun_x", "gun_y", "bent_worth", "later_shot_weight")],
]
FADING_FACTORS = 0.7, 1.05
"""The guess factors between which a shot that is bent aside loses the last of its chance to hit."""

Shot = tuple[int, Point, Point]
"""The waypoint that it leaves from, that place, and its step."""
Gun = tuple[float, float, float, float, bool]
"""Its next shot's power and worth, its heat and direction, and whether it is aimed."""


@jit
def set_gun(field: Row, gun: Gun, cooling_rate: float, shots: int) -> None:
    power, field.shot_worth, heat, direction, aimed = gun
    field.shots, field.shot_speed = shots if field.shot_worth else 0, bullet_speed(power)
    field.shot_wait = max(turns_to_cool(heat, cooling_rate), 0 if aimed else 1)
    field.shot_period = shot_period(power, cooling_rate)
    field.gun_x, field.gun_y = project(0.0, 0.0, direction, 1.0)


@jit
def _shade(threat: Row, shot: Shot) -> Point:
    """The offsets between which the shot meets the wave before that touches us; the first is the larger if none."""
    start, (x, y), step = shot
    at, near = (x + step[0] - threat.x, y + step[1] - threat.y), threat.radius + (start + 1) * threat.bullet_speed
    turns, (x, y), (end_x, end_y) = crossing(at, step, near, threat.bullet_speed)
    along = x * threat.sight_x + y * threat.sight_y
    if turns < 0 or start + 1 + turns >= threat.touch or along <= 0:
        return 1.0, -1.0
    offset = math.degrees(math.atan((y * threat.sight_x - x * threat.sight_y) / along))
    width = math.degrees((x * end_y - y * end_x) / (x * end_x + y * end_y))  # so small an angle is its own tangent
    return offset + min(width, 0.0), offset + max(width, 0.0)


@jit
def _saving(threats: Rows, sums: Floats, shot: Shot, keep: bool) -> float:
    """The hits that a shot spares the path. With `keep`, the next shot gains nothing by shading the same."""
    saved = 0.0
    for threat in threats:
        if shot[0] + 1 < threat.touch:
            low, high = _shade(threat, shot)
            low, high = max(low, threat.met_low), min(high, threat.met_high)
            if low < high:
                slot, scale = threat.slot, threat.scale
                twice = danger_between(sums, slot, scale, max(low, threat.shade_low), min(high, threat.shade_high))
                saved += threat.weight * (danger_between(sums, slot, scale, low, high) - twice)
                if keep:
                    threat.shade_low, threat.shade_high = low, high
    return saved


@jit
def _step_to_meet(threat: Row, offset: float, start: int, gun: Row, speed: float) -> Point:
    """The step of a shot from waypoint `start` that meets the wave at `offset`, or no step if none does."""
    sine = math.radians(offset) * (1 - math.radians(offset) ** 2 / 6)
    cosine = math.sqrt(max(1 - sine * sine, 0.0))
    ray_x, ray_y = threat.sight_x * cosine - threat.sight_y * sine, threat.sight_y * cosine + threat.sight_x * sine
    radius = threat.radius + start * threat.bullet_speed
    x, y = threat.x + ray_x * radius - gun.x, threat.y + ray_y * radius - gun.y
    half, gap = -(x * ray_x + y * ray_y) * threat.bullet_speed, x * x + y * y
    root = half * half + (speed * speed - threat.bullet_speed**2) * gap
    if half <= 0 or root <= 0:
        return 0.0, 0.0
    turns = gap / (half + math.sqrt(root))
    return x / turns + ray_x * threat.bullet_speed, y / turns + ray_y * threat.bullet_speed


@jit
def _aim_lost(field: Row, gun: Row, step: Point) -> float:
    """What a shot gives up by not being aimed to hit."""
    x, y = gun.enemy_x - gun.x, gun.enemy_y - gun.y
    factor = abs(x * step[1] - y * step[0]) / (max(length(x, y), 1.0) * MAX_SPEED)
    left = max(0.0, min(1.0, (FADING_FACTORS[1] - factor) / (FADING_FACTORS[1] - FADING_FACTORS[0])))
    return field.shot_worth * (1 - field.bent_worth * left)


@jit
def _best_cover(field: Row, threats: Rows, sums: Floats, start: int, gun: Row) -> tuple[float, Shot]:
    """Tries a shot at each half of where each wave meets the path."""
    most, best = 0.0, (0.0, 0.0)
    in_reach = field.shot_speed * math.cos(math.radians(min(start * MAX_GUN_TURN, 89.0)))
    for threat in threats:
        for half in range(2 * (start + 1 < threat.touch)):
            offset = threat.met_low + (0.25 + half / 2) * (threat.met_high - threat.met_low)
            step = _step_to_meet(threat, offset, start, gun, field.shot_speed)
            if step[0] * field.gun_x + step[1] * field.gun_y > in_reach:
                shot = start, (gun.x, gun.y), step
                gain = _saving(threats, sums, shot, False) - _aim_lost(field, gun, step)
                if gain > most:
                    most, best = gain, step
    return most, (start, (gun.x, gun.y), best)


@jit
def cover(field: Row, threats: Rows, sums: Floats, path: Rows) -> float:
    """The hits that the next shots can spare `path`, less the aim that they give up. `threats` have just met it."""
    total, weight = 0.0, 1.0
    for number in range(field.shots):
        start = field.shot_wait + number * field.shot_period
        if start == 0:
            step = field.gun_x * field.shot_speed, field.gun_y * field.shot_speed
            total += _saving(threats, sums, (start, (path[0].x, path[0].y), step), True)
        elif start < field.horizon:
            gain, shot = _best_cover(field, threats, sums, start, path[start])
            if gain and number + 1 < field.shots:
                _saving(threats, sums, shot, True)
            total += weight * gain
            weight *= field.later_shot_weight
    return total


@jit
def shadow_worth(exposed: Exposure, start: int, speed: float, angles: Floats) -> Floats:
    """The hits that a shot from waypoint `start` at each of `angles` would spare the path by its shadows."""
    fields, all_threats, sums, path = exposed
    threats, saved = all_threats[: fields[0].threats], np.zeros(len(angles))
    for threat in threats:
        exposure(threat, path, fields[0].horizon)
    for index in range(len(angles)):
        shot = start, (path[start].x, path[start].y), project(0.0, 0.0, angles[index], speed)
        saved[index] = _saving(threats, sums, shot, False)
    return saved
