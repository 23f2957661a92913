"""A small network's view of one shot in melee: a number for each guess factor, from what is known of all the tanks.

Fitted to where targets went, it aims our gun. Fitted to where bullets went, it gives the danger on an enemy's wave.
"""

import itertools
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...learn.dense import dense
from ...learn.factors import WIDE_BINS, WIDE_SPAN, add_bump
from ...learn.features import as_record, feature_names, feature_type, max_escape_factor, steady_ticks
from ...learn.lanes import LANES, clear, first_highest, load, smaller, sqrt, store
from ...learn.models import ModelKind
from ...royale.geometry import escape_angle, length, room_ahead
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, TANK_RADIUS, limit, project
from ...world.records import Point, Row, Rows, Singles
from ...world.scene import SCENE, look_from, past
from ..ace.bins import half_width, scale
from ..ace.play_it_forward import replay
from .past import FEATURES, STORED, Memory, moment, travel

HISTORY_TICKS = 3, 6, 10, 15, 22, 32, 48, 80
NEIGHBOURS = 3
INPUTS = feature_type(
    "flight", "nearness", "bullet_speed", "wait", "speed", "acceleration", "turn_rate", "since_braking", "steadiness",
    ("velocity", 2), ("travel", 2), ("moved", 2 * len(HISTORY_TICKS)), ("room", 8), "escape_ahead", "escape_behind",
    "wall", "second_wall", ("to_centre", 2), ("neighbours", 4 * NEIGHBOURS), ("push", 2), "shooter_rank", "target_rank",
    "rival_nearness", "rival_energy", "target_energy", "shooter_energy", "tanks", "opening", "stored", "likeness",
    "votes_peak", "votes_top", "votes_mean", "votes_spread", "lead", ("habits", len(FEATURES)),
    "doubt", "certainty", "interest", "attention", "skill", "plain_gun",
)  # fmt: skip
"""Pairs are across the line of sight and along it. The last six, and the last two curves, are only of enemy waves."""
CURVE_NAMES = "votes", "likest", "broad", "peak", "lead", "wide_lead", "head_on", "out_of_reach", "mixed", "aimed"
VOTES, LIKEST, BROAD, PEAK, LEAD, WIDE_LEAD, HEAD_ON, OUT_OF_REACH, MIXED, AIMED = range(CURVES := len(CURVE_NAMES))
KNOTS = 22
"""The network gives a line through so many points, and then a weight for each curve, which are all from 0 to 1."""
CURVE_GAIN = 4.0
LAYER_SIZES = INPUTS.itemsize // 4, 96, 64, KNOTS + CURVES
NEAREST_DISTANCE = 0.3

Shot = tuple[float, float, float, float, float]
"""Its origin's x and y, its speed, the ticks from the target's step to the middle of its first, and the `orbit`."""


class Network(NamedTuple):
    first: Singles
    second: Singles
    last: Singles


class Forecast(NamedTuple):
    network: Network
    inputs: Singles
    curves: Singles
    logits: Singles
    scenes: Rows
    work: Singles


def network_kind(name: str, shipped: Path) -> ModelKind:
    shapes = [(inputs + 1, outputs) for inputs, outputs in itertools.pairwise(LAYER_SIZES)]
    features = *feature_names(INPUTS), *CURVE_NAMES
    return ModelKind(name, shipped, dict(zip(Network._fields, shapes, strict=True)), features)


def new_forecast(kind: ModelKind, path: str) -> Forecast:
    inputs, curves, logits, work = (
        np.zeros(shape, np.float32) for shape in (LAYER_SIZES[0], (CURVES, WIDE_BINS), WIDE_BINS, (3, max(LAYER_SIZES)))
    )
    return Forecast(Network(**kind.load(path)), inputs, curves, logits, np.zeros(1, SCENE), work)


@jit
def _seen(scene: Row, x: float, y: float) -> Point:
    """A vector's parts across the line of sight, positive the way of the orbit, and along it."""
    sight_x, sight_y = scene.target_x - scene.shooter_x, scene.target_y - scene.shooter_y
    return scene.orbit * (y * sight_x - x * sight_y) / scene.distance, (x * sight_x + y * sight_y) / scene.distance


@jit
def _describe_motion(out: Row, scene: Row, track: Rows) -> None:
    speed, (ahead_x, ahead_y) = abs(scene.target_speed) / MAX_SPEED, travel(scene)
    across, along = _seen(scene, ahead_x, ahead_y)
    out.travel[0], out.travel[1], out.velocity[0], out.velocity[1] = across, along, across * speed, along * speed
    out.speed, out.turn_rate = speed, scene.orbit * scene.turn_rate / 6
    out.acceleration = limit(abs(scene.target_speed) - abs(scene.target_speed - scene.acceleration), 1.0)
    out.since_braking = 15 / (scene.since_braking + 15)
    out.steadiness = 10 / (steady_ticks(scene, track, min(40, scene.run - 1), 0.01) + 10)
    later, later_ticks = past(scene, track, 0), 0
    for index, ticks in enumerate(HISTORY_TICKS):
        then, reach = past(scene, track, ticks), (ticks - later_ticks) * MAX_SPEED
        across, along = _seen(scene, later.x - then.x, later.y - then.y)
        out.moved[2 * index], out.moved[2 * index + 1] = across / reach, along / reach
        later, later_ticks = then, ticks


