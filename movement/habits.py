"""What an enemy's driving says of it: whether it chases us, steers round us, or mirrors us through the centre."""

import math

import numpy as np

from ..royale.bind import bind
from ..royale.geometry import bearing, length, relative_angle
from ..royale.jit import jit
from ..royale.rules import max_body_turn
from ..world.records import Point, Row, Rows
from ..world.tanks import Enemy
from ..world.world import World
from .steering import State

MEMORY_TURNS = 150
CHASING_SPEED = 4.0
JUDGED_TURNS = 600
SAME_DEGREES = 1e-6
STEERING_SHARE = 0.25
TURNS_A_START = 30
SIDE_ON_COSINE, SIDE_ON_TURNS = 0.42, 20
LAGS = 16
MIRROR_MEMORY_TURNS = 100
MIRRORS_WITHIN_PIXELS = 45.0
STRANGER_PIXELS = 200.0

HABITS = np.dtype(
    [
        *[(name, "f8") for name in ("direction", "advancing_speed", "turn_rate", "end_on", "speed")],
        *[(name, "i8") for name in ("seen_turn", "moving_turns", "steering_turns", "starts")],
        ("reflections", "f8", (LAGS, 2)),  # ours, by turn
        ("errors", "f8", (LAGS,)),  # how far it usually is from each, by age
    ],
    align=True,
)


class Habits:
    def __init__(self) -> None:
        self.chases = False
        self.steers = False
        """Whether it keeps adjusting its course, stopping, or side on to us. Others drive in long lines and arcs."""
        self.has_driven = False
        """Whether it has moved for long enough to judge that."""
        self.mirror_lag: int | None = None
        self._habits = np.zeros(1, HABITS)
        self._habits["errors"], self._habits["seen_turn"] = STRANGER_PIXELS, -1
        self._observe = bind(_observe, self._habits)

    def observe(self, world: World, enemy: Enemy) -> None:
        us, tank = (world.me.x, world.me.y), (enemy.x, enemy.y, enemy.direction, enemy.speed)
        self.chases, self.steers, self.has_driven, lag = self._observe(world.turn, enemy.turn, us, tank, world.arena)
        self.mirror_lag = lag if lag >= 0 else None


def mirror_aim(path: Rows, lag: int, bullet_speed: float, arena: Point) -> float:
    """At where a mirror will be if we keep to `path`, for a bullet that leaves from its next waypoint."""
    x, y, (width, height) = path["x"], path["y"], arena
    distances = np.hypot(width - x - x[1], height - y - y[1])
    reached = distances <= (np.arange(len(path)) + lag - 0.5) * bullet_speed
    index = reached.argmax() if reached.any() else -1
    return bearing(x[1], y[1], width - x[index], height - y[index])


@jit
def _observe(
    all_habits: Rows, turn: int, seen_turn: int, us: Point, enemy: State, arena: Point
) -> tuple[bool, bool, bool, int]:
    habits, (x, y, direction, speed) = all_habits[0], enemy
    # Only the turns in which it moves count: a rammer stands still at the start, and when it has arrived.
    if seen_turn == habits.seen_turn + 1 and speed:
        habits.moving_turns += 1
        advancing_speed = speed * math.cos(math.atan2(us[1] - y, us[0] - x) - math.radians(direction))
        habits.advancing_speed += (advancing_speed - habits.advancing_speed) / min(habits.moving_turns, MEMORY_TURNS)
        if habits.moving_turns <= JUDGED_TURNS:
            rate = abs(relative_angle(direction - habits.direction))
            unsteered = min(rate, abs(rate - habits.turn_rate), abs(rate - max_body_turn(speed)))
            habits.steering_turns += unsteered > SAME_DEGREES
            habits.turn_rate = rate
            habits.starts += speed * habits.speed <= 0
            habits.end_on += abs(advancing_speed / speed)
    habits.seen_turn, habits.direction, habits.speed = seen_turn, direction, speed
    judged = min(habits.moving_turns, JUDGED_TURNS)
    steers = (
        habits.steering_turns > STEERING_SHARE * judged
        or habits.end_on < SIDE_ON_COSINE * (judged - SIDE_ON_TURNS)
        or habits.starts > 2 + judged / TURNS_A_START
    )
    return (
        habits.advancing_speed > CHASING_SPEED,
        steers,
        judged > 2 * SIDE_ON_TURNS,
        _mirror_lag(habits, turn, (arena[0] - us[0], arena[1] - us[1]), x, y),
    )


@jit
def _mirror_lag(habits: Row, turn: int, reflection: Point, x: float, y: float) -> int:
    reflections, errors, best = habits.reflections, habits.errors, 0
    reflections[turn % LAGS, 0], reflections[turn % LAGS, 1] = reflection
    for lag in range(LAGS):
        if turn > 4 * LAGS:  # a mirror first has to get there
            error = length(reflections[(turn - lag) % LAGS, 0] - x, reflections[(turn - lag) % LAGS, 1] - y)
            errors[lag] += (min(error, STRANGER_PIXELS) - errors[lag]) / MIRROR_MEMORY_TURNS
        if errors[lag] < errors[best]:
            best = lag
    return best if errors[best] < MIRRORS_WITHIN_PIXELS else -1
