"""Looks for the safest path, by varying the best one so far. What it finds carries over from turn to turn."""

import numpy as np

from ...royale.geometry import length
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS, project
from ...world.records import Row, Rows
from ..danger.slices import danger_between
from ..steering import State
from .cover import cover
from .crowd import crowd_cost
from .exposure import exposure
from .foresight import hits_to_come
from .paths import LONGEST, SHORTEST, drive
from .variations import vary

MOST_THREATS = 24
STANDING_CHECK_TURNS = 4
LEAST_UNCOVERED = 0.45
"""Cover seldom leaves less of the danger, so a path that would lose even then is not worth covering."""
USUAL_DISTANCE = 500.0
FAR_ENOUGH = 850.0
CHASED_WALL_COST = 5.0
BUMP_COST, SAFE_ENOUGH = 0.1, 0.08
"""In hits."""


@jit
def _standing_cost(field: Row, path: Rows) -> float:
    """The danger from shots not yet fired, which grows as the enemy nears and as walls close the ways out."""
    if field.tanks:
        return crowd_cost(field, path)
    total, count = 0.0, 0
    for index in range(STANDING_CHECK_TURNS, field.horizon + 1, STANDING_CHECK_TURNS):
        x, y = path[index].x, path[index].y
        distance = max(length(x - path[index].enemy_x, y - path[index].enemy_y), 1.0)
        distance = min(distance, FAR_ENOUGH**2 / distance)  # further is no better: the radar would lose it
        nearness = USUAL_DISTANCE / max(distance, TANK_RADIUS)
        by_side = 1 / (1 + (min(x, field.width - x) / 70) ** 2)
        by_end = 1 / (1 + (min(y, field.height - y) / 70) ** 2)
        hemmed_in = field.corner_cost * by_side * by_end + field.wall_cost * (by_side + by_end)
        hemmed_in *= CHASED_WALL_COST if field.chased else 1.0  # with a rammer behind us, walls are traps
        total += nearness * (field.enemy_skill * (1 + hemmed_in - field.eagerness) + nearness * nearness / 50)
        count += 1
    return field.nearness_cost * total / count


@jit
def _cost(field: Row, threats: Rows, sums: np.ndarray, path: Rows, bound: float) -> float:
    """In hits of the enemy's usual power. It gives up once past `bound`."""
    cost = _standing_cost(field, path) + BUMP_COST * (path[field.horizon].bumps - path[0].bumps)
    danger, uncovered = 0.0, LEAST_UNCOVERED if field.shots else 1.0
    for threat in threats:
        if cost + uncovered * danger >= bound:
            return np.inf
        low, high = exposure(threat, path, field.horizon)
        danger += threat.weight * danger_between(sums, threat.slot, threat.scale, low, high)
    if cost + uncovered * danger >= bound:
        return np.inf
    cost += danger - cover(field, threats, sums, path)
    if field.foresight and cost < bound:
        cost += field.foresight * hits_to_come(field, path)
    return cost


@jit
def _copy(source: Rows, to: Rows, start: int) -> None:
    for index in range(start, LONGEST + 1):
        to[index] = source[index]


@jit
def catch_up(field: Row, path: Rows, me: State, enemy: State, horizon: int) -> None:
    """Move the path on by a turn. If the tank is where it foretold, the rest of it stands exactly as planned."""
    x, y, direction, speed = me
    for index in range(LONGEST):
        path[index] = path[index + 1]
    here = path[0]
    heading_x, heading_y = project(0.0, 0.0, direction, 1.0)
    error = abs(here.x - x) + abs(here.y - y) + abs(here.speed - speed)
    error += abs(here.heading_x - heading_x) + abs(here.heading_y - heading_y)
    here.x, here.y, here.heading_x, here.heading_y, here.speed = x, y, heading_x, heading_y, speed
    x, y, direction, speed = enemy
    if field.chased or speed or here.enemy_speed:
        error += abs(here.enemy_x - x) + abs(here.enemy_y - y) + abs(here.enemy_speed - speed)
    if not field.chased and not speed:  # the plan is worth keeping, though an enemy that is thought to stand has moved
        for waypoint in path:
            waypoint.enemy_x, waypoint.enemy_y = x, y
    here.enemy_x, here.enemy_y, here.enemy_speed = x, y, speed
    here.enemy_heading_x, here.enemy_heading_y = project(0.0, 0.0, direction, 1.0)
    planned = field.horizon - 1 if error < 1e-6 else 0
    field.horizon = max(SHORTEST, min(LONGEST, horizon))
    drive(field, path, max(planned, 0))


@jit
def improve(field: Row, threats: Rows, sums: np.ndarray, paths: Rows, draws: np.ndarray, tries: int) -> None:
    """Vary `paths[0]` by rows of `draws`, keeping what is safer: so many `tries`, and more while a hit is likely."""
    best, trial = paths[0], paths[1]
    best_cost = _cost(field, threats, sums, best, np.inf)
    _copy(best, trial, 0)
    for attempt in range(len(draws)):
        if attempt >= tries and attempt % tries == 0 and best_cost - _standing_cost(field, best) < SAFE_ENOUGH:
            break
        start = vary(trial, field.horizon, threats, draws[attempt])
        drive(field, trial, start)
        cost = _cost(field, threats, sums, trial, best_cost)
        if cost < best_cost:
            best_cost = cost
            _copy(trial, best, start)
        else:
            _copy(best, trial, start)
