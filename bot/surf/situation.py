"""Our own movement as an enemy's gun would describe it, in numbers of about 0 to 1."""

import math

from ...guns.neighbours import Singles
from ...guns.scene import Row, Rows, past
from ...royale.geometry import escape_angle, room_ahead
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED, limit

SITUATION = (
    "flight",
    "distance",
    "lateral",
    "advancing",
    "acceleration",
    "speed",
    "since_reversal",
    "since_braking",
    "since_speed_change",
    "reach_ahead",
    "reach_behind",
    "moved_8",
    "moved_20",
    "room",
    "from_shot",  # 0 on a tick whose aim was fired
    "clock",  # grows by 1 every hundred enemy shots
)
REACH_AHEAD, REACH_BEHIND, FROM_SHOT, CLOCK = map(
    SITUATION.index, ("reach_ahead", "reach_behind", "from_shot", "clock")
)
ESCAPE_LEANS = (-0.8, -0.6, -0.4, -0.2, 0.0, 0.3, 0.6)
"""Sines of the courses tried for an escape, away from square to the line of sight. Negative is inwards."""


@jit
def _reach(scene: Row, bullet_speed: float, way: float) -> float:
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
def _moved(scene: Row, track: Rows, ticks: int) -> float:
    """Sideways progress over so many ticks, as a share of the most there could be, positive the way we go now."""
    then = past(scene, track, ticks)
    out_x, out_y = scene.target_x - scene.shooter_x, scene.target_y - scene.shooter_y
    sideways = (out_x * (scene.target_y - then.y) - out_y * (scene.target_x - then.x)) / scene.distance
    return scene.orbit * sideways / (MAX_SPEED * ticks)


@jit
def describe(scene: Row, track: Rows, bullet_speed: float, clock: float, situation: Singles) -> None:
    """Fill `situation` in the order of `SITUATION`."""
    flight = scene.distance / bullet_speed
    steady = 0
    while steady < 40 and abs(past(scene, track, steady).acceleration) < 0.1:
        steady += 1
    heading = math.radians(scene.target_direction)
    gear = 1.0 if math.sin(heading - math.radians(scene.bearing)) * scene.orbit >= 0 else -1.0
    step_x, step_y = gear * math.cos(heading), gear * math.sin(heading)
    room = room_ahead(scene.target_x, scene.target_y, step_x, step_y, scene.width, scene.height)
    values = (
        min(flight / 50, 2.0),
        min(scene.distance / 800, 2.0),
        abs(scene.lateral_speed) / MAX_SPEED,
        0.5 + scene.advancing_speed / (2 * MAX_SPEED),
        0.5 + limit(abs(scene.target_speed) - abs(scene.target_speed - scene.acceleration), 1.0) / 2,
        abs(scene.target_speed) / MAX_SPEED,
        1 - 1 / (1 + 2 * scene.since_reversal / flight),
        1 - 1 / (1 + 2 * scene.since_braking / flight),
        1 - 1 / (1 + 2 * steady / flight),
        _reach(scene, bullet_speed, scene.orbit),
        _reach(scene, bullet_speed, -scene.orbit),
        0.5 + _moved(scene, track, 8) / 2,
        0.5 + _moved(scene, track, 20) / 2,
        min(room / (MAX_SPEED * flight), 1.0),
        min(scene.since_shot + 2, max(scene.turns_to_shot - 1, 0), 8) / 8,
        clock,
    )
    for index in range(len(values)):
        situation[index] = values[index]
