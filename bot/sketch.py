"""What there is to draw of a brain's movement, just after it has answered a tick."""

from typing import Literal, NamedTuple

import numpy as np

from ..movement.danger.model import FACTORS
from ..royale.geometry import escape_angle
from ..world.records import Point, Row
from ..world.tanks import Enemy
from ..world.waves import wave_radius
from .brain import Brain


class WaveSketch(NamedTuple):
    """An enemy's wave. Angles are absolute, in degrees."""

    shooter: int
    x: float
    y: float
    turn: int
    """In which it was aimed. Its bullet is first seen two turns later."""
    radius: float
    power: float
    expected: bool
    """Whether the enemy has yet to fire it."""
    angles: Point
    """Of the first and the last of `chances`, which lie at even steps. The first may be the larger."""
    chances: list[float]
    """Before shadows. They add up to about 1, and are empty if the movement asks for none."""
    shadows: list[Point]


class Sketch(NamedTuple):
    waves: list[WaveSketch]
    path: list[Point]
    state: Literal["shielding", "ramming", "surfing", "moving"]


def sketch(brain: Brain) -> Sketch:
    world, plan = brain.world, brain.plan
    waves = [_wave(brain, enemy, wave) for enemy in world.enemies.values() for wave in enemy.waves]
    path = plan.path[["x", "y"]].tolist() if isinstance(plan.path, np.ndarray) else [(at.x, at.y) for at in plan.path]
    if plan.hold == "ramming":
        return Sketch(waves, path, "ramming")
    return Sketch(waves, path, "shielding" if plan.shielding else "surfing" if waves and path else "moving")


def _wave(brain: Brain, enemy: Enemy, wave: Row) -> WaveSketch:
    world, bearing = brain.world, float(wave.bearing)
    degrees = float(wave.orbit * escape_angle(wave.bullet_speed) * FACTORS[-1])
    danger = brain.dangers.get(enemy.id)
    return WaveSketch(
        enemy.id,
        float(wave.x),
        float(wave.y),
        int(wave.turn),
        wave_radius(wave, world.turn),
        float(wave.power),
        bool(wave.slot == enemy.incoming.expected),
        (bearing - degrees, bearing + degrees),
        danger.chances[wave.slot].tolist() if danger else [],
        [(bearing + low, bearing + high) for low, high in world.shadows(wave)],
    )
