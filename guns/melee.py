"""The gun for melee. It plays every enemy forward from like moments of its past, and fires where most of them meet.

In melee a tank does not move relative to us, so its situation is described by the walls and by its nearest neighbour.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, NonNegativeFloat, create_model

from ..config.settings import Settings
from ..learn.features import feature_names, feature_type, steady_ticks
from ..learn.neighbours import add_point, nearest, new_points
from ..royale.geometry import bearing, length, relative_angle, room_ahead
from ..royale.jit import jit
from ..royale.rules import MAX_GUN_TURN, MAX_SPEED, TANK_RADIUS, bullet_speed, limit, project
from ..world.records import Floats, Point, Row, Rows, Singles, reserve
from ..world.scene import past
from ..world.world import World
from .ace.bins import scale
from .ace.play_it_forward import FRAME, PLACE, extend_trail, replay

SITUATION = feature_type(
    "speed", "acceleration", "turn_rate", "since_braking", "steadiness", "ahead_8", "ahead_20", "left_20", "ahead_45",
    "room_ahead", "room_behind", "room_left", "room_right", "nearest", "nearest_ahead", "nearest_left", "tanks",
)  # fmt: skip
FEATURES = feature_names(SITUATION)
"""Ahead and left are of the way that it drives."""
CAPACITY = 8192
TRAIL_LENGTH = 8 * CAPACITY
RIPE_TICKS = 36
"""A situation is stored once so much of its future is known."""
STALE_TICKS = 16
SLICES = 720
"""Of the whole circle."""
LEAD_VOTES = 0.04
"""The share of the votes that go to a plain lead, which decides until there are situations to go by."""

DESCRIBED, RIPENED, STORED, LAST_STEP = range(4)
"""The counts of a `Past`: scans, scans old enough to store, situations stored, and the last step on its trail."""
NEAREST_DISTANCE = 0.3
FITTED = {
    "speed": 2.24, "acceleration": 1.04, "turn_rate": 0.35, "since_braking": 0.0, "steadiness": 1.36, "ahead_8": 0.42,
    "ahead_20": 0.44, "left_20": 0.0, "ahead_45": 0.0, "room_ahead": 14.81, "room_behind": 1.68, "room_left": 3.67,
    "room_right": 5.27, "nearest": 0.0, "nearest_ahead": 2.54, "nearest_left": 0.17, "tanks": 0.0,
}  # fmt: skip

_FIELDS: dict[str, Any] = {name: (NonNegativeFloat, weight) for name, weight in FITTED.items()}
MeleeWeights: Any = create_model(
    "MeleeWeights",
    __base__=Settings,
    __doc__="How much a difference in each feature counts. Fitted by `gunrack fit melee`.",
    **_FIELDS,
)


class MeleeGunSettings(Settings):
    enabled: bool = Field(True, description="against several enemies, fire the melee gun in the place of `ace`")
    neighbours: int = Field(32, ge=1, le=1000, description="how many of the most similar past moments vote")
    kill_worth: float = Field(
        0.5, ge=0, description="the share by which a hit is worth more on a tank with no energy left"
    )
    team_focus: float = Field(0.4, ge=0, description="the share by which a hit is worth more on a teammate's target")
    weights: MeleeWeights = MeleeWeights()


class Choice(NamedTuple):
    angle: float
    chance: float
    """Of hitting any enemy, by the votes."""
    target: int
    """The enemy with the most votes there."""


class Past:
    """One enemy's."""

    def __init__(self) -> None:
        self.points, self.frames = new_points(len(FEATURES), CAPACITY), np.zeros(CAPACITY, FRAME)
        self.trail = reserve((TRAIL_LENGTH,), PLACE)
        self.unripe = np.zeros((RIPE_TICKS + 1, len(FEATURES)), np.float32), np.zeros(RIPE_TICKS + 1, FRAME)
        """By scan, in a ring. The last one is the enemy's present."""
        self.counts = np.array([0, 0, 0, -1])
        self.arrays = self.points, self.frames, self.trail, *self.unripe, self.counts


