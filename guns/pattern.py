"""The pattern matcher."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ..config.settings import Settings
from ..learn.lanes import clear
from ..learn.neighbours import Search, add_point, capacity_of, nearest, new_points
from ..royale.jit import jit
from ..royale.rules import MAX_SPEED, TANK_RADIUS, inside_walls
from ..world.records import Row, Rows, Singles, reserve
from ..world.scene import LONGEST_BRIDGED_GAP, Scene, past
from .gun import Aims, Game, Gun, KernelCall, compiled
from .lead import Meeting, angle_to, head_start
from .linear import linear_meeting

WINDOWS = 6
"""Recent movement is the mean speed and turn of the last tick, the one before, the 2 before those, 4, 8 and 16."""
SHORTEST_FUTURE = 24
"""A moment can be matched once so many ticks have followed it."""

MOMENT = np.dtype(
    [("step", "i8"), ("run", "i8"), ("x", "f8"), ("y", "f8"), ("direction", "f8"), ("forward", "f8"), ("hand", "f8")]
)
"""A step of the target. Matches may be mirrored: `forward` is -1 if it last drove backwards, `hand` is its orbit."""


class PatternSettings(Settings):
    memory: int = Field(8192, ge=1024, le=1_000_000, description="how many of the latest turns are kept")
    candidates: int = Field(4, ge=1, le=100, description="how many matches are tried, best first")
    turn_weight: float = Field(
        0.4,
        ge=0,
        description="what a degree of difference in turning costs, where a pixel of difference in speed costs 1",
    )
    fading: float = Field(
        0.6, gt=0, description="how much each stretch of a match counts, relative to the stretch after it"
    )


class Memory(NamedTuple):
    history: Rows
    points: Singles
    added: NDArray[np.int64]
    step_of_point: NDArray[np.int64]
    features: Singles


class Pattern(Gun):
    """Replays what followed the best match of the target's recent movement; leads as `linear` until there is one."""

    name = "pattern"
    Settings = PatternSettings

    def __init__(self, settings: PatternSettings, game: Game) -> None:
        super().__init__(settings, game)
        window_weights = settings.fading ** np.arange(WINDOWS)
        weights = np.outer(window_weights / window_weights.sum(), [1, settings.turn_weight]).astype("f4").ravel()
        self._search = weights, np.zeros(settings.candidates, np.int64), np.zeros(settings.candidates, np.float32)
        points = new_points(2 * WINDOWS, settings.memory)
        history = reserve((2 * capacity_of(points),), MOMENT)  # not every step becomes a point
        steps = np.zeros(capacity_of(points), np.int64)
        self._memory = Memory(history, points, np.zeros(1, np.int64), steps, np.zeros(2 * WINDOWS, np.float32))

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return _observe, self._memory, scene.state, scene.track

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return _aim, self._memory, scene.state, scene.track, self._search, aims.rows


@jit
def _recent_movement(scene: Row, track: Rows, moment: Row, features: Singles) -> None:
    start = 0
    clear(features)
    for window in range(WINDOWS):
        end = 1 << window
        for ticks_before in range(start, end):
            step = past(scene, track, scene.step - moment.step + ticks_before)
            features[2 * window] += step.speed * moment.forward / (end - start)
            features[2 * window + 1] += step.turn_rate * moment.hand / (end - start)
        start = end


