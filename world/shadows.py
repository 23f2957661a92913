"""Bullet shadows: the angles of an enemy's wave at which its bullet would meet one of ours."""

import math
from typing import NamedTuple

import numpy as np

from ..royale.events import BulletState
from ..royale.geometry import bearing, relative_angle
from ..royale.jit import jit
from ..royale.rules import bullet_speed
from .records import Floats, Point, Row, Rows
from .waves import wave_radius


class Bullet(NamedTuple):
    x: float  # where it left from
    y: float
    step_x: float  # its velocity
    step_y: float
    turn: int  # the first in which it flies
    last_turn: int


BULLET = np.dtype(list(Bullet.__annotations__.items()), align=True)
FAR_FUTURE = 1 << 40
BULLETS_KEPT = 16


class OurBullets:
    """The latest that our side fired in this round. One that has ended still shades the waves that it crossed."""

    def __init__(self) -> None:
        self.rows: Rows = np.zeros(BULLETS_KEPT, BULLET)
        self._fired = 0
        self._rows_by_id: dict[int, int] = {}

    def clear(self) -> None:
        self.rows["last_turn"], self._rows_by_id = -1, {}

    def add(self, bullet: BulletState, turn: int) -> None:
        row = self._fired % BULLETS_KEPT
        self._fired += 1
        self._rows_by_id[bullet.bullet_id] = self._fired
        self.rows[row] = new_bullet(bullet.x, bullet.y, bullet.direction, bullet_speed(bullet.power), turn)

    def end(self, bullet_id: int, turn: int) -> None:
        if (number := self._rows_by_id.pop(bullet_id, 0)) > max(self._fired - BULLETS_KEPT, 0):
            self.rows["last_turn"][(number - 1) % BULLETS_KEPT] = turn


@jit
def new_bullet(x: float, y: float, direction: float, speed: float, turn: int) -> Bullet:
    radians = math.radians(direction)
    return Bullet(x, y, speed * math.cos(radians), speed * math.sin(radians), turn, FAR_FUTURE)


@jit
def _entry(x: float, y: float, step_x: float, step_y: float, radius: float) -> float:
    """The share of a step from (x, y) that is still outside `radius`, for a step that closes on the origin."""
    along, step_squared = x * step_x + y * step_y, step_x * step_x + step_y * step_y
    discriminant = along * along - step_squared * (x * x + y * y - radius * radius)
    return max(0.0, min(1.0, (-along - math.sqrt(discriminant)) / step_squared)) if discriminant > 0 else 1.0


@jit
def crossing(at: Point, step: Point, near: float, bullet_speed: float) -> tuple[int, Point, Point]:
    """Where a bullet lies across a wave from the origin: in how many turns (-1 for never), and between which points.

    Its next step starts `at`, and the wave's at the radius `near`. They overlap in one turn alone, since by the next
    each is behind the other. Only a bullet that closes on the origin counts: any other is nowhere near its own tank.
    """
    (x, y), (step_x, step_y) = at, step
    along, gap = x * step_x + y * step_y, x * x + y * y - near * near
    half = near * bullet_speed - along
    root = half * half - (step_x * step_x + step_y * step_y - bullet_speed * bullet_speed) * gap
    if not (gap > 0 and along < 0 and root > 0):
        return -1, at, at
    turns = int(gap / (half + math.sqrt(root)))
    x, y, near = x + turns * step_x, y + turns * step_y, near + turns * bullet_speed
    if x * step_x + y * step_y >= 0:
        return -1, at, at
    enters, leaves = _entry(x, y, step_x, step_y, near + bullet_speed), _entry(x, y, step_x, step_y, near)
    return turns, (x + enters * step_x, y + enters * step_y), (x + leaves * step_x, y + leaves * step_y)


@jit
def shadow(bullet: Bullet, wave: Row) -> Point:
    """The offsets from the wave's bearing between which `bullet` meets it; the first is the larger if it never does."""
    turn = max(bullet.turn, wave.turn + 2)
    flown = turn - bullet.turn + 1
    at = bullet.x + flown * bullet.step_x - wave.x, bullet.y + flown * bullet.step_y - wave.y
    turns, enters, leaves = crossing(at, (bullet.step_x, bullet.step_y), wave_radius(wave, turn), wave.bullet_speed)
    if turns < 0 or turn + turns > bullet.last_turn:
        return np.inf, -np.inf
    one = relative_angle(bearing(0.0, 0.0, enters[0], enters[1]) - wave.bearing)
    other = relative_angle(bearing(0.0, 0.0, leaves[0], leaves[1]) - wave.bearing)
    return min(one, other), max(one, other)


@jit
def all_shadows(bullets: Rows, wave: Row) -> Floats:
    """A row for each `shadow` that is not empty."""
    offsets, count = np.empty((len(bullets), 2)), 0
    for bullet in bullets:
        offsets[count, 0], offsets[count, 1] = shadow(bullet, wave)
        count += offsets[count, 0] < offsets[count, 1]
    return offsets[:count]
