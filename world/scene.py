"""What a shooter knows when it aims: this tick's scene, and the target's recent track."""

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..royale.geometry import bearing, length, relative_angle
from ..royale.jit import jit
from .records import Row, Rows, record_type

TRACK_LENGTH = 256
LONGEST_BRIDGED_GAP = 8

STEP = record_type(
    [
        ("x", "f8"),
        ("y", "f8"),
        ("direction", "f8"),
        ("speed", "f8"),
        ("turn_rate", "f8"),
        ("acceleration", "f8"),  # change of signed speed
    ]
)

SCENE = record_type(
    [
        ("width", "f8"),
        ("height", "f8"),
        ("round", "i8"),
        ("turn", "i8"),
        ("slot", "i8"),  # where this tick's waves, and a gun's own inputs, are kept until the waves pass
        ("step", "i8"),  # steps on the track before this one, over the whole game
        ("run", "i8"),  # steps since the round began or the target was lost, this one included
        ("shooter_x", "f8"),  # where the shooter plans to be next tick, when the bullet would leave
        ("shooter_y", "f8"),
        ("shooter_energy", "f8"),
        ("turns_to_shot", "i8"),  # until the shooter's gun is cool: at 1 or 0 this aim can become a real bullet
        ("since_shot", "i8"),  # ticks since the shooter's last real bullet left
        ("shot_power", "f8"),  # of that bullet; 0 before the first
        *[(f"target_{name}", "f8") for name in ("x", "y", "direction", "speed", "energy")],
        ("turn_rate", "f8"),
        ("acceleration", "f8"),
        ("bearing", "f8"),  # the line of sight, from the shooter's next position to the target's present one
        ("distance", "f8"),
        ("lateral_speed", "f8"),  # positive counter-clockwise round the shooter
        ("advancing_speed", "f8"),  # positive towards the shooter
        ("orbit", "f8"),  # 1 or -1: the sign of the last lateral speed that was not 0
        ("since_reversal", "i8"),  # ticks since `orbit` changed
        ("since_braking", "i8"),  # ticks since the target last slowed
    ]
)


class Scene:
    """One tick, as `SCENE` describes it. Python reads its attributes; kernels take `state` and `track`."""

    if TYPE_CHECKING:

        def __getattr__(self, field: str) -> Any: ...

    def __init__(self, width: float, height: float, slots: int) -> None:
        self.state: Rows = np.zeros(1, SCENE)
        self.record: Row = self.state[0]
        self.record["width"], self.record["height"], self.record["step"], self.record["orbit"] = width, height, -1, 1
        self.track: Rows = np.zeros(TRACK_LENGTH, STEP)
        self.at_launch: Rows = np.zeros(slots, SCENE)
        """The scene that each wave in flight was aimed in, by the wave's slot."""

    def past(self, ticks_ago: int) -> Row:
        """The target's `STEP` so many ticks ago, or the oldest one of this run."""
        return self.track[step_index(self.step, self.run, ticks_ago)]


for _field in SCENE.names or ():
    setattr(Scene, _field, property(operator.attrgetter(f"record.{_field}")))


@jit
def step_index(step: int, run: int, ticks_ago: int) -> int:
    return (step - min(ticks_ago, run - 1, TRACK_LENGTH - 1)) % TRACK_LENGTH


@jit
def past(scene: Row, track: Rows, ticks_ago: int) -> Row:
    """`Scene.past` for kernels."""
    return track[step_index(scene.step, scene.run, ticks_ago)]


@jit
def add_step(scene: Row, track: Rows, x: float, y: float, direction: float, speed: float) -> None:
    """Move the target on by one tick."""
    continues = scene.run > 0
    scene.turn_rate = relative_angle(direction - scene.target_direction) if continues else 0.0
    scene.acceleration = speed - scene.target_speed if continues else 0.0
    braked = not continues or abs(speed) < abs(scene.target_speed) - 1e-9
    scene.since_braking = 0 if braked else scene.since_braking + 1
    scene.since_reversal = scene.since_reversal + 1 if continues else 0
    scene.target_x, scene.target_y, scene.target_direction, scene.target_speed = x, y, direction, speed
    scene.step += 1
    scene.run += 1
    step = track[scene.step % TRACK_LENGTH]
    step.x, step.y, step.direction, step.speed = x, y, direction, speed
    step.turn_rate, step.acceleration = scene.turn_rate, scene.acceleration


@jit
def look_from(scene: Row, x: float, y: float) -> None:
    """Fill in what depends on where the shooter will be."""
    scene.shooter_x, scene.shooter_y = x, y
    scene.bearing = bearing(x, y, scene.target_x, scene.target_y)
    scene.distance = max(length(scene.target_x - x, scene.target_y - y), 1e-9)
    heading = math.radians(scene.target_direction - scene.bearing)
    scene.lateral_speed = scene.target_speed * math.sin(heading)
    scene.advancing_speed = -scene.target_speed * math.cos(heading)
    if scene.lateral_speed * scene.orbit < -1e-6:
        scene.orbit = -scene.orbit
        scene.since_reversal = 0
