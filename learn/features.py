"""Features: numbers that tell one situation from another, each under a name. These are the ones that several use."""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from ..royale.geometry import escape_angle, room_ahead
from ..royale.jit import jit
from ..royale.rules import MAX_SPEED, TANK_RADIUS, limit
from ..world.records import Row, Rows
from ..world.scene import past

ESCAPE_LEANS = (-0.8, -0.6, -0.4, -0.2, 0.0, 0.3, 0.6)
"""Sines of the courses tried for an escape, away from square to the line of sight. Negative is inwards."""


def feature_type(*names: str | tuple[str, int]) -> np.dtype:
    """A record that a kernel lays over a row of float32. A name with a count stands for that many numbers."""
    return np.dtype([(name, "f4") if isinstance(name, str) else (name[0], "f4", (name[1],)) for name in names])


def feature_names(features: np.dtype) -> tuple[str, ...]:
    """One for each number, in order."""
    return tuple(
        f"{name}_{place}" if features[name].shape else name
        for name in features.names or ()
        for place in range(features[name].itemsize // 4)
    )


def _as_record(_: Any, row: Any, features: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(row)(context, builder, values[0]).data
        return builder.bitcast(data, context.get_value_type(features.dtype))

    return (features.dtype(row, features), lower) if (row.dtype, row.layout) == (types.float32, "C") else None


as_record: Any = intrinsic(_as_record)
"""For kernels, `as_record(row, features)` is `row.view(features)[0]`, which takes long to compile."""


@jit
def lateral_speed(scene: Row) -> float:
    return abs(scene.lateral_speed) / MAX_SPEED


@jit
def advancing_speed(scene: Row) -> float:
    return 0.5 + scene.advancing_speed / (2 * MAX_SPEED)


@jit
def orbit_axis(scene: Row) -> tuple[float, float]:
    """The unit vector along which the target circles the shooter."""
    scale = scene.orbit / scene.distance
    return scale * (scene.shooter_y - scene.target_y), scale * (scene.target_x - scene.shooter_x)


@jit
def drift(scene: Row, track: Rows, ticks: int) -> float:
    """Progress along the orbit in so many ticks: 0 is full speed backwards, and 1 forwards."""
    then, (ahead_x, ahead_y) = past(scene, track, ticks), orbit_axis(scene)
    return 0.5 + ((scene.target_x - then.x) * ahead_x + (scene.target_y - then.y) * ahead_y) / (2 * ticks * MAX_SPEED)


@jit
def steady_ticks(scene: Row, track: Rows, most: int, tolerance: float) -> int:
    """For how long the target's speed has not changed."""
    steady = 0
    while steady < most and abs(past(scene, track, steady).acceleration) < tolerance:
        steady += 1
    return steady


@jit
def orbit_room(scene: Row) -> tuple[float, float]:
    """The degrees that the target can circle the shooter before it meets a wall, ahead and behind; at most 90."""
    x, y = scene.shooter_x, scene.shooter_y
    ahead = behind = 90.0
    for side, wall in enumerate((scene.width - x, scene.height - y, x, y)):
        if wall - TANK_RADIUS < scene.distance:
            blocked = math.degrees(math.acos(limit((wall - TANK_RADIUS) / scene.distance, 1.0)))
            middle = (90 * side - scene.bearing) * scene.orbit % 360
            ahead, behind = min(ahead, middle - blocked), min(behind, 360 - middle - blocked)
    return max(ahead, 0.0), max(behind, 0.0)


@jit
def wall_gap(scene: Row) -> float:
    """Pixels from the target's edge to the nearest wall."""
    x, y = scene.target_x, scene.target_y
    return max(min(min(x, scene.width - x), min(y, scene.height - y)) - TANK_RADIUS, 0.0)


@jit
def max_escape_factor(scene: Row, bullet_speed: float, way: float) -> float:
    """The largest guess factor that a straight run can reach inside the walls; `way` 1 is counter-clockwise."""
    out_x = (scene.target_x - scene.shooter_x) / scene.distance
    out_y = (scene.target_y - scene.shooter_y) / scene.distance
    ratio, best = bullet_speed / MAX_SPEED, 0.0
    for outward in ESCAPE_LEANS:
        across = math.sqrt(1 - outward * outward)
        step_x, step_y = outward * out_x - way * across * out_y, outward * out_y + way * across * out_x
        until_hit = scene.distance * (outward + math.sqrt(outward * outward + ratio * ratio - 1)) / (ratio * ratio - 1)
        run = min(until_hit, room_ahead(scene.target_x, scene.target_y, step_x, step_y, scene.width, scene.height))
        best = max(best, run * across / max(scene.distance + run * outward, 1.0))
    return max(math.degrees(math.atan(best)) / escape_angle(bullet_speed), 0.05)
