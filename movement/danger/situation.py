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
    orbit_axis,
    orbit_room,
    steady_ticks,
    wall_gap,
)
from ...royale.geometry import escape_angle, room_ahead
from ...royale.jit import jit
from ...royale.rules import MAX_POWER, MAX_SPEED, bullet_speed, limit, project
from ...world.records import Row, Rows, Singles
from ...world.scene import past

EARLIER_TICKS = (1, 4, 11)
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
    "orbit_ahead",
    "orbit_behind",
    "power",
    "heading",  # this and the rest are for the network alone
    "room_behind",
    "turn_rate",
    "nearest_wall",
    ("earlier_speed", len(EARLIER_TICKS)),
    "drift_4",
    "drift_40",
    "shooter_speed",
)
FEATURES = feature_names(SITUATION)
ESCAPE_AHEAD, ESCAPE_BEHIND, FROM_SHOT = map(FEATURES.index, ("escape_ahead", "escape_behind", "from_shot"))
REMEMBERED = FEATURES.index("heading")
"""Like situations are found by the first so many."""


@jit
def describe(scene: Row, before: Row, track: Rows, power: float, clock: float, situation: Singles) -> None:
    """`before` is the scene that was last aimed in."""
    out, speed = as_record(situation, SITUATION), bullet_speed(power)
    flight, escape = scene.distance / speed, escape_angle(speed)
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
    out.escape_ahead = max_escape_factor(scene, speed, scene.orbit)
    out.escape_behind = max_escape_factor(scene, speed, -scene.orbit)
    out.drift_8, out.drift_20 = drift(scene, track, 8), drift(scene, track, 20)
    out.room = min(room / (MAX_SPEED * flight), 1.0)
    out.from_shot = min(scene.since_shot + 2, max(scene.turns_to_shot - 1, 0), 8) / 8
    out.clock, out.power = clock, power / MAX_POWER
    ahead, behind = orbit_room(scene)
    out.orbit_ahead, out.orbit_behind = min(ahead / (1.5 * escape), 1.0), min(behind / (1.5 * escape), 1.0)
    out.heading = 0.5 + gear * math.cos(heading - math.radians(scene.bearing)) / 2
    room = room_ahead(scene.target_x, scene.target_y, -step_x, -step_y, scene.width, scene.height)
    out.room_behind = min(room / (MAX_SPEED * flight), 1.0)
    out.turn_rate, out.nearest_wall = 0.5 + scene.turn_rate * scene.orbit / 20, 1 - 60 / (60 + wall_gap(scene))
    out.drift_4, out.drift_40 = drift(scene, track, 4), drift(scene, track, 40)
    axis_x, axis_y = orbit_axis(scene)
    for place, ticks in enumerate(EARLIER_TICKS):
        then = past(scene, track, ticks)
        x, y = project(0.0, 0.0, then.direction, then.speed)
        out.earlier_speed[place] = 0.5 + (x * axis_x + y * axis_y) / (2 * MAX_SPEED)
    along = (scene.shooter_x - before.shooter_x) * axis_x + (scene.shooter_y - before.shooter_y) * axis_y
    out.shooter_speed = 0.5 + limit(along / (2 * MAX_SPEED), 0.5) * (before.turn == scene.turn - 1)
