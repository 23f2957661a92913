"""Fits the measures by which `ace` finds situations alike: that of play-it-forward, and those of its evidence."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...guns.ace import play_it_forward
from ...guns.ace.bins import BINS, SWEPT_RADIUS
from ...guns.ace.evidence import BULLETS, REMEMBERED, RING, VIEW_KEY, VIEW_KINDS, VIEWS, VISITS, mark
from ...guns.ace.features import PLAIN
from ...learn.models import Model
from ...royale.jit import jit
from ...world.records import Rows, Singles
from ...world.waves import FLYING
from .ace_dataset import Dataset, layers_of, log_loss, real_shots
from .ace_trace import Trace
from .fitting import Fitting, Part, Split
from .network import forward, jax, minimise, new_layers

jnp = jax.numpy
QUERIES, CANDIDATES = 32, 1024
LIKELIHOOD_FLOOR = 0.4
"""So high a floor gives up on targets that replays cannot foretell, in favour of those that they can."""
SHOTS = 64
"""Successive real shots in one batch of evidence."""
ADDED_DURING_SHOTS = (SHOTS, SHOTS // 4)
OWN_SAY_PENALTY = 30
LIKENESS, EVIDENCE = Part("likeness", 0.02, 8e-3, 0.03), Part("evidence", 0.04, 1e-2, 0.03)


def fit_play_it_forward(datasets: Split[Dataset], fitting: Fitting) -> Model:
    """An encoder under which the nearest past situations are those whose replays hit."""
    frames, rng = np.zeros(CANDIDATES, play_it_forward.FRAME), fitting.rng

    def batches(some: Sequence[Dataset]) -> Iterator[tuple[Singles, Singles, Singles]]:
        trails = [_trail(dataset.trace) for dataset in some]
        while True:
            index = int(rng.integers(len(some)))
            scenes, samples = some[index].trace.scenes, some[index].virtual
            last = rng.integers(len(samples.ticks) // 4, len(samples.ticks))
            rows, end = rng.integers(max(last // 2, last - 2000), last + 1, QUERIES), samples.ticks[last]
            candidates = np.sort(rng.integers(max(end - play_it_forward.CAPACITY, 0), end + 1, CANDIDATES))
            agreement = np.zeros((2, QUERIES, CANDIDATES), np.float32)
            _agree(scenes, trails[index], samples.waves[rows], samples.ticks[rows], candidates, frames, agreement)
            yield samples.inputs[rows, :PLAIN], some[index].situations[candidates, :PLAIN], agreement

    def loss(encoder: list[Singles], batch: Any) -> Any:
        queries, candidates, (belief, nearness) = batch
        distances = jnp.sqrt(_squared_distances(encoder, queries, candidates) + 1e-3)
        weights = belief * jnp.exp(jax.lax.stop_gradient(distances.min(1, keepdims=True)) - distances)
        return -jnp.log(LIKELIHOOD_FLOOR + (weights * nearness).sum(1) / (weights.sum(1) + 1e-6)).mean()

    fresh = new_layers(rng, play_it_forward.ENCODER_SIZES, 0.5)
    start = layers_of(fitting.start, "precedents") if fitting.start else fresh
    encoder = minimise(fitting, LIKENESS, loss, start, batches, datasets, real_shots(datasets.training))
    return {f"precedents_{index}": layer for index, layer in enumerate(encoder)}


def _trail(trace: Trace) -> Rows:
    trail = np.zeros(len(trace.steps), play_it_forward.PLACE)
    trail["x"], trail["y"] = trace.steps["x"], trace.steps["y"]
    trail["run_start"][trace.scenes["step"]] = trace.scenes["step"] - trace.scenes["run"] + 1
    return trail


@jit
def _agree(
    scenes: Rows, trail: Rows, waves: Rows, ticks: np.ndarray, candidates: np.ndarray, frames: Rows, out: Singles
) -> None:
    """For each wave and earlier situation: how far its replay is believed, and how near to a hit it comes."""
    for column, tick in enumerate(candidates):
        frames[column].step = scenes[tick].step
        frames[column].x, frames[column].y = play_it_forward.facing(scenes[tick])
    for row, wave in enumerate(waves):
        scene = scenes[ticks[row]]
        axis, middle = play_it_forward.facing(scene), math.radians(wave.bearing + (wave.low + wave.high) / 2)
        hit_x, hit_y = math.cos(middle), math.sin(middle)
        for column in range(len(candidates)):
            x, y, out[0, row, column] = play_it_forward.replay(
                scene, axis, trail, frames[column], play_it_forward.launch_in(scene, wave.bullet_speed)
            )
            out[1, row, column] = 1 / (1 + ((y * hit_x - x * hit_y) / SWEPT_RADIUS) ** 2) ** 2


def _squared_distances(encoder: list[Any], queries: Any, candidates: Any) -> Any:
    queries, candidates = forward(encoder, queries), forward(encoder, candidates)
    return jnp.maximum((queries**2).sum(1)[:, None] + (candidates**2).sum(1) - 2 * queries @ candidates.T, 0)


def fit_evidence(datasets: Sequence[Dataset], expected: list[Singles], fitting: Fitting) -> Model:
    """Views that explain where real shots' `expected` logits were wrong. Each target may weigh them its own way."""
    rng, sizes = fitting.rng, np.array([len(dataset.real.ticks) for dataset in datasets])
    shares = sizes**0.8 / (sizes**0.8).sum()
    records = [[_entries(dataset, kind) for kind in (VISITS, BULLETS)] for dataset in datasets]

    def batch() -> Any:
        index = rng.choice(len(datasets), p=shares)
        rows = rng.integers(math.ceil(sizes[index] / SHOTS)) * SHOTS + np.arange(SHOTS)
        counted, rows = rows < sizes[index], np.minimum(rows, sizes[index] - 1)
        real, kinds = datasets[index].real, []
        for kind, (situations, marks, known) in enumerate(records[index]):
            entries = known[rows].max() - 1 - np.arange(REMEMBERED[kind] + ADDED_DURING_SHOTS[kind])
            ages = np.where(entries >= 0, known[rows, None] - 1 - entries, -1).astype(np.float32)
            kinds.append((situations[np.maximum(entries, 0)], marks[np.maximum(entries, 0)], ages))
        return index, real.inputs[rows, :PLAIN], expected[index][rows], real.labels[rows], counted, kinds

    def loss(fitted: Any, batch: Any) -> Any:
        index, queries, logits, labels, counted, kinds = batch
        say, blurs = fitted["say"] + fitted["own_say"][index], _blurs(fitted["blur"])
        logits = logits + say[VIEWS] * (logits + 2) / 5 + say[VIEWS + 1]
        for view, kind in enumerate(VIEW_KINDS):
            situations, marks, ages = kinds[kind]
            encoder = [fitted["encoder"][:, view * VIEW_KEY : (view + 1) * VIEW_KEY]]
            weights = (
                _fading(fitted["fading"][view], ages, kind)
                / (1 + _squared_distances(encoder, queries, situations)) ** 2
            )
            density = forward([blurs[view]], weights @ marks / (1 + weights.sum(1, keepdims=True)))
            logits += say[view] * (jnp.log(density) / 2 + 1)
        penalty = OWN_SAY_PENALTY * (fitted["own_say"][index] ** 2).sum() / jnp.asarray(sizes + 1)[index]
        return (log_loss(logits, labels) * counted).mean() + penalty

    start = {
        "encoder": new_layers(rng, (PLAIN, VIEWS * VIEW_KEY), 0.15)[0],
        "fading": np.array([[3, 0, -4], [3, 0, -2.5], [4, 0, -3], [4, 0.5, -1], [4, 0.3, -2], [3, 0, -4]], np.float32),
        "blur": np.log(np.array([[width, 1, 0.03] for width in (1.5, 1.5, 2, 3, 6, 1.5)], np.float32)),
        "say": np.array([0.3, -0.1, -0.3, -0.3, -0.3, -0.3, 0, 0], np.float32),
        "own_say": np.zeros((len(datasets), VIEWS + 2), np.float32),
    }
    # A held-out target would have no weights of its own, so no step is chosen.
    fitted = minimise(fitting, EVIDENCE, loss, start, lambda _: iter(batch, None), Split(datasets), int(sizes.sum()))
    ages = np.arange(RING, dtype=np.float32)
    return {
        "evidence_encoder": fitted["encoder"],
        "evidence_fading": np.stack([_fading(fitted["fading"][view], ages, VIEW_KINDS[view]) for view in range(VIEWS)]),
        "evidence_blur": np.array(_blurs(fitted["blur"])),
        "evidence_say": np.equal.outer((VISITS, BULLETS), VIEW_KINDS) * fitted["say"][:VIEWS],
    }


