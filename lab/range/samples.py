"""Copies a rack's samples out as its waves pass, and hands them on in batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...guns.gun import DISTRIBUTION_BINS
from ...guns.rack import Rack
from ...royale.geometry import escape_angle, relative_angle, room_ahead
from ...royale.jit import bind, jit
from ...world.records import Floats, Rows
from ...world.scene import SCENE
from ...world.waves import hits

BATCH = 16_384

SAMPLE = np.dtype(
    [
        ("round", "i4"),
        ("turn", "i4"),
        ("bin", "i8"),
        ("distance", "f8"),
        ("low", "f8"),  # offsets from the line of sight, in degrees, between which a bullet would have hit
        ("high", "f8"),
        ("full_factor", "f8"),  # the offset of guess factor 1: the maximum escape angle, the way the target last went
        ("fired", "?"),  # a real bullet left with this wave
    ],
    align=True,
)
RESULT = np.dtype(
    [
        ("offset", "f8"),  # the aim, from the line of sight
        ("confidence", "f8"),
        ("weight", "f8"),
        ("hit", "?"),
        ("counted", "?"),  # false once the gun is benched
    ],
    align=True,
)


@dataclass
class Samples:
    waves: Rows
    """A `SAMPLE` for each."""
    results: Rows
    """A `RESULT` by gun and sample."""
    scenes: Rows = field(default_factory=lambda: np.zeros(0, SCENE))
    """The scene that each was aimed in. A batch has them, and joining drops them."""

    @classmethod
    def empty(cls, guns: int, size: int = 0) -> Self:
        return cls(np.zeros(size, SAMPLE), np.zeros((guns, size), RESULT))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(np.concatenate([part.waves for part in parts]), np.hstack([part.results for part in parts]))


def shares(results: Rows) -> Floats:
    """Each confidence as a share of its gun's weight; NaN where there is none."""
    weight = results["weight"]
    return np.divide(results["confidence"], weight, out=np.full(weight.shape, np.nan), where=weight != 0)


def actual_factors(waves: Rows) -> Floats:
    """The guess factor in the middle of those that would have hit."""
    return np.asarray((waves["low"] + waves["high"]) / (2 * waves["full_factor"]))


def would_hit(waves: Rows, offsets: Floats) -> NDArray[np.bool_]:
    return np.asarray((waves["low"] <= offsets) & (offsets <= waves["high"]))


@jit
def wall_room(scenes: Rows, way: float) -> Floats:
    """Pixels that the target can drive at right angles to the line of sight: the way it last went (1), or back (-1)."""
    room = np.empty(len(scenes))
    for at, scene in enumerate(scenes):
        x, y, along = scene.target_x, scene.target_y, way * scene.orbit / scene.distance
        step_x, step_y = along * (scene.shooter_y - y), along * (x - scene.shooter_x)
        room[at] = room_ahead(x, y, step_x, step_y, scene.width, scene.height)
    return room


Distributions = NDArray[np.float32]
"""By sample, gun that has one, and angle."""


class Sampler:
    """Call `collect` after each tick, and `flush` at the end. `take` must copy what it keeps."""

    def __init__(self, rack: Rack, take: Callable[[Samples, Distributions], None], spread: Sequence[int] = ()) -> None:
        """`spread` lists the guns whose distributions are wanted."""
        self.count = 0
        """The samples handed on so far."""
        self._rack, self._take = rack, take
        self._spread = np.array(spread, np.int64)
        slots, guns, bins = rack.aims_at_launch.shape
        room = BATCH + slots * bins
        self._batch, self._size = Samples.empty(guns, room), 0
        self._batch.scenes = np.zeros(room, SCENE)
        self._in_flight = np.zeros((slots, bins, len(spread), DISTRIBUTION_BINS), np.float32)
        self._distributions = np.zeros((room, len(spread), DISTRIBUTION_BINS), np.float32)
        self._counted, batch = np.ones(guns, bool), self._batch
        launched, copies = (rack.scene.at_launch, rack.aims_at_launch), (batch.waves, batch.results, batch.scenes)
        self._copy = bind(_copy, rack.waves.passing[0], launched, self._counted, copies)

    def collect(self, observed: bool, aimed: bool) -> None:
        rack, start = self._rack, self._size
        if observed and len(passed := rack.passed):
            self._size = self._copy(len(passed), start)
            if len(self._spread):
                passed = passed[~passed["interpolated"]]
                self._distributions[start : self._size] = self._in_flight[passed["slot"], passed["bin"]]
            if self._size >= BATCH:
                self.flush()
        if aimed and len(self._spread):
            self._in_flight[rack.scene.slot] = rack.distributions[self._spread, :-1].swapaxes(0, 1)
        if rack.benched:
            self._counted[:] = [index in rack.guns for index in range(len(rack.names))]

    def flush(self) -> None:
        size, self._size = self._size, 0
        self.count += size
        if size:
            batch = self._batch
            samples = Samples(batch.waves[:size], batch.results[:, :size], batch.scenes[:size])
            self._take(samples, self._distributions[:size])


@jit
def _copy(
    passing: Rows,
    launched: tuple[Rows, Rows],
    counted: np.ndarray,
    copies: tuple[Rows, Rows, Rows],
    count: int,
    size: int,
) -> int:
    (scenes_at_launch, aims_at_launch), (samples, results, scenes) = launched, copies
    for wave in passing[:count]:
        if wave.interpolated:
            continue
        sample = samples[size]
        sample.round, sample.turn, sample.bin = wave.round, wave.turn, wave.bin
        sample.distance, sample.low, sample.high = wave.distance, wave.low, wave.high
        sample.full_factor, sample.fired = wave.orbit * escape_angle(wave.bullet_speed), wave.bullet_id != 0
        scenes[size] = scenes_at_launch[wave.slot]
        for gun in range(len(results)):
            aim, result = aims_at_launch[wave.slot, gun, wave.bin], results[gun, size]
            result.offset = relative_angle(aim.angle - wave.bearing)
            result.confidence, result.weight = aim.confidence, aim.weight
            result.hit, result.counted = hits(wave, aim.angle), counted[gun]
        size += 1
    return size
