"""Leading a target: where a bullet meets a tank that carries on as it is."""

import math
from typing import NamedTuple

from ..royale.geometry import bearing, length
from ..royale.jit import jit
from ..royale.rules import MAX_SPEED, TANK_RADIUS, inside_walls, limit, max_body_turn, stop_at_walls
from ..world.records import Row, Rows

Motion = tuple[float, float, float, float]
"""Direction, speed, turn rate and acceleration. Braking ends at rest."""
Meeting = tuple[float, float, float]
"""Where the bullet meets the target (x, y), and how many ticks from now."""
Drive = tuple[float, float, float, float, float, float, float, int, float]
"""How far a target has been driven: its last two places, heading (x, y), speed and ticks; and the bullet speed."""


@jit
def head_start(scene: Row, bullet_speed: float, ticks: int, x: float, y: float) -> float:
    """Pixels between (x, y) and the middle of the segment that a bullet aimed now covers in so many ticks."""
    return length(x - scene.shooter_x, y - scene.shooter_y) - (ticks - 0.5) * bullet_speed


@jit
def _reached(scene: Row, bullet_speed: float, ticks: int, x: float, y: float) -> bool:
    """Whether there is no `head_start`, without its square root."""
    x, y, radius = x - scene.shooter_x, y - scene.shooter_y, (ticks - 0.5) * bullet_speed
    return ticks > 0 and not x * x + y * y > radius * radius


@jit
def set_off(scene: Row, motion: Motion) -> Drive:
    x, y, heading = scene.target_x, scene.target_y, math.radians(motion[0])
    return x, y, x, y, math.cos(heading), math.sin(heading), motion[1], 0, math.inf


@jit
def meet(scene: Row, motion: Motion, rebound: float, bullet_speed: float) -> Meeting:
    """Drive the target on until the bullet reaches it. It leaves a wall with `rebound` times its speed."""
    return meet_next(scene, motion, rebound, bullet_speed, set_off(scene, motion))[0]


@jit
def meet_next(scene: Row, motion: Motion, rebound: float, bullet_speed: float, drive: Drive) -> tuple[Meeting, Drive]:
    """`meet`, which carries on from the last bullet's `drive` if this one is slower."""
    from_x, from_y, x, y, step_x, step_y, speed, ticks, _ = (
        drive if bullet_speed <= drive[-1] else set_off(scene, motion)
    )
    (_, _, turn_rate, acceleration), turn, cosine, sine = motion, 0.0, 1.0, 0.0
    while not _reached(scene, bullet_speed, ticks, x, y):
        from_x, from_y, ticks = x, y, ticks + 1
        speed = limit(speed + acceleration, MAX_SPEED) if (speed + acceleration) * speed > 0 else 0.0
        x, y = x + step_x * speed, y + step_y * speed
        if not inside_walls(x, y, scene.width, scene.height):
            speed *= rebound
            step_x *= 1 if TANK_RADIUS <= x <= scene.width - TANK_RADIUS else -1
            step_y *= 1 if TANK_RADIUS <= y <= scene.height - TANK_RADIUS else -1
            x, y = stop_at_walls(from_x, from_y, x, y, scene.width, scene.height)
        allowed = limit(turn_rate, max_body_turn(speed))
        if allowed != turn:
            turn, cosine, sine = allowed, math.cos(math.radians(allowed)), math.sin(math.radians(allowed))
        step_x, step_y = step_x * cosine - step_y * sine, step_x * sine + step_y * cosine
    gap, last_gap = (
        head_start(scene, bullet_speed, ticks, x, y),
        head_start(scene, bullet_speed, ticks - 1, from_x, from_y),
    )
    overshoot = gap / (gap - last_gap)
    meeting = x + (from_x - x) * overshoot, y + (from_y - y) * overshoot, ticks - overshoot
    return meeting, (from_x, from_y, x, y, step_x, step_y, speed, ticks, bullet_speed)


@jit
def angle_to(scene: Row, meeting: Meeting) -> float:
    return bearing(scene.shooter_x, scene.shooter_y, meeting[0], meeting[1])


@jit
def lead(scene: Row, motion: Motion, rebound: float, aims: Rows) -> None:
    drive = set_off(scene, motion)
    for aim in aims:
        meeting, drive = meet_next(scene, motion, rebound, aim.bullet_speed, drive)
        aim.angle = angle_to(scene, meeting)


class Carried(NamedTuple):
    """The shares of the target's turn rate and acceleration that a lead carries on, and of its speed off a wall."""

    turn_rate: float = 0.0
    acceleration: float = 0.0
    rebound: float = 0.0


@jit
def lead_plainly(state: Rows, shares: Carried, aims: Rows) -> None:
    scene = state[0]
    turn_rate, acceleration = scene.turn_rate * shares.turn_rate, scene.acceleration * shares.acceleration
    lead(scene, (scene.target_direction, scene.target_speed, turn_rate, acceleration), shares.rebound, aims)
