"""The numbers by which the statistical guns tell one situation from another. Each is roughly within 0 to 1."""

import math

from ..learn.features import (
    advancing_speed,
    as_record,
    drift,
    feature_names,
    feature_type,
    lateral_speed,
    orbit_axis,
    steady_ticks,
)
from ..royale.geometry import escape_angle, relative_angle, room_ahead
from ..royale.jit import jit
from ..royale.rules import BRAKING, MAX_SPEED
from ..world.records import Row, Rows, Singles
from ..world.scene import past
from .accel import accel_meeting
from .lead import angle_to

SITUATION = feature_type(
    "lead",  # the guess factor that `accel` predicts
    "distance",
    "lateral_speed",
    "advancing_speed",
    "acceleration",
    "turn",
    "room_ahead",  # to the wall, as a share of what the target can drive during the flight
    "room_behind",
    "since_braking",
    "steadiness",  # how long the speed has not changed
    "drift_10",  # sideways, in so many ticks
    "drift_30",
)
FEATURES = feature_names(SITUATION)
USUAL_BULLET_SPEED = 14.0
LONGEST_STEADY_TICKS = 60


@jit
def describe(scene: Row, track: Rows, features: Singles) -> None:
    """Fill in a `SITUATION`. Sideways is measured along the target's orbit, so mirror images look alike."""
    out = as_record(features, SITUATION)
    x, y, flight_ticks = scene.target_x, scene.target_y, scene.distance / USUAL_BULLET_SPEED + 1
    (ahead_x, ahead_y), reach = orbit_axis(scene), MAX_SPEED * flight_ticks
    lead = relative_angle(angle_to(scene, accel_meeting(scene, USUAL_BULLET_SPEED)) - scene.bearing)
    steady = steady_ticks(scene, track, min(LONGEST_STEADY_TICKS, scene.run - 1), 1e-6)
    out.lead = 0.5 + scene.orbit * lead / (2 * escape_angle(USUAL_BULLET_SPEED))
    out.distance = math.sqrt(scene.distance / 1000)
    out.lateral_speed, out.advancing_speed = lateral_speed(scene), advancing_speed(scene)
    out.acceleration = 0.5 + max(abs(scene.target_speed) - abs(past(scene, track, 1).speed), -BRAKING) / (2 * BRAKING)
    out.turn = 0.5 + scene.turn_rate * scene.orbit / 20
    out.room_ahead = min(room_ahead(x, y, ahead_x, ahead_y, scene.width, scene.height) / reach, 1.0)
    out.room_behind = min(room_ahead(x, y, -ahead_x, -ahead_y, scene.width, scene.height) / reach, 1.0)
    out.since_braking = scene.since_braking / (scene.since_braking + flight_ticks / 2)
    out.steadiness = steady / (steady + 10)
    out.drift_10, out.drift_30 = drift(scene, track, 10), drift(scene, track, 30)
