"""The guess-factor gun: histograms of where the target went, each for one segment of situations."""

import math

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator

from ..config.names import unknown_name
from ..config.settings import Settings
from ..learn.factors import hit_middle
from ..learn.lanes import LANES, clear, larger, load, store
from ..royale.jit import jit
from ..world.records import Rows, Singles, reserve
from ..world.scene import Scene
from .gun import Aims, Game, Gun, KernelCall, compiled
from .histograms import BINS, add_visit, aim_at_peak
from .situation import FEATURES, describe

Integers = NDArray[np.int64]
MOST_SEGMENTS = 100_000
UNVISITED = -1


class GuessFactorSettings(Settings):
    layers: tuple[dict[str, int], ...] = Field(
        (
            {"lead": 31},
            {"lead": 31, "acceleration": 3, "turn": 7, "drift_10": 9},
            {"lead": 15, "distance": 8, "turn": 5, "drift_30": 5},
            {"lead": 9, "room_ahead": 4, "since_braking": 4, "drift_10": 5, "drift_30": 5},
            {"distance": 7, "lateral_speed": 7, "acceleration": 3, "room_ahead": 3, "steadiness": 7},
            {"distance": 8, "lateral_speed": 5, "advancing_speed": 9, "turn": 5},
        ),
        min_length=1,
        description="each names some features, and how many slices to cut each into: `{lead = 15, distance = 8}`",
    )
    widening: float = Field(
        1.4, gt=0, description="how wide a bump one wave adds. At 1 it covers just the angles that would have hit"
    )
    doubt: float = Field(3.0, gt=0, description="how many waves a segment needs before it counts at half weight")

    @field_validator("layers")
    @classmethod
    def _layers_can_be_built(cls, layers: tuple[dict[str, int], ...]) -> tuple[dict[str, int], ...]:
        for layer in layers:
            for feature, slices in layer.items():
                if feature not in FEATURES:
                    raise ValueError(unknown_name("feature", feature, FEATURES))
                if slices < 1:
                    raise ValueError(f'"{feature}" needs at least one slice')
        if sum(math.prod(layer.values()) for layer in layers) > MOST_SEGMENTS:
            raise ValueError(f"more than {MOST_SEGMENTS} segments in all")
        return layers


class GuessFactor(Gun):
    """Fires at the peak of the histograms of the segments that the target is in, coarse and fine together."""

    name = "guess-factor"
    Settings = GuessFactorSettings
    has_distribution = True

    def __init__(self, settings: GuessFactorSettings, game: Game) -> None:
        super().__init__(settings, game)
        self.retention = 1.0
        """The share of a segment's histogram that outlasts one more wave."""
        self._slices = np.array([[layer.get(feature, 1) for feature in FEATURES] for layer in settings.layers])
        segments = self._slices.prod(axis=1).sum()
        self._histograms = reserve((segments, len(game.powers), BINS + 1), np.float32)
        """By place and power bin. The last column counts waves."""
        self._places = np.full(segments, UNVISITED)
        """Segments get places in the order of their first visits: most never do, and their memory is never touched."""
        self._visited = np.zeros(1, np.int64)
        self._features, self._curve = np.zeros(len(FEATURES), np.float32), np.zeros(BINS, np.float32)
        self._widening, self._doubt = settings.widening, settings.doubt
        self._in_flight = np.zeros((game.slots, len(settings.layers)), np.int64)
        """By slot and layer, the place that a wave was aimed from."""

    @compiled
    def observe(self, scene: Scene) -> KernelCall:
        return (
            _locate,
            scene.state,
            scene.track,
            self._features,
            self._slices,
            self._places,
            self._visited,
            self._in_flight,
        )

    @compiled
    def aim(self, scene: Scene, aims: Aims) -> KernelCall:
        return (
            _aim,
            scene.state,
            self._in_flight,
            self._histograms,
            self._curve,
            self._doubt,
            aims.rows,
            aims.distribution,
        )

    @compiled
    def learn(self, scene: Scene, waves: Rows) -> KernelCall:
        return _learn, waves, self._in_flight, self._histograms, self._curve, self._widening, self.retention, len(waves)


@jit
def _locate(
    state: Rows,
    track: Rows,
    features: Singles,
    slices: Integers,
    places: Integers,
    visited: Integers,
    in_flight: Integers,
) -> None:
    describe(state[0], track, features)
    first = 0
    for layer in range(len(slices)):
        segment, size = 0, 1
        for feature in range(len(features)):
            count = slices[layer, feature]
            segment += size * max(0, min(int(features[feature] * count), count - 1))
            size *= count
        if places[first + segment] == UNVISITED:
            places[first + segment] = visited[0]
            visited[0] += 1
        in_flight[state[0].slot, layer] = places[first + segment]
        first += size


@jit
def _learn(
    waves: Rows, in_flight: Integers, histograms: Singles, bump: Singles, widening: float, retention: float, count: int
) -> None:
    for wave in waves[:count]:
        factor, half_width = hit_middle(wave)
        clear(bump)
        add_visit(bump, factor, widening * half_width, 1.0)
        for layer in range(in_flight.shape[1]):
            histogram = histograms[in_flight[wave.slot, layer], wave.bin]
            histogram[BINS] = histogram[BINS] * np.float32(retention) + 1
            for first in range(0, BINS, LANES):
                # Without the floor, a bin that is never visited again decays into denormals, which are very slow.
                store(histogram, first, larger(load(histogram, first) * retention, 1e-20) + load(bump, first))


@jit
def _aim(
    state: Rows, in_flight: Integers, histograms: Singles, blend: Singles, doubt: float, aims: Rows, spread: Singles
) -> None:
    for row in range(len(aims)):
        clear(blend)
        for layer in range(in_flight.shape[1]):
            histogram = histograms[in_flight[state[0].slot, layer], aims[row].bin]
            say = 1 / (in_flight.shape[1] * (histogram[BINS] + doubt))
            for first in range(0, BINS, LANES):
                store(blend, first, load(blend, first) + say * load(histogram, first))
        aim_at_peak(state[0], blend, aims[row], spread[row])
