"""Minimum-risk movement: the classic way to drive in melee, which sees no waves."""

import math

import numpy as np

from ..royale.geometry import bearing, length
from ..royale.jit import jit
from ..royale.rules import MAX_SPEED, limit
from ..world.records import Point
from ..world.world import World
from .plan import Plan
from .settings import MeleeSettings
from .steering import clear_of_walls, head_for

WALL_GAP = 32.0
TRIES = 12
TRAIL_TURNS = (12, 30)
"""Where we were so long ago is where head-on bullets are arriving now."""
TEAMMATE_MENACE = 0.1
SHARP_TURN_DEGREES = 45.0


class MinimumRisk:
    def __init__(self, settings: MeleeSettings, rng: np.random.Generator) -> None:
        self.destination = 0.0, 0.0
        self._settings = settings
        self._rng = rng
        self._trail = np.zeros((max(TRAIL_TURNS) + 1, 2))

    def plan(self, world: World) -> Plan:
        me, turn, settings = world.me, world.turn, self._settings
        if world.new_round:
            self._trail[:], self.destination = (me.x, me.y), (me.x, me.y)
        self._trail[turn % len(self._trail)] = me.x, me.y
        tanks = [(t.x, t.y, min(0.5 + t.energy / max(me.energy, 1.0), 2.5)) for t in world.enemies.values()]
        tanks += [(mate.x, mate.y, TEAMMATE_MENACE) for mate in world.teammates.values()]
        if not tanks:
            return Plan()
        trail = self._trail[[(turn - ago) % len(self._trail) for ago in TRAIL_TURNS]]
        costs = settings.head_on_cost, settings.nearest_cost, settings.trail_cost
        steps = self._rng.random((TRIES, 2)) * (2 * math.pi, settings.stride / 2) + (0, settings.stride / 2)
        self.destination = _safest((me.x, me.y), self.destination, steps, (np.array(tanks), trail, costs), world.arena)
        target_speed, turn_rate = head_for(me.direction, bearing(me.x, me.y, *self.destination))
        if abs(turn_rate) > SHARP_TURN_DEGREES:
            target_speed = limit(target_speed, MAX_SPEED / 2)
        return Plan(clear_of_walls(me.x, me.y, me.direction, me.speed, target_speed, world.arena), turn_rate)


Perils = tuple[np.ndarray, np.ndarray, tuple[float, float, float]]
"""Tanks (x, y, menace), our trail (x, y), and the three costs of `MeleeSettings`."""


@jit
def _risk(here: Point, there: Point, perils: Perils) -> float:
    tanks, trail, (head_on_cost, nearest_cost, trail_cost) = perils
    way_x, way_y = there[0] - here[0], there[1] - here[1]
    stride, risk = max(length(way_x, way_y), 1.0), 0.0
    for index in range(len(tanks)):
        x, y, menace = tanks[index, 0], tanks[index, 1], tanks[index, 2]
        distance = max(length(there[0] - x, there[1] - y), 1.0)
        halfway = max(length(here[0] + way_x / 2 - x, here[1] + way_y / 2 - y), 1.0)
        nearer_tanks = 0
        for other in range(len(tanks)):
            nearer_tanks += other != index and length(tanks[other, 0] - x, tanks[other, 1] - y) < 0.9 * distance
        along_sight = abs(way_x * (here[0] - x) + way_y * (here[1] - y)) / max(
            stride * length(here[0] - x, here[1] - y), 1.0
        )
        attention = 1 / (1 + nearer_tanks) ** 2
        exposed = 1 + attention * (nearest_cost + head_on_cost * (1 + nearest_cost) * along_sight)
        risk += menace * exposed * (2 / distance**2 + 1 / halfway**2)
    for index in range(len(trail)):
        risk *= 1 + trail_cost * 2 / (1 + (length(there[0] - trail[index, 0], there[1] - trail[index, 1]) / 60) ** 2)
    return risk


@jit
def _safest(here: Point, destination: Point, steps: np.ndarray, perils: Perils, arena: Point) -> Point:
    """The least risky of the present destination, unless we are there, and each step (radians, length) from here."""
    arrived = length(destination[0] - here[0], destination[1] - here[1]) < 3 * MAX_SPEED
    least = np.inf if arrived else 0.85 * _risk(here, destination, perils)  # dithering is the riskiest course of all
    for index in range(len(steps)):
        x = max(WALL_GAP, min(arena[0] - WALL_GAP, here[0] + steps[index, 1] * math.cos(steps[index, 0])))
        y = max(WALL_GAP, min(arena[1] - WALL_GAP, here[1] + steps[index, 1] * math.sin(steps[index, 0])))
        risk = _risk(here, (x, y), perils)
        if risk < least and length(x - here[0], y - here[1]) > steps[index, 1] / 2:
            least, destination = risk, (x, y)
    return destination