class MeleeGun:
    name = "melee"

    def __init__(self, settings: MeleeGunSettings, world: World) -> None:
        self.pasts: defaultdict[int, Past] = defaultdict(Past)
        self._settings, self._world = settings, world
        self._weights = np.array([weight for _, weight in settings.weights], np.float32)

    def observe(self) -> None:
        for enemy in self._world.scanned:
            scene = enemy.outgoing.scene
            _observe(self.pasts[enemy.id].arrays, scene.state, scene.track, self._world.crowd, enemy.id)

    def aim(self, origin: Point, wait: int, powers: Sequence[float]) -> list[Choice]:
        """For each power: the best shot that leaves from `origin`, if aimed `wait` turns from now."""
        world, settings = self._world, self._settings
        enemies = [e for e in world.enemies.values() if world.turn - e.turn <= STALE_TICKS and e.id in self.pasts]
        if not enemies:
            return []
        speeds, votes = (
            np.array([bullet_speed(power) for power in powers]),
            np.zeros((len(enemies), len(powers), SLICES), np.float32),
        )
        focus = {mate.report.target for mate in world.teammates.values() if mate.report}
        for enemy, its_votes in zip(enemies, votes, strict=True):
            shot, past = (*origin, world.turn - enemy.turn + wait + 0.5), self.pasts[enemy.id]
            _vote(past.arrays, enemy.outgoing.scene.state, self._weights, settings.neighbours, shot, speeds, its_votes)
        worth = np.array(
            [
                1 + settings.kill_worth / (1 + max(e.energy, 0) / 16) + settings.team_focus * (e.id in focus)
                for e in enemies
            ],
            np.float32,
        )
        swing = world.me.gun_direction, (wait + 1) * MAX_GUN_TURN
        return [
            Choice(angle, chance, enemies[place].id)
            for angle, chance, place in (_choose(votes, row, worth, swing) for row in range(len(powers)))
        ]


@jit
def _travel(scene: Row) -> Point:
    return project(0.0, 0.0, scene.target_direction, -1.0 if scene.target_speed < 0 else 1.0)


@jit
def _describe(scene: Row, track: Rows, crowd: Rows, enemy: int, features: Singles) -> None:
    out, (ahead_x, ahead_y) = features.view(SITUATION)[0], _travel(scene)
    x, y = scene.target_x, scene.target_y
    out.speed = abs(scene.target_speed) / MAX_SPEED
    out.acceleration = limit(abs(scene.target_speed) - abs(scene.target_speed - scene.acceleration), 1.0) / 2
    out.turn_rate = scene.turn_rate / 10
    out.since_braking = scene.since_braking / (scene.since_braking + 15)
    steady = steady_ticks(scene, track, min(40, scene.run - 1), 0.01)
    out.steadiness = steady / (steady + 10)
    out.ahead_8, _ = _moved(scene, track, 8)
    out.ahead_20, out.left_20 = _moved(scene, track, 20)
    out.ahead_45, _ = _moved(scene, track, 45)
    out.room_ahead, out.room_behind = _room(scene, ahead_x, ahead_y), _room(scene, -ahead_x, -ahead_y)
    out.room_left, out.room_right = _room(scene, -ahead_y, ahead_x), _room(scene, ahead_y, -ahead_x)
    least, to_x, to_y = np.inf, 0.0, 0.0
    for tank in crowd:
        distance = max(length(tank.x - x, tank.y - y), 1.0)
        if tank.id != enemy and distance < least:
            least, to_x, to_y = distance, (tank.x - x) / distance, (tank.y - y) / distance
    out.nearest = 300 / (least + 300)
    out.nearest_ahead, out.nearest_left = (to_x * ahead_x + to_y * ahead_y) / 2, (to_y * ahead_x - to_x * ahead_y) / 2
    out.tanks = 2 / len(crowd)


@jit
def _moved(scene: Row, track: Rows, ticks: int) -> Point:
    then, (ahead_x, ahead_y) = past(scene, track, ticks), _travel(scene)
    x, y = (scene.target_x - then.x) / (ticks * MAX_SPEED), (scene.target_y - then.y) / (ticks * MAX_SPEED)
    return x * ahead_x + y * ahead_y, y * ahead_x - x * ahead_y