@jit
def _describe_walls(out: Row, scene: Row, speed: float) -> None:
    x, y = scene.target_x, scene.target_y
    for index in range(8):
        step_x, step_y = project(0.0, 0.0, scene.bearing + scene.orbit * 45 * index, 1.0)
        out.room[index] = 300 / (max(room_ahead(x, y, step_x, step_y, scene.width, scene.height), 0.0) + 120) - 1
    out.escape_ahead = max_escape_factor(scene, speed, scene.orbit)
    out.escape_behind = max_escape_factor(scene, speed, -scene.orbit)
    by_side, by_end = abs(min(x, scene.width - x)), abs(min(y, scene.height - y))
    out.wall, out.second_wall = 150 / (min(by_side, by_end) + 80), 200 / (max(by_side, by_end) + 120)
    out.to_centre[0], out.to_centre[1] = _seen(scene, 1 - 2 * x / scene.width, 1 - 2 * y / scene.height)


@jit
def _weakness(tank: Row) -> float:
    return 15 / (max(tank.energy, 0.0) + 15)


@jit
def _describe_crowd(out: Row, scene: Row, crowd: Rows, target: int, shooter: int) -> None:
    nearer_to_target = nearer_to_shooter = 0
    push_x = push_y = rival_nearness = 0.0
    for tank in crowd:
        if tank.id == shooter:
            out.shooter_energy = _weakness(tank)
        if tank.id == target:
            out.target_energy = _weakness(tank)
        if tank.id in (target, shooter):
            continue
        x, y = tank.x - scene.target_x, tank.y - scene.target_y
        distance = max(length(x, y), TANK_RADIUS)
        from_shooter = length(tank.x - scene.shooter_x, tank.y - scene.shooter_y)
        nearer_to_target += distance < scene.distance
        nearer_to_shooter += from_shooter < scene.distance
        push_x, push_y = push_x - x / distance**3, push_y - y / distance**3
        if scene.distance / (scene.distance + from_shooter) > rival_nearness:
            rival_nearness, out.rival_energy = scene.distance / (scene.distance + from_shooter), _weakness(tank)
        rank = 0
        for other in crowd:
            if other.id not in (target, shooter, tank.id):
                rank += length(other.x - scene.target_x, other.y - scene.target_y) < distance
        if rank < NEIGHBOURS:
            nearness = 400 / (distance + 200)
            across, along = _seen(scene, x * nearness / distance, y * nearness / distance)
            out.neighbours[4 * rank], out.neighbours[4 * rank + 1] = across, along
            out.neighbours[4 * rank + 2], out.neighbours[4 * rank + 3] = nearness, _weakness(tank)
    strength = 1 / (length(push_x, push_y) + 400.0**-2)
    out.push[0], out.push[1] = _seen(scene, push_x * strength, push_y * strength)
    out.shooter_rank, out.target_rank = 1 / (1 + nearer_to_target), 1 / (1 + nearer_to_shooter)
    out.rival_nearness = limit(10 * (rival_nearness - 0.5), 2.0)
    out.tanks, out.opening = min(len(crowd), 12) / 5 - 1, 100 / (max(scene.turn, 0) + 70)


@jit
def _add(curve: Singles, factor: float, radius: float, height: float) -> None:
    add_bump(curve, WIDE_BINS, WIDE_SPAN, limit(factor, WIDE_SPAN), radius, height, 1)


@jit
def _factor(scene: Row, x: float, y: float, escape: float) -> float:
    across, along = _seen(scene, x, y)
    return math.degrees(math.atan2(across, along)) / escape


