"""Leading a target: where a bullet meets a tank that carries on as it is."""

import math

from ..royale.geometry import bearing, length
from ..royale.jit import jit
from ..royale.rules import MAX_SPEED, TANK_RADIUS, inside_walls, limit, max_body_turn, stop_at_walls
from ..world.records import Row

Motion = tuple[float, float, float, float]
"""Direction, speed, turn rate and acceleration. Braking ends at rest."""
Meeting = tuple[float, float, float]
"""Where the bullet meets the target (x, y), and how many ticks from now."""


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
def meet(scene: Row, motion: Motion, rebound: float, bullet_speed: float) -> Meeting:
    """Drive the target on until the bullet reaches it. It leaves a wall with `rebound` times its speed."""
    direction, speed, turn_rate, acceleration = motion
    x, y = scene.target_x, scene.target_y
    step_x, step_y = math.cos(math.radians(direction)), math.sin(math.radians(direction))
    turn, cosine, sine = 0.0, 1.0, 0.0
    from_x, from_y, ticks = x, y, 0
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
    return x + (from_x - x) * overshoot, y + (from_y - y) * overshoot, ticks - overshoot


@jit
def angle_to(scene: Row, meeting: Meeting) -> float:
    return bearing(scene.shooter_x, scene.shooter_y, meeting[0], meeting[1])
