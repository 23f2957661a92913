"""Replays what the target did next in the past situations most like this one, by a fitted measure of likeness."""

import math
from typing import NamedTuple

import numpy as np

from ...learn.dense import dense
from ...learn.lanes import LANES, clear
from ...learn.neighbours import add_point, nearest, new_points
from ...royale.geometry import escape_angle, length
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS
from ...world.records import Row, Rows, Singles
from ...world.scene import TRACK_LENGTH, past
from .bins import BROAD, SHARP, cover, half_width, scale
from .features import PLAIN

KEY = 12
ENCODER_SIZES = (PLAIN, 32, KEY)
CAPACITY, NEIGHBOURS = 8192, 24
TRAIL_LENGTH = 2 * CAPACITY
SHARPENING = 3
OFF_FIELD_PIXELS = 12.0
"""A replay that ends this far beyond a wall counts half."""

PLACE = np.dtype([("x", "f4"), ("y", "f4"), ("run_start", "i8")], align=True)
FRAME = np.dtype([("step", "i8"), ("x", "f4"), ("y", "f4")], align=True)
"""A past situation: its step on the trail, and the way that the target faced."""
Launch = tuple[float, float, float, float]
"""A bullet's origin and speed, and the ticks from the target's last step to the middle of the bullet's first."""


class Replays(NamedTuple):
    encoder: tuple[Singles, Singles]
    points: Singles
    frames: Rows
    trail: Rows
    counts: np.ndarray
    """The situations stored, and the last step on the trail."""
    found: np.ndarray
    work: Singles


def new_replays(encoder: tuple[Singles, Singles]) -> Replays:
    memory = new_points(KEY, CAPACITY), np.zeros(CAPACITY, FRAME), np.zeros(TRAIL_LENGTH, PLACE), np.array([0, -1])
    work = np.ones((4, max(NEIGHBOURS, ENCODER_SIZES[1])), np.float32)
    return Replays(encoder, *memory, np.zeros(NEIGHBOURS, np.int64), work)


@jit
def _on_trail(trail: Rows, step: int) -> Row:
    """A trail's length is a power of 2, which spares a division."""
    return trail[np.uint64(step & len(trail) - 1)]


@jit
def extend_trail(trail: Rows, state: Rows, track: Rows, last_step: int) -> int:
    """Copy the steps after `last_step` from the short track to the long trail."""
    scene = state[0]
    for step in range(max(last_step + 1, scene.step - TRACK_LENGTH + 1), scene.step + 1):
        place, then = _on_trail(trail, step), past(scene, track, scene.step - step)
        place.x, place.y, place.run_start = then.x, then.y, scene.step - scene.run + 1
    return scene.step


@jit
def facing(scene: Row) -> tuple[float, float]:
    return math.cos(math.radians(scene.target_direction)), math.sin(math.radians(scene.target_direction))


@jit
def launch_in(scene: Row, speed: float) -> Launch:
    return scene.shooter_x, scene.shooter_y, speed, 0.5


@jit
def replay(scene: Row, axis: tuple[float, float], trail: Rows, frame: Row, shot: Launch) -> tuple[float, float, float]:
    """Where, from the shooter, a bullet meets a target that does what followed `frame`; and how far to believe it."""
    shooter_x, shooter_y, speed, wait = shot
    start = _on_trail(trail, frame.step)
    ticks = length(scene.target_x - shooter_x, scene.target_y - shooter_y) / speed + wait
    x = y = beyond = 0.0
    for _ in range(3):
        step = frame.step + int(ticks)
        before, after = _on_trail(trail, step), _on_trail(trail, step + 1)
        if step >= scene.step or after.run_start != start.run_start or scene.step - frame.step >= len(trail) - 4:
            return 1.0, 0.0, 0.0
        part = ticks - int(ticks)
        moved_x = before.x + (after.x - before.x) * part - start.x
        moved_y = before.y + (after.y - before.y) * part - start.y
        along = moved_x * frame.x + moved_y * frame.y
        across = moved_y * frame.x - moved_x * frame.y
        free_x = scene.target_x + along * axis[0] - across * axis[1]
        free_y = scene.target_y + along * axis[1] + across * axis[0]
        x = max(TANK_RADIUS, min(scene.width - TANK_RADIUS, free_x))
        y = max(TANK_RADIUS, min(scene.height - TANK_RADIUS, free_y))
        beyond = (abs(free_x - x) + abs(free_y - y)) / OFF_FIELD_PIXELS
        x, y = x - shooter_x, y - shooter_y
        ticks = length(x, y) / speed + wait
    return x, y, 1 / (1 + beyond * beyond)


@jit
def _encode(encoder: tuple[Singles, Singles], situation: Singles, work: Singles) -> None:
    """The key is left in `work[2]`."""
    dense(situation, encoder[0], work[1], True)
    dense(work[1], encoder[1], work[2], False)


@jit
def add_situations(replays: Replays, at_launch: Rows, situations: Singles, waves: Rows) -> None:
    """A situation is stored once one wave of its tick has passed, and so most of its future is known."""
    encoder, points, frames, _, counts, _, work = replays
    for wave in waves:
        if wave.bin == 0:
            _encode(encoder, situations[wave.slot], work)
            frame = frames[add_point(points, counts[0], work[2][:KEY])]
            frame.step = at_launch[wave.slot].step
            frame.x, frame.y = facing(at_launch[wave.slot])
            counts[0] += 1


@jit
def _search(replays: Replays, situation: Singles) -> tuple[int, float]:
    """Leaves the neighbours' weights in the last row of `work`."""
    encoder, points, _, _, counts, found, work = replays
    _encode(encoder, situation, work)
    key, weights, least = work[2][:KEY], work[3], 20.0
    count = nearest(points, counts[0], key, work[0], found, weights)
    for place in range(count):
        squares = 0.0
        for feature in range(KEY):
            squares += (points[found[place] // LANES, feature, found[place] % LANES] - key[feature]) ** 2
        weights[place] = math.sqrt(squares)
        least = min(least, weights[place])
    for place in range(count):
        weights[place] = math.exp(least - weights[place])
    return count, least


@jit
def play_forward(replays: Replays, scene: Row, situation: Singles, speeds: np.ndarray, opinions: Singles) -> float:
    """Fill in `BROAD` and `SHARP` for each speed. Returns the nearest situation's distance."""
    count, least = _search(replays, situation)
    trail, frames, found, weights = replays.trail, replays.frames, replays.found[:count], replays.work[3]
    axis = facing(scene)
    sight_x, sight_y = math.cos(math.radians(scene.bearing)), math.sin(math.radians(scene.bearing))
    for row in range(len(speeds)):
        escape, broad, sharp = escape_angle(speeds[row]), opinions[row, BROAD], opinions[row, SHARP]
        total, sharp_total = 1e-3, 1e-9
        clear(broad)
        clear(sharp)
        for place in range(len(found)):
            x, y, belief = replay(scene, axis, trail, frames[found[place]], launch_in(scene, speeds[row]))
            offset = math.degrees(math.atan2(y * sight_x - x * sight_y, x * sight_x + y * sight_y))
            factor, half = offset * scene.orbit / escape, half_width(length(x, y), escape)
            weight, sharp_weight = belief * weights[place], belief * weights[place] ** SHARPENING
            cover(broad, factor - half, factor + half, weight)
            cover(sharp, factor - half, factor + half, sharp_weight)
            total, sharp_total = total + weight, sharp_total + sharp_weight
        scale(broad, 1 / total)
        scale(sharp, 1 / sharp_total)
    return least