@jit
def _room(scene: Row, step_x: float, step_y: float) -> float:
    room = room_ahead(scene.target_x, scene.target_y, step_x, step_y, scene.width, scene.height)
    return room / (room + 150)


@jit
def _observe(arrays: Any, state: Rows, track: Rows, crowd: Rows, enemy: int) -> None:
    points, frames, trail, situations, unripe, counts = arrays
    scene = state[0]
    counts[LAST_STEP] = extend_trail(trail, state, track, counts[LAST_STEP])
    while counts[RIPENED] < counts[DESCRIBED] and scene.step - unripe[counts[RIPENED] % len(unripe)].step >= RIPE_TICKS:
        oldest = counts[RIPENED] % len(unripe)
        counts[RIPENED] += 1
        if scene.step - unripe[oldest].step < scene.run:
            frames[add_point(points, counts[STORED], situations[oldest])] = unripe[oldest]
            counts[STORED] += 1
    frame = unripe[counts[DESCRIBED] % len(unripe)]
    frame.step, (frame.x, frame.y) = scene.step, _travel(scene)
    _describe(scene, track, crowd, enemy, situations[counts[DESCRIBED] % len(unripe)])
    counts[DESCRIBED] += 1


@jit
def _vote(
    arrays: Any,
    state: Rows,
    weights: Singles,
    most: int,
    shot: tuple[float, float, float],
    speeds: Floats,
    votes: Singles,
) -> None:
    """Fill a row of `votes` for each speed with the chance of hitting this enemy in each slice."""
    points, frames, trail, situations, _, counts = arrays
    scene, (from_x, from_y, wait) = state[0], shot
    found, distances = np.empty(most, np.int64), np.empty(most, np.float32)
    count, axis = (
        nearest(
            points, counts[STORED], situations[(counts[DESCRIBED] - 1) % len(situations)], weights, found, distances
        ),
        _travel(scene),
    )
    for row in range(len(speeds)):
        total = 1e-9
        for place in range(count):
            x, y, belief = replay(scene, axis, trail, frames[found[place]], (from_x, from_y, speeds[row], wait))
            weight = belief / (distances[place] + NEAREST_DISTANCE) ** 2
            total += weight
            _add_votes(votes[row], x, y, weight)
        lead = total * (LEAD_VOTES + 1 / (1 + count))
        ticks = length(scene.target_x - from_x, scene.target_y - from_y) / speeds[row] + wait
        x, y = project(scene.target_x, scene.target_y, scene.target_direction, scene.target_speed * ticks / 2)
        _add_votes(votes[row], x - from_x, y - from_y, lead)
        # Few votes prove little, and the best of many slices is always flattered.
        scale(votes[row], (count + 4) / (count + 16) / (total + lead))


@jit
def _add_votes(votes: Singles, x: float, y: float, weight: float) -> None:
    """A tank's width, with soft edges."""
    centre = bearing(0.0, 0.0, x, y) * SLICES / 360
    radius = max(1.5 * TANK_RADIUS / max(length(x, y), 2 * TANK_RADIUS) * SLICES / (2 * math.pi), 1.5)
    for index in range(math.ceil(centre - radius), math.floor(centre + radius) + 1):
        votes[index % SLICES] += weight * (1 - ((index - centre) / radius) ** 2)


@jit
def _choose(votes: Singles, row: int, worth: Singles, swing: Point) -> tuple[float, float, int]:
    """An angle beyond the gun's `swing` (its direction, and the degrees it can turn in time) costs the turns lost."""
    best, most, values = 0, -1.0, np.zeros(SLICES, np.float32)
    for enemy in range(len(votes)):
        for index in range(SLICES):
            values[index] += worth[enemy] * votes[enemy, row, index]
    for index in range(SLICES):
        value = values[index]
        if value > most:
            late = max(abs(relative_angle(index * 360 / SLICES - swing[0])) - swing[1], 0.0) / MAX_GUN_TURN
            value /= 1 + (0.15 + late / 14) * (late > 0)
            if value > most:
                best, most = index, value
    chance, target = 0.0, 0
    for enemy in range(len(votes)):
        chance += votes[enemy, row, best]
        if votes[enemy, row, best] > votes[target, row, best]:
            target = enemy
    return best * 360 / SLICES, min(chance, 1.0), target
