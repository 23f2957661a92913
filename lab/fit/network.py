"""Fits small networks with jax, in the layout that `learn.dense` runs."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from ...royale.errors import GunrackError
from ...world.records import Singles

try:
    import jax
    import optax
except ImportError as error:
    raise GunrackError('fitting needs the fit extra: in a clone of gunrack, pip install ".[fit]"') from error

Parameters = TypeVar("Parameters")
"""Arrays, in any nesting of lists and dicts."""


def new_layers(rng: np.random.Generator, sizes: Sequence[int], last_scale: float = 0.1) -> list[Singles]:
    """Random layers for `sizes`, inputs first. The last starts small, so that the first outputs are near 0."""
    layers = []
    for inputs, outputs in itertools.pairwise(sizes):
        layer = np.zeros((inputs + 1, outputs), np.float32)
        layer[:-1] = rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs))
        layers.append(layer)
    layers[-1] *= last_scale
    return layers


def forward(layers: Sequence[Any], inputs: Any) -> Any:
    """What `dense` gives layer by layer, with a ReLU after all but the last, along the last axis of `inputs`."""
    for layer in layers[:-1]:
        inputs = inputs @ layer[:-1] + layer[-1]
        inputs = inputs * (inputs > 0)  # numpy arrays stay out of jax, which would compile for each shape
    return inputs @ layers[-1][:-1] + layers[-1][-1]


def minimise(
    loss: Callable[[Parameters, Any], Any],
    start: Parameters,
    next_batch: Callable[[], Any],
    steps: int,
    rate: float = 3e-3,
    weight_decay: float = 0.01,
) -> Parameters:
    """AdamW on `loss(parameters, batch)`, with a warm-up and a cosine decay. Batches must keep their shapes."""
    schedule = optax.warmup_cosine_decay_schedule(0, rate, steps // 30, steps, rate / 100)
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule, weight_decay=weight_decay))

    @jax.jit
    def step(parameters: Any, state: Any, batch: Any) -> tuple[Any, Any]:
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, parameters)
        return optax.apply_updates(parameters, updates), state

    parameters, state = start, optimiser.init(start)
    for _ in range(steps):
        parameters, state = step(parameters, state, next_batch())
    fitted: Parameters = jax.tree.map(np.array, parameters)
    return fitted