@jit
def _draw_votes(out: Row, curves: Singles, scene: Row, memory: Memory, count: int, shot: Shot) -> None:
    """Where the shot would meet the target, if that did again what followed each of the likest moments."""
    escape, axis = escape_angle(shot[2]), travel(scene)
    radius, total, sharp_total, mean, squares, likeness = (
        1.4 * half_width(scene.distance, escape),
        1e-3,
        1e-9,
        0.0,
        0.0,
        0.0,
    )
    for place in range(count):
        x, y, belief = replay(scene, axis, memory.trail, memory.frames[memory.found[place]], shot[:4])
        weight, factor = 1 / (memory.distances[place] + NEAREST_DISTANCE) ** 2, _factor(scene, x, y, escape)
        _add(curves[VOTES], factor, radius, belief * weight)
        _add(curves[BROAD], factor, radius + 0.2, belief * weight)
        _add(curves[LIKEST], factor, radius, belief * weight**4)
        total, sharp_total = total + belief * weight, sharp_total + belief * weight**4
        mean, squares = mean + belief * weight * factor, squares + belief * weight * factor * factor
        likeness = max(likeness, weight)
    scale(curves[VOTES], 1 / total)
    scale(curves[BROAD], 1 / total)
    scale(curves[LIKEST], 1 / sharp_total)
    peak = first_highest(curves[VOTES])
    out.votes_top, out.votes_mean = 2 * curves[VOTES, peak], limit(mean / total, 2.0)
    out.votes_peak = ((peak + 0.5) * 2 / WIDE_BINS - 1) * WIDE_SPAN if count else 0.0
    out.votes_spread = 2 * min(math.sqrt(max(squares / total - (mean / total) ** 2, 0.0)), 1.0)
    out.stored, out.likeness = math.log(min(memory.counts[STORED], 8000) + 20) / 2 - 3, math.log(likeness + 0.05) / 2
    _add(curves[PEAK], out.votes_peak, radius + 0.05, 1.0)
    for curve in (VOTES, BROAD, LIKEST):
        for first in range(0, WIDE_BINS, LANES):
            store(curves[curve], first, smaller(sqrt(load(curves[curve], first)), 1))


@jit
def _draw_plain(out: Row, curves: Singles, scene: Row, shot: Shot) -> None:
    escape, ticks, x, y = escape_angle(shot[2]), scene.distance / shot[2] + shot[3], 0.0, 0.0
    for _ in range(3):
        x, y = project(scene.target_x, scene.target_y, scene.target_direction, scene.target_speed * ticks)
        x = max(TANK_RADIUS, min(scene.width - TANK_RADIUS, x)) - shot[0]
        y = max(TANK_RADIUS, min(scene.height - TANK_RADIUS, y)) - shot[1]
        ticks = length(x, y) / shot[2] + shot[3]
    out.lead, radius = limit(_factor(scene, x, y, escape), 2.0), 1.2 * half_width(scene.distance, escape)
    _add(curves[LEAD], out.lead, radius, 1.0)
    _add(curves[WIDE_LEAD], out.lead, radius + 0.25, 1.0)
    _add(curves[HEAD_ON], 0.0, radius, 1.0)
    for index in range(WIDE_BINS):
        factor = ((index + 0.5) * 2 / WIDE_BINS - 1) * WIDE_SPAN
        beyond = abs(factor) - (out.escape_ahead if factor > 0 else out.escape_behind)
        curves[OUT_OF_REACH, index] = max(0.0, min(1.0, 0.5 + beyond / (0.3 + 2 * radius)))


@jit
def describe_shot(
    forecast: Forecast, memory: Memory, count: int, scans_ago: int, crowd: Rows, ids: tuple[int, int], shot: Shot
) -> None:
    """Fill the inputs and the curves. `count` is from `find_like`, and `ids` are the target's and the shooter's."""
    out, curves = as_record(forecast.inputs, INPUTS), forecast.curves
    clear(forecast.inputs)
    forecast.scenes[0] = memory.scenes[moment(memory, scans_ago)]
    scene = forecast.scenes[0]
    look_from(scene, shot[0], shot[1])
    scene.orbit, scene.distance = shot[4], max(scene.distance, 1.0)
    out.flight, out.nearness = min((scene.distance / shot[2] + shot[3]) / 35 - 1, 2.0), 600 / (scene.distance + 200) - 1
    out.bullet_speed, out.wait = (shot[2] - 15) / 3, min(shot[3] / 5, 3.0)
    for curve in range(CURVES):
        clear(curves[curve])
    for index in range(len(FEATURES)):
        out.habits[index] = 2 * memory.habits[index]
    _describe_motion(out, scene, memory.track)
    _describe_walls(out, scene, shot[2])
    _describe_crowd(out, scene, crowd, ids[0], ids[1])
    _draw_votes(out, curves, scene, memory, count, shot)
    _draw_plain(out, curves, scene, shot)


@jit
def run_network(forecast: Forecast) -> None:
    """Fill the logits."""
    network, inputs, curves, logits, _, work = forecast
    dense(inputs, network.first, work[0], True)
    dense(work[0], network.second, work[1], True)
    dense(work[1], network.last, work[2], False)
    for index in range(WIDE_BINS):
        place = (index + 0.5) * (KNOTS - 1) / WIDE_BINS
        logits[index] = work[2, int(place)] + (work[2, int(place) + 1] - work[2, int(place)]) * (place - int(place))
    for first in range(0, WIDE_BINS, LANES):
        sums = load(logits, first)
        for curve in range(CURVES):
            sums += CURVE_GAIN * work[2, KNOTS + curve] * load(curves[curve], first)
        store(logits, first, sums)
