"""The numbers by which the statistical guns tell one situation from another. Each is roughly within 0 to 1."""

import math

from ..royale.geometry import escape_angle, relative_angle, room_ahead
from ..royale.jit import jit
from ..royale.rules import BRAKING, MAX_SPEED
from .accel import accel_meeting
from .lead import angle_to
from .neighbours import Singles
from .scene import Row, Rows, past

FEATURES = (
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
USUAL_BULLET_SPEED = 14.0
LONGEST_STEADY_TICKS = 60


@jit
def _drift(scene: Row, track: Rows, ahead_x: float, ahead_y: float, ticks: int) -> float:
    then = past(scene, track, ticks)
    return 0.5 + ((scene.target_x - then.x) * ahead_x + (scene.target_y - then.y) * ahead_y) / (2 * ticks * MAX_SPEED)


@jit
def describe(scene: Row, track: Rows, features: Singles) -> None:
    """Fill in `FEATURES`. Sideways is measured along the target's orbit, so mirror images look alike."""
    x, y, flight_ticks = scene.target_x, scene.target_y, scene.distance / USUAL_BULLET_SPEED + 1
    ahead_x = scene.orbit * (scene.shooter_y - y) / scene.distance
    ahead_y = scene.orbit * (x - scene.shooter_x) / scene.distance
    lead = relative_angle(angle_to(scene, accel_meeting(scene, USUAL_BULLET_SPEED)) - scene.bearing)
    reach, steady = MAX_SPEED * flight_ticks, 0
    while steady < min(LONGEST_STEADY_TICKS, scene.run - 1) and abs(past(scene, track, steady).acceleration) < 1e-6:
        steady += 1
    features[0] = 0.5 + scene.orbit * lead / (2 * escape_angle(USUAL_BULLET_SPEED))
    features[1] = math.sqrt(scene.distance / 1000)
    features[2] = abs(scene.lateral_speed) / MAX_SPEED
    features[3] = 0.5 + scene.advancing_speed / (2 * MAX_SPEED)
    features[4] = 0.5 + max(abs(scene.target_speed) - abs(past(scene, track, 1).speed), -BRAKING) / (2 * BRAKING)
    features[5] = 0.5 + scene.turn_rate * scene.orbit / 20
    features[6] = min(room_ahead(x, y, ahead_x, ahead_y, scene.width, scene.height) / reach, 1.0)
    features[7] = min(room_ahead(x, y, -ahead_x, -ahead_y, scene.width, scene.height) / reach, 1.0)
    features[8] = scene.since_braking / (scene.since_braking + flight_ticks / 2)
    features[9] = steady / (steady + 10)
    features[10] = _drift(scene, track, ahead_x, ahead_y, 10)
    features[11] = _drift(scene, track, ahead_x, ahead_y, 30)