@jit
def _observe(memory: Memory, state: Rows, track: Rows) -> None:
    scene, (history, points, added, step_of_point, features) = state[0], memory
    unrecorded = 1  # more after a missed scan
    while unrecorded < min(scene.run, LONGEST_BRIDGED_GAP + 1):
        if history[(scene.step - unrecorded) % len(history)].step == scene.step - unrecorded:
            break
        unrecorded += 1
    for ticks_ago in range(unrecorded - 1, -1, -1):
        step, moment = past(scene, track, ticks_ago), history[(scene.step - ticks_ago) % len(history)]
        moment.step, moment.run = scene.step - ticks_ago, scene.run - ticks_ago
        moment.x, moment.y, moment.direction, moment.hand = step.x, step.y, step.direction, scene.orbit
        last_forward = history[(moment.step - 1) % len(history)].forward
        moment.forward = math.copysign(1.0, step.speed if step.speed != 0 else last_forward)
        if moment.run > SHORTEST_FUTURE:
            ripe = history[(moment.step - SHORTEST_FUTURE) % len(history)]
            _recent_movement(scene, track, ripe, features)
            step_of_point[add_point(points, added[0], features)] = ripe.step
            added[0] += 1


@jit
def _replay(scene: Row, history: Rows, match: int, bullet_speed: float) -> tuple[Meeting, int]:
    """Move the target as it moved after step `match`. Also counts the ticks that were made up or out of the field."""
    now, then = history[scene.step % len(history)], history[match % len(history)]
    cosine_then, sine_then = math.cos(math.radians(then.direction)), math.sin(math.radians(then.direction))
    cosine, sine = math.cos(math.radians(now.direction)), math.sin(math.radians(now.direction))
    along_sign = now.forward * then.forward
    across_sign = along_sign * now.hand * then.hand
    x, y, from_x, from_y, step_x, step_y = now.x, now.y, now.x, now.y, 0.0, 0.0
    ticks, flaws, last, index = 0, 0, then, match % len(history)
    gap = last_gap = head_start(scene, bullet_speed, 0, x, y)
    while gap > 0:
        from_x, from_y, last_gap, ticks = x, y, gap, ticks + 1
        index = index + 1 if index + 1 < len(history) else 0
        moment = history[index]
        if moment.step == match + ticks and moment.run == then.run + ticks and last.step == moment.step - 1:
            along = along_sign * ((moment.x - last.x) * cosine_then + (moment.y - last.y) * sine_then)
            across = across_sign * ((moment.y - last.y) * cosine_then - (moment.x - last.x) * sine_then)
            step_x, step_y, last = along * cosine - across * sine, along * sine + across * cosine, moment
        else:
            flaws += 1
        x, y = x + step_x, y + step_y
        if not inside_walls(x, y, scene.width, scene.height):
            inside_x = max(TANK_RADIUS, min(scene.width - TANK_RADIUS, x))
            inside_y = max(TANK_RADIUS, min(scene.height - TANK_RADIUS, y))
            flaws += abs(x - inside_x) + abs(y - inside_y) > MAX_SPEED / 4  # grazing a wall is no flaw
            x, y = inside_x, inside_y
        gap = head_start(scene, bullet_speed, ticks, x, y)
    overshoot = gap / (gap - last_gap)
    return (x + (from_x - x) * overshoot, y + (from_y - y) * overshoot, ticks - overshoot), flaws


@jit
def _aim(memory: Memory, state: Rows, track: Rows, search: Search, aims: Rows) -> None:
    scene, (history, points, added, step_of_point, recent), (weights, found, costs) = state[0], memory, search
    _recent_movement(scene, track, history[scene.step % len(history)], recent)
    count = nearest(points, added[0], recent, weights, found, costs)
    for place in range(1, count):
        for later in range(place, 0, -1):
            if costs[later] < costs[later - 1]:
                costs[later], costs[later - 1] = costs[later - 1], costs[later]
                found[later], found[later - 1] = found[later - 1], found[later]
    for aim in aims:
        fewest_flaws = math.inf
        for place in range(count):
            meeting, flaws = _replay(scene, history, step_of_point[found[place]], aim.bullet_speed)
            if flaws < fewest_flaws:
                fewest_flaws, aim.angle, aim.confidence = flaws, angle_to(scene, meeting), 1 / (1 + costs[place])
            if flaws == 0:
                break
        if count == 0:
            aim.angle, aim.confidence = angle_to(scene, linear_meeting(scene, aim.bullet_speed)), 0.0
