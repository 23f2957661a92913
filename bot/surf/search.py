"""Looks for the safest path, by varying the best one so far. What it finds carries over from turn to turn."""

import math

import numpy as np

from ...guns.scene import Row, Rows
from ...royale.geometry import hit_half_width, length
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, TANK_RADIUS, bullet_damage, bullet_reward
from .paths import LONGEST, drive, vary
from .shadows import BULLET, set_bullet, shadow
from .threats import danger_between, slices_a_degree

SHORTEST = 24
MOST_THREATS = 6
STANDING_CHECK_TURNS = 4
USUAL_DISTANCE = 500.0
FAR_ENOUGH = 850.0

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
    ],
    align=True,
)


@jit
def stake(power: float) -> float:
    """How far a hit moves the difference in energy."""
    return bullet_damage(power) + bullet_reward(power)


@jit
def set_threat(threat: Row, wave: Row, turn: int, here: tuple[float, float], weight: float) -> int:
    """Returns about how many turns the wave needs to pass."""
    threat.slot, threat.x, threat.y, threat.bullet_speed = wave.slot, wave.x, wave.y, wave.bullet_speed
    threat.sight_x, threat.sight_y = math.cos(math.radians(wave.bearing)), math.sin(math.radians(wave.bearing))
    threat.radius = (turn - wave.turn - 1) * wave.bullet_speed
    threat.scale, threat.low, threat.high, threat.weight = slices_a_degree(wave), wave.low, wave.high, weight
    gap = length(here[0] - wave.x, here[1] - wave.y) - threat.radius
    threat.first = max(1, int((gap - TANK_RADIUS - wave.bullet_speed) / (wave.bullet_speed + MAX_SPEED)))
    return int((gap + TANK_RADIUS) / (wave.bullet_speed - 2)) + 2


@jit
def exposure(threat: Row, path: Rows, horizon: int) -> tuple[float, float]:
    """The offsets at which the wave would hit a tank that follows `path` and then stands still."""
    low, high, index = threat.low, threat.high, threat.first
    while True:
        waypoint = path[min(index, horizon)]
        x, y = waypoint.x - threat.x, waypoint.y - threat.y
        distance, near = length(x, y), threat.radius + index * threat.bullet_speed
        if near > distance + TANK_RADIUS:
            return low, high
        gap = distance - TANK_RADIUS - near - threat.bullet_speed
        if gap <= 0 and near > 0:
            along = max(x * threat.sight_x + y * threat.sight_y, 1e-9)
            offset = math.degrees(math.atan((y * threat.sight_x - x * threat.sight_y) / along))
            half_width = hit_half_width(distance, near, near + threat.bullet_speed)
            low, high = min(low, offset - half_width), max(high, offset + half_width)
        index += max(1, int(gap / (threat.bullet_speed + MAX_SPEED)))


@jit
def _standing_cost(field: Row, path: Rows) -> float:
    """The danger from shots not yet fired, which grows as the enemy nears and as walls close the ways out."""
    enemy_x, enemy_y, total, count = field.enemy_x, field.enemy_y, 0.0, 0
    for index in range(STANDING_CHECK_TURNS, field.horizon + 1, STANDING_CHECK_TURNS):
        x, y = path[index].x, path[index].y
        distance = max(length(x - enemy_x, y - enemy_y), 1.0)
        chased = min(field.chase_speed * STANDING_CHECK_TURNS, max(distance - 2 * TANK_RADIUS, 0.0))
        enemy_x, enemy_y = enemy_x + (x - enemy_x) * chased / distance, enemy_y + (y - enemy_y) * chased / distance
        distance = min(distance - chased, FAR_ENOUGH**2 / distance)  # further is no better: the radar would lose it
        nearness = USUAL_DISTANCE / max(distance, TANK_RADIUS)
        by_side = 1 / (1 + (min(x, field.width - x) / 70) ** 2)
        by_end = 1 / (1 + (min(y, field.height - y) / 70) ** 2)
        hemmed_in = field.corner_cost * by_side * by_end + field.wall_cost * (by_side + by_end)
        hemmed_in *= 1 + field.chase_speed  # with a rammer behind us, walls are traps
        total += nearness * (field.enemy_skill * (1 + hemmed_in) + nearness * nearness / 50)
        count += 1
    return field.nearness_cost * total / count


@jit
def _cost(field: Row, threats: Rows, sums: np.ndarray, path: Rows, bound: float) -> float:
    """In hits of the enemy's usual power. It gives up once past `bound`."""
    cost = _standing_cost(field, path)
    for threat in threats:
        if cost >= bound:
            break
        low, high = exposure(threat, path, field.horizon)
        cost += threat.weight * danger_between(sums, threat.slot, threat.scale, low, high)
    return cost


@jit
def _copy(source: Rows, to: Rows, start: int) -> None:
    for index in range(start, LONGEST + 1):
        to[index] = source[index]


@jit
def catch_up(field: Row, path: Rows, me: tuple[float, float, float, float], horizon: int) -> None:
    """Move the path on by a turn. If the tank is where it foretold, the rest of it stands exactly as planned."""
    x, y, direction, speed = me
    for index in range(LONGEST):
        path[index] = path[index + 1]
    here = path[0]
    heading_x, heading_y = math.cos(math.radians(direction)), math.sin(math.radians(direction))
    error = abs(here.x - x) + abs(here.y - y) + abs(here.speed - speed)
    error += abs(here.heading_x - heading_x) + abs(here.heading_y - heading_y)
    here.x, here.y, here.heading_x, here.heading_y, here.speed = x, y, heading_x, heading_y, speed
    planned = field.horizon - 1 if error < 1e-6 else 0
    field.horizon = max(SHORTEST, min(LONGEST, horizon))
    drive(field, path, max(planned, 0))


@jit
def improve(field: Row, threats: Rows, sums: np.ndarray, paths: Rows, dice: np.ndarray) -> None:
    """Try a variation of `paths[0]` for each row of `dice`, keeping every one that is safer."""
    best, trial = paths[0], paths[1]
    best_cost = _cost(field, threats, sums, best, np.inf)
    _copy(best, trial, 0)
    for roll in dice:
        start = vary(trial, field.horizon, roll)
        drive(field, trial, start)
        cost = _cost(field, threats, sums, trial, best_cost)
        if cost < best_cost:
            best_cost = cost
            _copy(trial, best, start)
        else:
            _copy(best, trial, start)


@jit
def shelter(
    field: Row,
    threats: Rows,
    watched: tuple[Rows, np.ndarray],
    path: Rows,
    shot: tuple[int, int, float],
    angles: np.ndarray,
) -> np.ndarray:
    """The cost that a shot (waypoint, turn, bullet speed) at each of `angles` would take off `path`."""
    waves, sums = watched
    saved = np.zeros(len(angles))
    bullet = np.zeros(1, BULLET)[0]
    exposures = np.empty((len(threats), 2))
    for place in range(len(threats)):
        exposures[place, 0], exposures[place, 1] = exposure(threats[place], path, field.horizon)
    for index in range(len(angles)):
        set_bullet(bullet, path[shot[0]].x, path[shot[0]].y, angles[index], shot[2], shot[1])
        for place in range(len(threats)):
            threat, low, high = threats[place], exposures[place, 0], exposures[place, 1]
            shade_low, shade_high = shadow(bullet, waves[threat.slot])
            covered = danger_between(sums, threat.slot, threat.scale, max(low, shade_low), min(high, shade_high))
            saved[index] += threat.weight * covered
    return saved