def _entries(dataset: Dataset, kind: int) -> tuple[Singles, Singles, np.ndarray]:
    """The situations and marks of one kind of evidence, and how many are known as each real shot is aimed."""
    real = dataset.real
    kept = np.flatnonzero((real.waves["bullet_fate"] != FLYING) | (kind == VISITS))
    marks = np.zeros((len(kept) + 1, BINS), np.float32)  # never empty
    for row, wave in enumerate(real.waves[kept]):
        mark(wave, kind, marks[row])
    situations = np.pad(real.inputs[kept, :PLAIN], ((0, 1), (0, 0)))
    return situations, marks, np.searchsorted(kept, dataset.trace.passed[real.ticks, 1])


def _fading(shape: Any, ages: Any, kind: int) -> Any:
    remembered, ages = (ages >= 0) & (ages < REMEMBERED[kind]), jnp.maximum(ages, 0)
    return remembered * jnp.exp(jnp.maximum(shape[0] - shape[1] * jnp.log1p(ages) - jnp.exp(shape[2]) * ages, -20))


def _blurs(shapes: Any) -> Any:
    """A layer for each view, from the logarithms of its kernel's width and steepness and of its least density."""
    width, steepness, least = jnp.exp(shapes).T[:, :, None, None]
    kernels = (1 + (np.subtract.outer(range(BINS), range(BINS)) / width) ** 2) ** -steepness
    return jnp.concatenate([kernels / kernels.sum(1, keepdims=True), least * np.ones(BINS, np.float32)], 1)
