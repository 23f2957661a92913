"""Replays what the target did next in the past situations most like this one, by a fitted measure of likeness."""

import math

import numpy as np

from ...royale.geometry import escape_angle, length
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS
from ..neighbours import BLOCK, add_point, nearest, new_points
from ..scene import TRACK_LENGTH, Row, Rows, past
from .bins import cover, half_width, scale
from .dense import Singles, dense
from .features import SITUATION

KEY = 12
ENCODER_SIZES = (SITUATION, 32, KEY)
TRAIL_LENGTH = 1 << 16
SHARPENING = 3
OFF_FIELD_PIXELS = 12.0
"""A replay that ends this far beyond a wall counts half."""

PLACE = np.dtype([("x", "f4"), ("y", "f4"), ("run_start", "i8")], align=True)
FRAME = np.dtype([("step", "i8"), ("x", "f4"), ("y", "f4"), ("mirror", "f4")], align=True)
"""The axis along which a situation's future is measured."""


class Precedents:
    """With `orbital`, a future is turned and mirrored to fit the line of sight; without, turned to fit the body."""

    def __init__(self, encoder: tuple[Singles, Singles], orbital: bool, capacity: int, neighbours: int) -> None:
        self._encoder, self._orbital = encoder, orbital
        self._points = new_points(KEY, capacity)
        self._frames = np.zeros(capacity, FRAME)
        self._added = 0
        self._found = np.zeros(neighbours, np.int64)
        self._work = np.ones((4, max(neighbours, ENCODER_SIZES[1])), np.float32)

    def learn(self, at_launch: Rows, situations: Singles, waves: Rows) -> None:
        self._added = _add(
            self._encoder,
            self._points,
            self._frames,
            self._added,
            self._work,
            self._orbital,
            at_launch,
            situations,
            waves,
        )

    def opine(
        self, scene: Rows, situation: Singles, trail: Rows, speeds: np.ndarray, opinions: Singles, member: int
    ) -> float:
        """Fill `member` of each speed's opinions, and the next with a sharper one. Returns the nearest's distance."""
        count, least = _search(self._encoder, self._points, self._added, situation, self._found, self._work)
        found, weights = self._found[:count], self._work[3]
        _replay_all(scene, self._orbital, trail, self._frames, found, weights, speeds, opinions, member)
        return least


@jit
def extend_trail(trail: Rows, state: Rows, track: Rows, last_step: int) -> int:
    """Copy the steps after `last_step` from the short track to the long trail."""
    scene = state[0]
    for step in range(max(last_step + 1, scene.step - TRACK_LENGTH + 1), scene.step + 1):
        place, then = trail[step % len(trail)], past(scene, track, scene.step - step)
        place.x, place.y, place.run_start = then.x, then.y, scene.step - scene.run + 1
    return scene.step


@jit
def frame_of(scene: Row, orbital: bool) -> tuple[float, float, float]:
    direction = math.radians(scene.bearing if orbital else scene.target_direction)
    return math.cos(direction), math.sin(direction), scene.orbit if orbital else 1.0


@jit
def replay(
    scene: Row, axis: tuple[float, float, float], trail: Rows, frame: Row, speed: float
) -> tuple[float, float, float]:
    """Where, from the shooter, a bullet meets a target that does what followed `frame`; and how far to believe it."""
    start = trail[frame.step % TRAIL_LENGTH]
    ticks = scene.distance / speed + 0.5
    x = y = beyond = 0.0
    for _ in range(3):
        step = frame.step + int(ticks)
        before, after = trail[step % TRAIL_LENGTH], trail[(step + 1) % TRAIL_LENGTH]
        if step >= scene.step or after.run_start != start.run_start or scene.step - frame.step >= TRAIL_LENGTH - 4:
            return 1.0, 0.0, 0.0
        part = ticks - int(ticks)
        moved_x = before.x + (after.x - before.x) * part - start.x
        moved_y = before.y + (after.y - before.y) * part - start.y
        along = moved_x * frame.x + moved_y * frame.y
        across = (moved_y * frame.x - moved_x * frame.y) * frame.mirror * axis[2]
        free_x = scene.target_x + along * axis[0] - across * axis[1]
        free_y = scene.target_y + along * axis[1] + across * axis[0]
        x = max(TANK_RADIUS, min(scene.width - TANK_RADIUS, free_x))
        y = max(TANK_RADIUS, min(scene.height - TANK_RADIUS, free_y))
        beyond = (abs(free_x - x) + abs(free_y - y)) / OFF_FIELD_PIXELS
        x, y = x - scene.shooter_x, y - scene.shooter_y
        ticks = length(x, y) / speed + 0.5
    return x, y, 1 / (1 + beyond * beyond)


