"""Fits small networks with jax, in the layout that `learn.dense` runs."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from ...royale.errors import GunrackError
from ...world.records import Singles
from .fitting import FEWEST_STEPS, Fitting, Item, Part, Split

try:
    import jax
    import optax
except ImportError as error:
    raise GunrackError('fitting needs the fit extra: in a clone of gunrack, pip install ".[fit]"') from error

Parameters = TypeVar("Parameters")
"""Arrays, in any nesting of lists and dicts."""

HELD_OUT_BATCHES = 48
LATER_STEPS, LATER_RATE = 0.6, 0.25
"""A fit that starts from a fitted model takes these shares of the steps and of the rate."""
PULL = 1.0
"""And its weights decay by this much towards that model, not towards 0, so that it keeps what the model knew."""
DISTILLED = 0.5
"""For the same reason, this share of each label is that model's own answer."""
KNOWN_SHOTS = 100_000
"""What that model counts for. All four of these fade as the new shots outnumber it."""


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
    fitting: Fitting,
    part: Part,
    loss: Callable[[Parameters, Any], Any],
    start: Parameters,
    batches: Callable[[Sequence[Item]], Iterator[Any]],
    data: Split[Item],
    shots: int,
    foretold: Callable[[Any], Any] | None = None,
) -> Parameters:
    """AdamW on `loss(parameters, batch)`, with a warm-up and a cosine decay. Batches must keep their shapes.

    `shots` is the number of real shots in the training data, which sets the number of steps.
    `foretold` gives the chances that `start` sees in a batch, whose last item must then be its labels.
    """
    later = fitting.start is not None
    trust = later * KNOWN_SHOTS / (KNOWN_SHOTS + shots)
    steps = max(round(part.steps_a_shot * shots * (1 - trust * (1 - LATER_STEPS))), FEWEST_STEPS)
    rate, decay = part.rate * (1 - trust * (1 - LATER_RATE)), trust * PULL if later else part.weight_decay
    distilled = trust * DISTILLED
    schedule = optax.warmup_cosine_decay_schedule(0, rate, 1 + steps // 30, steps, rate / 100)
    optimiser = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(schedule, weight_decay=decay))

    @jax.jit
    def step(parameters: Any, state: Any, batch: Any) -> tuple[Any, Any]:
        if later and foretold:
            batch = (*batch[:-1], (1 - distilled) * batch[-1] + distilled * foretold(batch))
        decaying = jax.tree.map(lambda now, then: now - later * then, parameters, start)
        updates, state = optimiser.update(jax.grad(loss)(parameters, batch), state, decaying)
        return optax.apply_updates(parameters, updates), state

    def course() -> Iterator[Parameters]:
        parameters, state = start, jax.jit(optimiser.init)(start)
        yield parameters
        for batch in itertools.islice(batches(data.training), steps):
            parameters, state = step(parameters, state, batch)
            yield parameters

    held_out = list(itertools.islice(batches(data.stopping), HELD_OUT_BATCHES)) if data.stopping else []
    compiled = jax.jit(loss)

    def held_out_loss(parameters: Parameters) -> float:
        return sum(float(compiled(parameters, batch)) for batch in held_out)

    best = fitting.best(part.name, steps, course(), held_out_loss if held_out else None)
    fitted: Parameters = jax.tree.map(np.array, best)
    return fitted
