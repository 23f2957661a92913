"""Looks for the safest path, by varying the best one so far. What it finds carries over from turn to turn."""

import numpy as np

from ...royale.geometry import length
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS, project
from ...world.records import Floats, Row, Rows
from ...world.shadows import new_bullet, shadow
from ..danger.slices import danger_between
from ..plan import Exposure
from ..steering import State
from .crowd import crowd_cost
from .exposure import exposure
from .foresight import hits_to_come
from .paths import LONGEST, SHORTEST, drive, vary

MOST_THREATS = 24
STANDING_CHECK_TURNS = 4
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
        total += nearness * (field.enemy_skill * (1 + hemmed_in) + nearness * nearness / 50)
        count += 1
    return field.nearness_cost * total / count


@jit
def _cost(field: Row, threats: Rows, sums: np.ndarray, path: Rows, bound: float) -> float:
    """In hits of the enemy's usual power. It gives up once past `bound`."""
    cost = _standing_cost(field, path) + BUMP_COST * (path[field.horizon].bumps - path[0].bumps)
    for threat in threats:
        if cost >= bound:
            break
        low, high = exposure(threat, path, field.horizon)
        cost += threat.weight * danger_between(sums, threat.slot, threat.scale, low, high)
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
        start = vary(trial, field.horizon, draws[attempt])
        drive(field, trial, start)
        cost = _cost(field, threats, sums, trial, best_cost)
        if cost < best_cost:
            best_cost = cost
            _copy(trial, best, start)
        else:
            _copy(best, trial, start)


@jit
def shadow_worth(exposed: Exposure, shot: tuple[int, int, float], angles: Floats) -> Floats:
    """The hits that a shot (waypoint, turn, bullet speed) at each of `angles` would spare the path by its shadows."""
    fields, all_threats, waves, sums, path = exposed
    field = fields[0]
    threats = all_threats[: field.threats]
    saved = np.zeros(len(angles))
    exposures = np.empty((len(threats), 2))
    for place in range(len(threats)):
        exposures[place, 0], exposures[place, 1] = exposure(threats[place], path, field.horizon)
    for index in range(len(angles)):
        bullet = new_bullet(path[shot[0]].x, path[shot[0]].y, angles[index], shot[2], shot[1])
        for place in range(len(threats)):
            threat, low, high = threats[place], exposures[place, 0], exposures[place, 1]
            shade_low, shade_high = shadow(bullet, waves[threat.slot])
            covered = danger_between(sums, threat.slot, threat.scale, max(low, shade_low), min(high, shade_high))
            saved[index] += threat.weight * covered
    return saved
