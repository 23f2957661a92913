"""What it costs to stand somewhere in melee: the shots to come from each enemy that would then choose us."""

import math

from ...royale.geometry import length
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS
from ...world.records import Floats, Row, Rows
from ...world.tanks import MATE
from ..danger.attention import attention, pull, rivals_pull

MOST_TANKS = 12
"""The nearest so many are weighed."""
CHECK_TURNS = 6
USUAL_DISTANCE = 400.0
KEEP_PIVOT_DISCOUNT = 0.7
HEALTHY_ENERGY = 25.0
DODGE_SHARE = 0.42
"""Of its distance, a tank can drive about so far while a bullet flies."""
MATE_GAP_PIXELS, LINE_OF_FIRE_PIXELS = 70.0, 60.0

CROWD_FIELDS = [
    ("tanks", "i8"),  # 0 in a duel
    ("mates", "i8"),  # the first so many of them
    *[(f"tank_{name}", "f8", (MOST_TANKS,)) for name in ("x", "y", "menace", "rivals", "interest")],
    *[(name, "f8") for name in ("crowd_cost", "close_pixels", "crowd_corner_cost", "cramped_cost")],
    ("pivot", "i8"),  # the id of the enemy that paths circle
    ("pivot_x", "f8"),
    ("pivot_y", "f8"),
]


@jit
def _choose_pivot(field: Row, enemies: Rows, us: Row) -> bool:
    before, least = field.pivot, math.inf
    for tank in enemies:
        distance = length(tank.x - us.x, tank.y - us.y) * (KEEP_PIVOT_DISCOUNT if tank.id == before else 1.0)
        if distance < least:
            least, field.pivot, field.pivot_x, field.pivot_y = distance, tank.id, tank.x, tank.y
    return bool(field.pivot != before)


@jit
def set_crowd(fields: Rows, crowd: Rows, two_sides: bool, ways: Floats) -> bool:
    """`ways` has the skill and then the interest of each enemy in `crowd`. Returns whether the pivot has changed."""
    field = fields[0]
    field.tanks = field.mates = 0
    first_enemy = len(crowd) - len(ways) // 2
    for index in range(1, len(crowd)):
        tank, place = crowd[index], field.tanks
        distance, nearer = length(tank.x - crowd[0].x, tank.y - crowd[0].y), 0
        for other in crowd[1:]:
            nearer += length(other.x - crowd[0].x, other.y - crowd[0].y) < distance
        if nearer >= MOST_TANKS or place == MOST_TANKS:
            continue
        field.tanks += 1
        field.tank_x[place], field.tank_y[place] = tank.x, tank.y
        if tank.side == MATE:
            field.mates += 1
            continue
        skill, field.tank_interest[place] = ways[2 * (index - first_enemy)], ways[2 * (index - first_enemy) + 1]
        field.tank_menace[place] = math.sqrt(skill) * min(0.2 + max(tank.energy, 0.0) / HEALTHY_ENERGY, 1.0)
        field.tank_rivals[place] = rivals_pull(crowd, tank.id, tank.x, tank.y, two_sides)
    return _choose_pivot(field, crowd[first_enemy:], crowd[0])


@jit
def crowd_cost(field: Row, path: Rows) -> float:
    """In hits. Later waypoints count for more, since we will be there for longer."""
    total = weights = 0.0
    for index in range(CHECK_TURNS, field.horizon + 1, CHECK_TURNS):
        x, y, risk = path[index].x, path[index].y, 0.0
        for tank in range(field.mates, field.tanks):
            distance = max(length(x - field.tank_x[tank], y - field.tank_y[tank]), TANK_RADIUS)
            chosen = attention(pull(distance), field.tank_rivals[tank], field.tank_interest[tank])
            ease = USUAL_DISTANCE / distance + (field.close_pixels / distance) ** 3
            ease *= 1 + field.cramped_cost * _cramp(field, x, y, tank, distance)
            risk += field.tank_menace[tank] * chosen * ease
        for mate in range(field.mates):
            risk += _mate_risk(field, mate, x, y)
        by_side, by_end = min(x, field.width - x), min(y, field.height - y)
        risk *= 1 + field.crowd_corner_cost / ((1 + (by_side / 70) ** 2) * (1 + (by_end / 70) ** 2))
        total, weights = total + (index + CHECK_TURNS) * risk, weights + index + CHECK_TURNS
    return total / weights * field.crowd_cost


@jit
def _cramp(field: Row, x: float, y: float, tank: int, distance: float) -> float:
    """A dodge is across the line of fire. This is 0 if the walls leave all the room for it, and 5 if none."""
    across_x, across_y = (field.tank_y[tank] - y) / distance, (x - field.tank_x[tank]) / distance
    run, room = DODGE_SHARE * distance, 0.0
    for way in (-run, run):
        to_x = max(TANK_RADIUS, min(field.width - TANK_RADIUS, x + way * across_x))
        to_y = max(TANK_RADIUS, min(field.height - TANK_RADIUS, y + way * across_y))
        room += abs((to_x - x) * across_x + (to_y - y) * across_y)
    return 2.4 * run / (room + 0.4 * run) - 1


@jit
def _mate_risk(field: Row, mate: int, x: float, y: float) -> float:
    """Of bumping into it, and of standing in its line of fire, before an enemy or behind."""
    x, y = x - field.tank_x[mate], y - field.tank_y[mate]
    risk = (MATE_GAP_PIXELS / max(length(x, y), TANK_RADIUS)) ** 2
    for enemy in range(field.mates, field.tanks):
        line_x, line_y = field.tank_x[enemy] - field.tank_x[mate], field.tank_y[enemy] - field.tank_y[mate]
        if x * line_x + y * line_y > 0:
            off_line = (x * line_y - y * line_x) / max(length(line_x, line_y), 1.0)
            risk += 0.5 / (1 + (off_line / LINE_OF_FIRE_PIXELS) ** 2)
    return risk
