"""The guess-factor gun: histograms of where the target went, each for one segment of situations."""

import math
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator

from ..config.names import unknown_name
from ..config.settings import Settings
from ..royale.jit import jit, jit_vectorised
from .factors import BINS, add_bump, aim_at_peak, hit_factors
from .gun import Aims, Game, Gun
from .neighbours import Singles
from .scene import Rows, Scene
from .situation import FEATURES, describe

Integers = NDArray[np.int64]
MOST_SEGMENTS = 100_000


class GuessFactorSettings(Settings):
    layers: tuple[dict[str, int], ...] = Field(
        (
            {"lateral_speed": 3},
            {"distance": 8, "lateral_speed": 5, "acceleration": 3, "room_ahead": 3},
            {"lateral_speed": 3, "since_reversal": 5, "since_braking": 4, "room_ahead": 4},
            {"distance": 8, "lateral_speed": 5, "advancing_speed": 7, "turn": 5},
            {"distance": 6, "drift": 6, "speed": 4, "acceleration": 3, "room_ahead": 3, "room_behind": 2},
        ),
        min_length=1,
        description="each cuts some features into so many equal slices, and keeps a histogram for every segment",
    )
    widening: float = Field(1.3, gt=0, description="a wave's bump, in widths of its hit interval")
    doubt: float = Field(10.0, gt=0, description="waves in a segment at which its layer gets half of its say")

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
        self._histograms = np.zeros((segments, len(game.powers), BINS + 1), np.float32)
        """By segment and power bin. The last column counts waves."""
        self._segments = np.zeros((game.slots, len(settings.layers)), np.int64)

    def observe(self, scene: Scene) -> None:
        _find_segments(scene.state, scene.track, self._slices, self._segments)

    def aim(self, scene: Scene, aims: Aims) -> None:
        _aim(scene.state, self._segments, self._histograms, self.settings.doubt, aims.rows, aims.distribution)

    def learn(self, scene: Scene, waves: Rows) -> None:
        _learn(waves, self._segments, self._histograms, self.settings.widening, self.retention)


@jit
def _find_segments(state: Rows, track: Rows, slices: Integers, segments: Integers) -> None:
    features = np.empty(slices.shape[1], np.float32)
    describe(state[0], track, features)
    first = 0
    for layer in range(len(slices)):
        segment, size = 0, 1
        for feature in range(len(features)):
            count = slices[layer, feature]
            segment += size * max(0, min(int(features[feature] * count), count - 1))
            size *= count
        segments[state[0].slot, layer] = first + segment
        first += size


@jit_vectorised
def _learn(waves: Rows, segments: Integers, histograms: Singles, widening: float, retention: float) -> None:
    for wave in waves:
        factor, half_width = hit_factors(wave)
        bump = np.zeros(BINS + 1, np.float32)
        add_bump(bump, factor, widening * half_width, 1.0)
        bump[BINS] = 1
        for layer in range(segments.shape[1]):
            histogram = histograms[segments[wave.slot, layer], wave.bin]
            for index in range(len(histogram)):
                # Without the floor, a bin that is never visited again decays into denormals, which are very slow.
                histogram[index] = max(histogram[index] * np.float32(retention), np.float32(1e-20)) + bump[index]


@jit_vectorised
def _aim(state: Rows, segments: Integers, histograms: Singles, doubt: float, aims: Rows, spread: Singles) -> None:
    for row in range(len(aims)):
        blend = np.zeros(BINS, np.float32)
        for layer in range(segments.shape[1]):
            histogram = histograms[segments[state[0].slot, layer], aims[row].bin]
            say = np.float32(1 / (segments.shape[1] * (histogram[BINS] + doubt)))
            for index in range(len(blend)):
                blend[index] += say * histogram[index]
        aim_at_peak(state[0], blend, aims[row], spread[row])
