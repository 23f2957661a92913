"""Our own movement as an enemy's gun would describe it, in numbers of about 0 to 1."""

import math

from ...learn.features import (
    advancing_speed,
    as_record,
    drift,
    feature_names,
    feature_type,
    lateral_speed,
    steady_ticks,
)
from ...royale.geometry import escape_angle, room_ahead
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, limit
from ...world.records import Row, Rows, Singles

SITUATION = feature_type(
    "flight",
    "distance",
    "lateral_speed",
    "advancing_speed",
    "acceleration",
    "speed",
    "since_reversal",
    "since_braking",
    "since_speed_change",
    "escape_ahead",
    "escape_behind",
    "drift_8",
    "drift_20",
    "room",
    "from_shot",  # 0 on a tick whose aim was fired
    "clock",  # grows by 1 every hundred enemy shots
)
FEATURES = feature_names(SITUATION)
ESCAPE_AHEAD, ESCAPE_BEHIND, FROM_SHOT = map(FEATURES.index, ("escape_ahead", "escape_behind", "from_shot"))
ESCAPE_LEANS = (-0.8, -0.6, -0.4, -0.2, 0.0, 0.3, 0.6)
"""Sines of the courses tried for an escape, away from square to the line of sight. Negative is inwards."""


@jit
def _max_escape_factor(scene: Row, bullet_speed: float, way: float) -> float:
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


@jit
def describe(scene: Row, track: Rows, bullet_speed: float, clock: float, situation: Singles) -> None:
    out, flight = as_record(situation, SITUATION), scene.distance / bullet_speed
    heading = math.radians(scene.target_direction)
    gear = 1.0 if math.sin(heading - math.radians(scene.bearing)) * scene.orbit >= 0 else -1.0
    step_x, step_y = gear * math.cos(heading), gear * math.sin(heading)
    room = room_ahead(scene.target_x, scene.target_y, step_x, step_y, scene.width, scene.height)
    out.flight, out.distance = min(flight / 50, 2.0), min(scene.distance / 800, 2.0)
    out.lateral_speed, out.advancing_speed = lateral_speed(scene), advancing_speed(scene)
    out.acceleration = 0.5 + limit(abs(scene.target_speed) - abs(scene.target_speed - scene.acceleration), 1.0) / 2
    out.speed = abs(scene.target_speed) / MAX_SPEED
    out.since_reversal = 1 - 1 / (1 + 2 * scene.since_reversal / flight)
    out.since_braking = 1 - 1 / (1 + 2 * scene.since_braking / flight)
    out.since_speed_change = 1 - 1 / (1 + 2 * steady_ticks(scene, track, 40, 0.1) / flight)
    out.escape_ahead = _max_escape_factor(scene, bullet_speed, scene.orbit)
    out.escape_behind = _max_escape_factor(scene, bullet_speed, -scene.orbit)
    out.drift_8, out.drift_20 = drift(scene, track, 8), drift(scene, track, 20)
    out.room = min(room / (MAX_SPEED * flight), 1.0)
    out.from_shot = min(scene.since_shot + 2, max(scene.turns_to_shot - 1, 0), 8) / 8
    out.clock = clock
