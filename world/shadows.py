"""Bullet shadows: the angles of an enemy's wave at which its bullet would meet one of ours."""

import math
from typing import NamedTuple

import numpy as np

from ..royale.events import BulletState
from ..royale.geometry import bearing, length, relative_angle
from ..royale.jit import jit
from ..royale.rules import bullet_speed
from .records import Floats, Row, Rows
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
MAX_CLOSING_SPEED = 40.0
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
def shadow(bullet: Bullet, wave: Row) -> tuple[float, float]:
    """The offsets from the wave's bearing between which `bullet` meets it; the first is the larger if it never does.

    Only a bullet that closes on the wave's origin counts: any other is nowhere near the tank that fired it.
    """
    turn = max(bullet.turn, wave.turn + 2)
    while turn <= bullet.last_turn:
        flown = turn - bullet.turn + 1
        x, y = bullet.x + flown * bullet.step_x - wave.x, bullet.y + flown * bullet.step_y - wave.y
        near = wave_radius(wave, turn)
        gap = length(x, y) - near
        if not (gap > 0 and x * bullet.step_x + y * bullet.step_y < 0):  # so that NaN ends the loop too
            break
        turn += max(1, int(gap / MAX_CLOSING_SPEED))
        enters = (
            _entry(x, y, bullet.step_x, bullet.step_y, near + wave.bullet_speed) if gap < MAX_CLOSING_SPEED else 1.0
        )
        if enters < 1:  # they overlap in this turn alone: by the next, each is behind the other
            leaves = _entry(x, y, bullet.step_x, bullet.step_y, near)
            one = bearing(0.0, 0.0, x + enters * bullet.step_x, y + enters * bullet.step_y) - wave.bearing
            other = bearing(0.0, 0.0, x + leaves * bullet.step_x, y + leaves * bullet.step_y) - wave.bearing
            return min(relative_angle(one), relative_angle(other)), max(relative_angle(one), relative_angle(other))
    return np.inf, -np.inf


@jit
def all_shadows(bullets: Rows, wave: Row) -> Floats:
    """A row for each `shadow` that is not empty."""
    offsets, count = np.empty((len(bullets), 2)), 0
    for bullet in bullets:
        offsets[count, 0], offsets[count, 1] = shadow(bullet, wave)
        count += offsets[count, 0] < offsets[count, 1]
    return offsets[:count]
