"""The rules of Tank Royale, each written once. Angles are degrees, counter-clockwise from east."""

import math

from .jit import jit

TANK_RADIUS = 18.0
START_ENERGY = 100.0
START_GUN_HEAT = 3.0
DISABLED_BELOW_ENERGY = 1e-6
MAX_SPEED = 8.0
ACCELERATION = 1.0
BRAKING = 2.0
MAX_GUN_TURN = 20.0
MAX_RADAR_TURN = 45.0
RADAR_RANGE = 1200.0
MIN_POWER = 0.1
MAX_POWER = 3.0
COLLISION_DAMAGE = 0.6
INACTIVITY_DAMAGE = 0.1

POINTS_PER_RAM_DAMAGE = 2
BULLET_KILL_BONUS = 0.2
RAM_KILL_BONUS = 0.3
SURVIVAL_POINTS = 50
LAST_SURVIVOR_POINTS = 10


@jit
def bullet_speed(power: float) -> float:
    """Pixels a turn."""
    return 20 - 3 * power


@jit
def bullet_damage(power: float) -> float:
    """Energy that a hit takes from its victim."""
    return 4 * power + 2 * max(power - 1, 0.0)


@jit
def power_for_damage(damage: float) -> float:
    return min(damage / 4, (damage + 2) / 6)


@jit
def bullet_reward(power: float) -> float:
    """Energy that a hit gives its shooter."""
    return 3 * power


@jit
def heat_after_shot(power: float) -> float:
    return 1 + power / 5


@jit
def cooled(heat: float, cooling_rate: float) -> float:
    """Gun heat after a turn without a shot."""
    return max(heat - cooling_rate, 0.0)


@jit
def turns_to_cool(heat: float, cooling_rate: float) -> int:
    """By the server's own subtractions, whose remainders can cost one more turn than a division says."""
    turns = 0
    while heat > 0:
        heat = cooled(heat, cooling_rate)
        turns += 1
    return turns


@jit
def wall_damage(speed: float) -> float:
    return max(abs(speed) / 2 - 1, 0.0)


@jit
def max_body_turn(speed: float) -> float:
    """The limit on a turn that ends at `speed`."""
    return 10 - 0.75 * abs(speed)


@jit
def limit(value: float, bound: float) -> float:
    """`value`, kept within `bound` either side of 0."""
    return max(-bound, min(bound, value))


@jit
def next_speed(speed: float, target: float) -> float:
    """The speed one turn on. A target of exactly 0 stops a tank dead."""
    if speed == 0:
        return limit(target, ACCELERATION)
    if target == 0:
        return 0.0
    sign = 1.0 if speed > 0 else -1.0
    speed, target = speed * sign, target * sign
    if target < 0:
        return sign * (speed / BRAKING - 1) * ACCELERATION
    return sign * min(speed + max(-BRAKING, min(ACCELERATION, target - speed)), MAX_SPEED)


@jit
def project(x: float, y: float, direction: float, distance: float) -> tuple[float, float]:
    radians = math.radians(direction)
    return x + math.cos(radians) * distance, y + math.sin(radians) * distance


@jit
def inside_walls(x: float, y: float, width: float, height: float) -> bool:
    """Whether a tank centred here is clear of every wall."""
    return TANK_RADIUS <= x <= width - TANK_RADIUS and TANK_RADIUS <= y <= height - TANK_RADIUS


@jit
def stop_at_walls(from_x: float, from_y: float, x: float, y: float, width: float, height: float) -> tuple[float, float]:
    """Where a tank ends a step to (x, y): back along its path if that is past a wall, the y wall winning."""
    wall_x = max(TANK_RADIUS, min(width - TANK_RADIUS, x))
    wall_y = max(TANK_RADIUS, min(height - TANK_RADIUS, y))
    step_x, step_y = x - from_x, y - from_y
    if wall_y != y:
        return (from_x + (wall_y - from_y) * step_x / step_y if step_y != 0 else wall_x), wall_y
    if wall_x != x:
        return wall_x, (from_y + (wall_x - from_x) * step_y / step_x if step_x != 0 else y)
    return x, y


@jit
def next_position(
    x: float, y: float, direction: float, speed: float, target_speed: float, width: float, height: float
) -> tuple[float, float]:
    """Where an intent takes a tank that meets no other. Tanks move before they turn, so its turn rate has no say."""
    to_x, to_y = project(x, y, direction, next_speed(speed, target_speed))
    return stop_at_walls(x, y, to_x, to_y, width, height)


@jit
def tanks_touch(apart_x: float, apart_y: float) -> bool:
    return apart_x * apart_x + apart_y * apart_y <= (2 * TANK_RADIUS) ** 2


@jit
def drives_towards(heading: tuple[float, float], speed: float, x: float, y: float) -> bool:
    """Whether a tank at the origin, facing along a unit vector, is ramming the one at (x, y)."""
    return speed * (heading[0] * x + heading[1] * y) > 0