@jit
def _encode(encoder: tuple[Singles, Singles], situation: Singles, work: Singles) -> Singles:
    rectify = len(situation) > 0
    dense(situation, encoder[0], work[1], rectify)
    dense(work[1], encoder[1], work[2], not rectify)
    return work[2][:KEY]


@jit
def _add(
    encoder: tuple[Singles, Singles],
    points: Singles,
    frames: Rows,
    added: int,
    work: Singles,
    orbital: bool,
    at_launch: Rows,
    situations: Singles,
    waves: Rows,
) -> int:
    """A situation becomes a precedent once one wave of its tick has passed, and so most of its future is known."""
    for wave in waves:
        if wave.bin == 0:
            frame = frames[add_point(points, added, _encode(encoder, situations[wave.slot], work))]
            frame.step = at_launch[wave.slot].step
            frame.x, frame.y, frame.mirror = frame_of(at_launch[wave.slot], orbital)
            added += 1
    return added


@jit
def _search(
    encoder: tuple[Singles, Singles], points: Singles, added: int, situation: Singles, found: np.ndarray, work: Singles
) -> tuple[int, float]:
    """Leaves the neighbours' weights in the last row of `work`."""
    key, weights, least = _encode(encoder, situation, work), work[3], 20.0
    count = nearest(points, added, key, work[0], found, weights)
    for place in range(count):
        squares = 0.0
        for feature in range(KEY):
            squares += (points[found[place] // BLOCK, feature, found[place] % BLOCK] - key[feature]) ** 2
        weights[place] = math.sqrt(squares)
        least = min(least, weights[place])
    for place in range(count):
        weights[place] = math.exp(least - weights[place])
    return count, least


@jit
def _replay_all(
    scenes: Rows,
    orbital: bool,
    trail: Rows,
    frames: Rows,
    found: np.ndarray,
    weights: Singles,
    speeds: np.ndarray,
    opinions: Singles,
    member: int,
) -> None:
    scene = scenes[0]
    axis = frame_of(scene, orbital)
    sight_x, sight_y = math.cos(math.radians(scene.bearing)), math.sin(math.radians(scene.bearing))
    for row in range(len(speeds)):
        escape, broad, sharp = escape_angle(speeds[row]), opinions[row, member], opinions[row, member + 1]
        total, sharp_total = 1e-3, 1e-9
        scale(broad, 0.0)
        scale(sharp, 0.0)
        for place in range(len(found)):
            x, y, belief = replay(scene, axis, trail, frames[found[place]], speeds[row])
            offset = math.degrees(math.atan2(y * sight_x - x * sight_y, x * sight_x + y * sight_y))
            factor, half = offset * scene.orbit / escape, half_width(length(x, y), escape)
            weight, sharp_weight = belief * weights[place], belief * weights[place] ** SHARPENING
            cover(broad, factor - half, factor + half, weight)
            cover(sharp, factor - half, factor + half, sharp_weight)
            total, sharp_total = total + weight, sharp_total + sharp_weight
        scale(broad, 1 / total)
        scale(sharp, 1 / sharp_total)
