"""Our own movement as an enemy's gun would describe it, in numbers of about 0 to 1."""

import math

from ...learn.features import (
    advancing_speed,
    as_record,
    drift,
    feature_names,
    feature_type,
    lateral_speed,
    max_escape_factor,
    steady_ticks,
)
from ...royale.geometry import room_ahead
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
    out.escape_ahead = max_escape_factor(scene, bullet_speed, scene.orbit)
    out.escape_behind = max_escape_factor(scene, bullet_speed, -scene.orbit)
    out.drift_8, out.drift_20 = drift(scene, track, 8), drift(scene, track, 20)
    out.room = min(room / (MAX_SPEED * flight), 1.0)
    out.from_shot = min(scene.since_shot + 2, max(scene.turns_to_shot - 1, 0), 8) / 8
    out.clock = clock
