"""Fits the melee's two networks: the gun's, and the danger's."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ...guns.melee.forecast import CURVE_GAIN, KNOTS, LAYER_SIZES, Network
from ...learn.factors import WIDE_BINS, WIDE_SPAN
from ...learn.models import Model
from .fitting import Fitting, Part, Split
from .melee_examples import Examples

BATCH = 256
GUN, DANGER = Part("melee-gun", 0.05, 4e-3, 0.15), Part("melee-danger", 0.04, 4e-3, 0.15)
_PLACES = (np.arange(WIDE_BINS) + 0.5) * (KNOTS - 1) / WIDE_BINS
BETWEEN_KNOTS = np.maximum(1 - abs(_PLACES - np.arange(KNOTS)[:, None]), 0).astype(np.float32)

Losses = Callable[[Any, Any], Any]
"""For each example, from its logits and its factors."""


def logits_of(network: Network, inputs: Any, curves: Any) -> Any:
    """What `run_network` gives, for a batch."""
    from .network import forward

    outputs = forward(network, inputs)
    return outputs[:, :KNOTS] @ BETWEEN_KNOTS + (outputs[:, KNOTS:, None] * curves).sum(1) * (CURVE_GAIN / 255)


def covered(factors: Any) -> Any:
    """The share of each bin that lies between two factors."""
    ends, edges = (factors + WIDE_SPAN) * WIDE_BINS / (2 * WIDE_SPAN), np.arange(WIDE_BINS, dtype=np.float32)
    return (ends[:, 1:] - edges).clip(0, 1) - (ends[:, :1] - edges).clip(0, 1)


def aim_losses(logits: Any, factors: Any) -> Any:
    """Each bin's logit is of the chance that a shot there hits."""
    from .network import jax

    return (jax.nn.softplus(logits) - covered(factors) * logits).sum(-1) / 8


def bullet_losses(logits: Any, factors: Any) -> Any:
    """The bins share the bullet with all other directions, which together count as many bins with a logit of 0."""
    from .network import jax

    wanted = covered(factors) / ((factors[:, 1:] - factors[:, :1]) * WIDE_BINS / (2 * WIDE_SPAN))
    spread = jax.numpy.logaddexp(jax.nn.logsumexp(logits, -1), np.log(WIDE_BINS))
    return spread - (wanted * logits).sum(-1) - (1 - wanted.sum(-1)) * np.log(WIDE_BINS)


def _batches(rng: np.random.Generator, tanks: Sequence[Examples]) -> Iterator[tuple[np.ndarray, ...]]:
    inputs, curves, factors = map(np.concatenate, zip(*tanks, strict=True))
    while True:
        rows = rng.integers(len(inputs), size=BATCH)
        yield inputs[rows].astype(np.float32), curves[rows], factors[rows].astype(np.float32)


def _fit(part: Part, losses: Losses, tanks: Split[Examples], fitting: Fitting) -> Model:
    from .network import minimise, new_layers

    def loss(network: Network, batch: Any) -> Any:
        return losses(logits_of(network, *batch[:2]), batch[2]).mean()

    start = Network(**fitting.start) if fitting.start else Network(*new_layers(fitting.rng, LAYER_SIZES))
    count = sum(len(tank.inputs) for tank in tanks.training)
    return minimise(fitting, part, loss, start, functools.partial(_batches, fitting.rng), tanks, count)._asdict()


def melee_figures(of_gun: bool, model: Model, examples: Examples) -> dict[str, np.ndarray]:
    """By measure, a number for each example."""
    logits = logits_of(Network(**model), examples.inputs.astype(np.float32), examples.curves)
    if not of_gun:
        return {"log loss": np.asarray(bullet_losses(logits, examples.factors))}
    hits = covered(examples.factors)[np.arange(len(logits)), logits.argmax(1)]
    return {"hit rate %": 100 * hits, "log loss": np.asarray(aim_losses(logits, examples.factors))}


fit_melee_gun = functools.partial(_fit, GUN, aim_losses)
fit_melee_danger = functools.partial(_fit, DANGER, bullet_losses)
