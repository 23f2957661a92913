"""From votes to pixels. A vote's sign says which way to correct a lead; past hits say how far."""

import math

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...config.settings import Settings
from ...royale.jit import jit
from ...royale.rules import TANK_RADIUS
from ...world.records import Row

Hits = NDArray[np.float32]
"""Fading counts, by the number of steps taken along each axis."""

PLAN = np.dtype(
    [
        ("bullet_speed", "f8"),
        ("x", "f8"),  # the lead to be corrected
        ("y", "f8"),
        ("ahead_x", "f8"),  # the first axis, as a unit vector
        ("ahead_y", "f8"),
        ("orbit", "f8"),  # which turns the first axis into the second, away from the shooter
        ("step_ahead", "f8"),  # pixels, with the sign of that axis's vote; 0 for no vote
        ("step_out", "f8"),
        ("cell", "i8"),  # whose `Hits` choose the number of steps
        ("angle", "f8"),
        ("confidence", "f8"),
    ],
    align=True,
)


class StepSettings(Settings):
    steps: int = Field(10, ge=1, le=48, description="how many lengths of correction the table tries")
    longest: float = Field(
        1.2,
        gt=0,
        le=2,
        description="the longest correction, where 1 is as far as the target can drive during the flight",
    )
    levels: int = Field(2, ge=1, le=8, description="how many strengths of vote the table tells apart, each way")
    flight_bands: int = Field(8, ge=1, le=16, description="how many ranges of flight time the table tells apart")
    shortest_flight: float = Field(12.0, ge=1, description="the flight time, in turns, at which the first range ends")
    flight_ratio: float = Field(
        1.25, ge=1.01, description="each later range ends at this many times the end of the one before"
    )
    hit_memory: float = Field(1000.0, ge=1, description="after so many samples, a hit in the table counts for 1/e")
    head_start: float = Field(4.0, ge=0, le=1e6, description="the hits with which the uncorrected aim starts")


def new_hits(settings: StepSettings, axes: int) -> Hits:
    """For each cell: a flight band, and a level of vote on each axis."""
    cells, lengths = settings.flight_bands * (2 * settings.levels + 1) ** axes, settings.steps + 1
    hits = np.zeros((cells, lengths, lengths ** (axes - 1)), np.float32)
    hits[:, 0, 0] = settings.head_start
    return hits


@jit
def flight_band(dials: Row, ticks: float) -> int:
    band = 1 + math.log(max(ticks, 1e-9) / dials.shortest_flight) / math.log(dials.flight_ratio)
    return int(max(0.0, min(band, dials.flight_bands - 1.0)))


@jit
def vote_level(dials: Row, share: float) -> int:
    """For a vote as a share of T. Only no vote at all is level 0."""
    level = math.ceil(min(abs(share), 1.0) * dials.levels)
    return level if share > 0 else -level


@jit
def corrected(dials: Row, plan: Row, steps_ahead: int, steps_out: int) -> tuple[float, float]:
    ahead, out = steps_ahead * plan.step_ahead, steps_out * plan.step_out * plan.orbit
    x = plan.x + ahead * plan.ahead_x + out * plan.ahead_y
    y = plan.y + ahead * plan.ahead_y - out * plan.ahead_x
    return max(TANK_RADIUS, min(x, dials.width - TANK_RADIUS)), max(TANK_RADIUS, min(y, dials.height - TANK_RADIUS))


@jit
def residual(plan: Row, wave: Row) -> tuple[float, float]:
    """Pixels along each axis from the lead to where the wave found the target."""
    x, y = wave.arrival_x - plan.x, wave.arrival_y - plan.y
    return x * plan.ahead_x + y * plan.ahead_y, (x * plan.ahead_y - y * plan.ahead_x) * plan.orbit


@jit
def count_hits(dials: Row, plan: Row, hits: Hits, wave: Row) -> tuple[int, int]:
    """Credit each correction that would have hit with this wave. Returns the best so far; of equals, the first."""
    low, high = math.radians(wave.bearing + wave.low), math.radians(wave.bearing + wave.high)
    low_x, low_y, high_x, high_y = math.cos(low), math.sin(low), math.cos(high), math.sin(high)
    best, most, keep = (0, 0), -1.0, 1 - 1 / dials.hit_memory
    for steps_ahead in range(hits.shape[0] if plan.step_ahead else 1):
        for steps_out in range(hits.shape[1] if plan.step_out else 1):
            x, y = corrected(dials, plan, steps_ahead, steps_out)
            x, y = x - wave.x, y - wave.y
            hit = (low_x * y >= low_y * x) & (high_x * y <= high_y * x)
            hits[steps_ahead, steps_out] = count = hits[steps_ahead, steps_out] * keep + hit
            if count > most:
                best, most = (steps_ahead, steps_out), count
    return best
