"""The numbers by which the statistical guns tell one situation from another. Each is roughly within 0 to 1."""

import math

from ..royale.geometry import room_ahead
from ..royale.jit import jit
from ..royale.rules import BRAKING, MAX_SPEED
from .neighbours import Singles
from .scene import Row, Rows, past

FEATURES = (
    "distance",
    "lateral_speed",
    "advancing_speed",
    "acceleration",
    "turn",
    "room_ahead",
    "room_behind",
    "since_reversal",
    "since_braking",
    "drift",
    "since_shot",
    "speed",
)
USUAL_BULLET_SPEED = 14.0


@jit
def _soon(ticks: float, flight_ticks: float) -> float:
    """0 for now, a half for half a flight ago, and never 1."""
    return ticks / (ticks + flight_ticks / 2)


@jit
def describe(scene: Row, track: Rows, features: Singles) -> None:
    """Fill in `FEATURES`. Sideways is measured along the target's orbit, so mirror images look alike."""
    flight_ticks = scene.distance / USUAL_BULLET_SPEED + 1
    sight_x = (scene.target_x - scene.shooter_x) / scene.distance
    sight_y = (scene.target_y - scene.shooter_y) / scene.distance
    ahead_x, ahead_y = -sight_y * scene.orbit, sight_x * scene.orbit
    x, y, reach = scene.target_x, scene.target_y, MAX_SPEED * flight_ticks
    then = past(scene, track, 10)
    features[0] = math.sqrt(scene.distance / 1000)
    features[1] = abs(scene.lateral_speed) / MAX_SPEED
    features[2] = 0.5 + scene.advancing_speed / (2 * MAX_SPEED)
    features[3] = 0.5 + max(abs(scene.target_speed) - abs(past(scene, track, 1).speed), -BRAKING) / (2 * BRAKING)
    features[4] = 0.5 + scene.turn_rate * scene.orbit / 20
    features[5] = min(room_ahead(x, y, ahead_x, ahead_y, scene.width, scene.height) / reach, 1.0)
    features[6] = min(room_ahead(x, y, -ahead_x, -ahead_y, scene.width, scene.height) / reach, 1.0)
    features[7] = _soon(scene.since_reversal, flight_ticks)
    features[8] = _soon(scene.since_braking, flight_ticks)
    features[9] = 0.5 + ((x - then.x) * ahead_x + (y - then.y) * ahead_y) / (20 * MAX_SPEED)
    features[10] = min(scene.since_shot, 16) / 16
    features[11] = abs(scene.target_speed) / MAX_SPEED
