"""A trace's waves as inputs and labels, and the prior that is fitted on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...guns.ace.bins import BINS, cover
from ...guns.ace.feature_log import FeatureGun
from ...guns.ace.features import INPUTS, SITUATION, describe_shot
from ...guns.ace.learner import SIZES
from ...learn.factors import hit_factors
from ...learn.models import Model
from ...royale.jit import jit
from ...world.records import Rows, Singles
from .ace_trace import Trace
from .fitting import Fitting, Part, Split
from .network import forward, jax, minimise, new_layers

BATCH = {"real": 128, "virtual": 384}
"""Real shots are far over-weighted: only those do surfers dodge."""
PRIOR = Part("prior", 0.115, 4e-3, 0.15)


@dataclass
class Samples:
    """Passed waves of one trace, with what was known when each was aimed."""

    waves: Rows
    ticks: np.ndarray
    inputs: Singles
    labels: Singles


@dataclass
class Dataset:
    trace: Trace
    situations: Singles
    """One for each scene of the trace."""
    real: Samples
    virtual: Samples


def prepare(trace: Trace, model: Model, rng: np.random.Generator) -> Dataset:
    """Of `model`, only the evidence is used."""
    gun, situations = FeatureGun(None, trace.game(), model), np.zeros((len(trace.scenes), SITUATION), np.float32)
    for tick, scene in trace.play(gun):
        situations[tick] = gun.features.situations[scene.slot]

    def samples(waves: Rows) -> Samples:
        ticks = trace.ticks_of(waves)
        inputs, labels = np.zeros((len(waves), INPUTS), np.float32), np.zeros((len(waves), BINS), np.float32)
        _fill_samples(trace.scenes, situations, waves, ticks, inputs, labels)
        return Samples(waves, ticks, inputs, labels)

    some = np.sort(rng.permutation(len(trace.waves))[: len(trace.scenes) // 2])
    return Dataset(trace, situations, samples(trace.shots.copy()), samples(trace.waves[some]))


@jit
def _fill_samples(
    scenes: Rows, situations: Singles, waves: Rows, ticks: np.ndarray, inputs: Singles, labels: Singles
) -> None:
    for row, wave in enumerate(waves):
        describe_shot(scenes[ticks[row]], situations[ticks[row]], wave.bullet_speed, inputs[row])
        low, high = hit_factors(wave)
        cover(labels[row], low, high, 1.0)


def log_loss(logits: Any, labels: Any) -> Any:
    """Of each wave, summed over its bins."""
    return (jax.nn.softplus(logits) - logits * labels).sum(-1)


def real_shots(datasets: Sequence[Dataset]) -> int:
    return sum(len(dataset.real.ticks) for dataset in datasets)


def layers_of(model: Model, name: str) -> list[Singles]:
    return [layer for key, layer in model.items() if key.startswith(name)]


def fit_prior(datasets: Split[Dataset], fitting: Fitting, part: Part = PRIOR) -> Model:
    rng = fitting.rng

    def batches(some: Sequence[Dataset]) -> Iterator[tuple[Singles, Singles]]:
        kinds, real = [getattr(dataset, kind) for kind in BATCH for dataset in some], real_shots(some)
        inputs, labels = (np.concatenate([getattr(kind, name) for kind in kinds]) for name in ("inputs", "labels"))
        while True:
            rows = np.r_[rng.integers(real, size=BATCH["real"]), rng.integers(real, len(inputs), BATCH["virtual"])]
            yield inputs[rows], labels[rows]

    def loss(layers: list[Singles], batch: Any) -> Any:
        return log_loss(forward(layers, batch[0]), batch[1]).mean()

    fresh = new_layers(rng, SIZES)
    fresh[-1][-1] = -2
    start = layers_of(fitting.start, "prior") if fitting.start else fresh

    def foretold(batch: Any) -> Any:
        return jax.nn.sigmoid(forward(start, batch[0]))

    layers = minimise(fitting, part, loss, start, batches, datasets, real_shots(datasets.training), foretold)
    return {f"prior_{index}": layer for index, layer in enumerate(layers)}
