"""Shots that the enemy has yet to aim. From close up they cannot be dodged once fired, so a path must mislead them."""

import math

import numpy as np

from ...royale.geometry import bearing, length
from ...royale.jit import jit
from ...world.records import Floats, Row, Rows
from ...world.scene import SCENE, look_from
from ..danger.plain_guns import plain_aim
from .exposure import THREAT, exposure

DODGEABLE_PIXELS = 200.0
"""A bullet from further away is surfed when it comes."""
MARGIN_PIXELS = 3.0
UNLIKELY = 0.1
DISCOUNT = 0.985
"""A turn's worth, since the enemy may not drive as foretold."""


@jit
def time_shots(field: Row, delays: Floats, first: int, period: int) -> None:
    """Fill `aim_chances` for a gun that could aim at waypoint `first`, and has waited each number of turns so often."""
    chances, ready = field.aim_chances, np.zeros(len(field.aim_chances) + len(delays) + period)
    chances[:] = 0
    waited = min(max(-first, 0), len(delays) - 1)
    shots, later_shots = delays.sum(), delays[waited:].sum()
    for delay in range(waited, len(delays)):
        ready[max(first, 0) + delay - waited if first < len(chances) else -1] += delays[delay] / later_shots
    carried = 0.0
    for aimed in range(len(chances)):
        for delay in range(len(delays)):
            ready[aimed + period + delay] += ready[aimed] * delays[delay] / shots
        # Unlikely turns are lumped with the next, since each costs a simulated shot.
        carried += ready[aimed] * DISCOUNT**aimed
        if carried > UNLIKELY:
            chances[aimed], carried = carried, 0.0


@jit
def _aim_at(field: Row, path: Rows, aimed: int, scene: Row) -> float:
    seen, fired = path[aimed], path[aimed + 1]
    scene.width, scene.height = field.width, field.height
    scene.target_x, scene.target_y, scene.target_speed = seen.x, seen.y, seen.speed
    scene.target_direction = bearing(0.0, 0.0, seen.heading_x, seen.heading_y)
    scene.turn_rate = path[max(aimed - 1, 0)].turn_rate
    look_from(scene, fired.enemy_x, fired.enemy_y)
    return plain_aim(field.gun, scene, field.bullet_speed, (seen.enemy_x, seen.enemy_y))


@jit
def hits_to_come(field: Row, path: Rows) -> float:
    """How many of the shots that the likeliest plain gun would aim at `path` hit it."""
    hits, scenes, threats = 0.0, np.zeros(1, SCENE), np.zeros(1, THREAT)
    for aimed in range(field.horizon):
        scene, threat = scenes[0], threats[0]  # in the loop, since a record does not keep its array alive
        if not field.aim_chances[aimed]:
            continue
        gun = path[aimed + 1]
        distance = length(gun.x - gun.enemy_x, gun.y - gun.enemy_y)
        if distance > DODGEABLE_PIXELS or aimed + distance / field.bullet_speed + 3 > field.horizon:
            continue
        aim = math.radians(_aim_at(field, path, aimed, scene))
        threat.x, threat.y, threat.sight_x, threat.sight_y = gun.enemy_x, gun.enemy_y, math.cos(aim), math.sin(aim)
        threat.bullet_speed, threat.radius = field.bullet_speed, -(aimed + 1) * field.bullet_speed
        threat.first, threat.low, threat.high = aimed + 2, np.inf, -np.inf
        low, high = exposure(threat, path, field.horizon)
        # A hit costs less as it nears the tank's edge, which leads the search towards a miss.
        miss = math.radians(max(low, -high)) * distance / MARGIN_PIXELS
        hits += field.aim_chances[aimed] * (0.5 - 0.5 * miss / math.sqrt(1 + miss * miss) if low < high else 0.0)
    return hits
