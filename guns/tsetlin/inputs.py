"""Booleanisation: readings of the target, each cut at thresholds into a machine's inputs."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator

from ...config.names import unknown_name
from ...royale.geometry import room_ahead
from ...royale.jit import jit
from ...royale.rules import MAX_SPEED
from ...world.records import Floats, Row, Rows
from ...world.scene import past
from ..gun import Game
from .machine import INPUTS_A_WORD, NONE, Words, literal_bit

LAGS = (2, 4, 8, 16, 32, 64)
READINGS = (
    "speed",
    "acceleration",
    "lateral_speed",
    "advancing_speed",
    "outward_turn",
    "distance",
    "energy",
    "since_shot",
    "since_reversal",
    "since_braking",
    "room_ahead",
    "room_behind",
    "flight",  # these five depend on the bullet's speed
    "flights_since_reversal",
    "flights_since_braking",
    "flights_to_wall_ahead",
    "flights_to_wall_behind",
    *(f"speed_{lag}_ago" for lag in LAGS),
    *(f"progress_in_{lag}" for lag in LAGS),
)
(SPEED, ACCELERATION, LATERAL_SPEED, ADVANCING_SPEED, OUTWARD_TURN, DISTANCE, ENERGY, SINCE_SHOT) = range(8)
(SINCE_REVERSAL, SINCE_BRAKING, ROOM_AHEAD, ROOM_BEHIND, FLIGHT) = range(8, 13)
(FLIGHTS_SINCE_REVERSAL, FLIGHTS_SINCE_BRAKING, FLIGHTS_TO_WALL_AHEAD, FLIGHTS_TO_WALL_BEHIND) = range(13, 17)
FIRST_SPEED_AGO, FIRST_PROGRESS = READINGS.index("speed_2_ago"), READINGS.index("progress_in_2")
MOST_INPUTS = 1024

DEFAULT_THRESHOLDS: dict[str, tuple[float, ...]] = {
    "speed": (0.5, 4.0, 7.5),
    "acceleration": (-0.5,),
    "lateral_speed": (2.0, 6.0),
    "advancing_speed": (-3.0, 3.0),
    "outward_turn": (-1.0, 1.0),
    "flight": (17.0, 25.0, 35.0),
    "since_reversal": (15.0,),
    "flights_to_wall_ahead": (0.2, 0.5, 0.9),
    "flights_to_wall_behind": (0.3,),
    "progress_in_16": (30.0,),
    "progress_in_32": (50.0,),
}
"""Few, because more hit hardly better, and a clause gathers every literal that a regular target keeps true."""

INPUT = np.dtype([("reading", "i8"), ("threshold", "f8")], align=True)


def _checked(thresholds: dict[str, tuple[float, ...]]) -> dict[str, tuple[float, ...]]:
    for name in thresholds:
        if name not in READINGS:
            raise ValueError(unknown_name("reading", name, READINGS))
    if not 1 <= (count := sum(map(len, thresholds.values()))) <= MOST_INPUTS:
        raise ValueError(f"a machine takes 1 to {MOST_INPUTS} thresholds, not {count}")
    return thresholds


Thresholds = Annotated[dict[str, tuple[float, ...]], AfterValidator(_checked)]
"""By reading. Each threshold is one input: whether the reading is above it."""


class Senses(NamedTuple):
    inputs: Rows
    """An `INPUT` for each of the machine's."""
    readings: Floats
    literals: Words
    """By slot and power bin, with one more column for a real shot."""


def new_senses(thresholds: Thresholds, game: Game) -> Senses:
    inputs = np.array([(READINGS.index(name), cut) for name, cuts in thresholds.items() for cut in cuts], INPUT)
    words = -(-len(inputs) // INPUTS_A_WORD)
    return Senses(inputs, np.zeros(len(READINGS)), np.zeros((game.slots, len(game.powers) + 1, words), np.uint64))


@jit
def travel(scene: Row) -> tuple[float, float]:
    """The unit vector along which the target drives. At rest, the one that would carry on its orbit."""
    sign = scene.target_speed
    if sign == 0:
        sign = scene.orbit * math.sin(math.radians(scene.target_direction - scene.bearing))
    sign = 1.0 if sign >= 0 else -1.0
    return sign * math.cos(math.radians(scene.target_direction)), sign * math.sin(math.radians(scene.target_direction))


@jit
def read_target(readings: Floats, scene: Row, track: Rows) -> None:
    """Take the readings that all of a tick's bullets share."""
    ahead_x, ahead_y = travel(scene)
    x, y = scene.target_x, scene.target_y
    readings[SPEED] = abs(scene.target_speed)
    readings[ACCELERATION] = abs(scene.target_speed) - abs(scene.target_speed - scene.acceleration)
    readings[LATERAL_SPEED] = abs(scene.lateral_speed)
    readings[ADVANCING_SPEED] = scene.advancing_speed
    readings[OUTWARD_TURN] = -scene.orbit * scene.turn_rate
    readings[DISTANCE] = scene.distance
    readings[ENERGY] = scene.target_energy
    readings[SINCE_SHOT] = scene.since_shot
    readings[SINCE_REVERSAL] = scene.since_reversal
    readings[SINCE_BRAKING] = scene.since_braking
    readings[ROOM_AHEAD] = room_ahead(x, y, ahead_x, ahead_y, scene.width, scene.height)
    readings[ROOM_BEHIND] = room_ahead(x, y, -ahead_x, -ahead_y, scene.width, scene.height)
    heading = math.radians(scene.target_direction)
    gear = ahead_x * math.cos(heading) + ahead_y * math.sin(heading)
    for index in range(len(LAGS)):
        then = past(scene, track, LAGS[index])
        readings[FIRST_SPEED_AGO + index] = then.speed * gear
        readings[FIRST_PROGRESS + index] = (x - then.x) * ahead_x + (y - then.y) * ahead_y


@jit
def booleanise(inputs: Rows, readings: Floats, bullet_speed: float, literals: Words) -> None:
    """Complete the readings for one bullet, and cut them into its literals."""
    readings[FLIGHT] = flight = readings[DISTANCE] / bullet_speed
    readings[FLIGHTS_SINCE_REVERSAL] = readings[SINCE_REVERSAL] / flight
    readings[FLIGHTS_SINCE_BRAKING] = readings[SINCE_BRAKING] / flight
    readings[FLIGHTS_TO_WALL_AHEAD] = readings[ROOM_AHEAD] / (MAX_SPEED * flight)
    readings[FLIGHTS_TO_WALL_BEHIND] = readings[ROOM_BEHIND] / (MAX_SPEED * flight)
    for word in range(len(literals)):
        bits = NONE
        for index in range(word * INPUTS_A_WORD, min((word + 1) * INPUTS_A_WORD, len(inputs))):
            cut = inputs[np.uint64(index)]
            bits |= literal_bit(index, readings[np.uint64(cut.reading)] > cut.threshold)
        literals[word] = bits
