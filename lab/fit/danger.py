"""Fits the network that blends the movement's estimators, to every shot in observers' recordings of duels."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...learn.models import Model
from ...movement.danger.blend import Blend, curves_in_use
from ...movement.danger.dangers import Dangers
from ...movement.danger.estimators import CURVES
from ...movement.danger.model import BIN_WIDTH, BINS, SPAN
from ...movement.danger.network import BETWEEN_POINTS, BLENDED, CONTEXT, FIRST_RECORD, LAYER_SIZES, USUAL_AIMS, Network
from ...movement.settings import SurfSettings
from ...royale.errors import GunrackError
from ...royale.reader import Recording
from ...world.plugin import Bench
from ..danger_feed import judged_shots, world_of
from .fitting import Fitting, Part, Split

BATCH = 128
NETWORK = Part("danger", 0.043, 6e-3, 0.4)
LABEL_BLUR_BINS = 1.2
"""A tank is several bins wide, so an aim foretold to within a bin or two is foretold."""
RECORD_NOISE = 0.3
"""Without it, the network would know each battle by its records."""
ABLATED_SHARE = 0.03
"""Of the examples lose their flattener, and as many their priors, so that the network can do without either."""


class Shots(NamedTuple):
    """What the target's danger model knew of each shot, and where it really went."""

    curves: np.ndarray  # in 255ths, by shot, bin and curve
    contexts: np.ndarray
    factors: np.ndarray


def shots_at(recording: Recording, target: int) -> Shots | None:
    world, seen = world_of(recording, target), []
    dangers = Dangers(SurfSettings(), world, Bench())
    for shot in judged_shots(recording, world, [dangers]):
        if world.duel and isinstance(model := dangers[world.duel.id].model, Blend) and abs(shot.factor) < SPAN:
            curves = (model.curves[shot.slot].T * 255 + 0.5).astype(np.uint8)
            seen.append((curves, model.contexts[shot.slot].copy(), shot.factor))
    return Shots(*map(np.array, zip(*seen, strict=True))) if seen else None


def read_shots(recording: Recording, targets: Sequence[int]) -> dict[int, Shots]:
    """Those at each of these tanks of a duel, by the tank that fired them."""
    if recording.header or len(recording.names) != 2:
        raise GunrackError(f"{recording.path}: fitting needs an observer's recording (.battle.gz) of a duel")
    return {sum(recording.names) - tank: shots for tank in targets if (shots := shots_at(recording, tank))}


def log_chances(network: Network, contexts: Any, curves: Any) -> Any:
    """What `movement.danger.network.blend` gives, as logarithms, for a batch and in jax."""
    from .network import forward, jax

    points = forward([network.aims_in, network.aims_middle, network.aims_out], contexts[:, CONTEXT:])
    aims = points.reshape(len(points), USUAL_AIMS, -1) @ BETWEEN_POINTS
    curves = jax.numpy.concatenate([curves, aims.transpose(0, 2, 1)], -1)
    steering = forward([network.context_in, network.context_out], contexts[:, :CONTEXT])[:, None, :]
    gains, direct, bias = steering[..., :BLENDED], steering[..., BLENDED : 2 * BLENDED], steering[..., 2 * BLENDED :]
    first = jax.nn.relu(forward([network.blend_in], curves * (1 + gains)) + bias)
    logits = forward([network.blend_middle, network.blend_out], first)[..., 0] + (curves * direct).sum(-1)
    return jax.nn.log_softmax(logits)


def labels(factors: np.ndarray) -> np.ndarray:
    blurred = np.exp(-0.5 * ((np.arange(BINS) + 0.5 - (factors[:, None] + SPAN) / BIN_WIDTH) / LABEL_BLUR_BINS) ** 2)
    return np.asarray(blurred / blurred.sum(1, keepdims=True), np.float32)


def _batches(guns: Sequence[Shots], rng: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Each gun counts by the square root of its shots, so that long games do not drown out the first shots."""
    shots = Shots(*map(np.concatenate, zip(*guns, strict=True)))
    weights = np.cumsum(np.concatenate([np.full(len(gun.factors), len(gun.factors) ** -0.5) for gun in guns]))
    ablations = np.array([curves_in_use(*parts) for parts in ((True, True), (False, True), (True, False))])
    odds = [1 - 2 * ABLATED_SHARE, ABLATED_SHARE, ABLATED_SHARE]
    while True:
        rows = np.searchsorted(weights, rng.uniform(0, weights[-1], BATCH))
        kept = ablations[rng.choice(3, BATCH, p=odds)]
        contexts = shots.contexts[rows]
        records = contexts[:, FIRST_RECORD:CONTEXT].reshape(BATCH, 2, CURVES + 1)
        records[..., :CURVES] += rng.normal(0, RECORD_NOISE, (BATCH, 2, CURVES))
        records[..., :CURVES] *= kept[:, None, :]
        yield contexts, shots.curves[rows], kept[:, None, :] / 255, labels(shots.factors[rows])


def fit_danger(guns: Split[Shots], fitting: Fitting) -> Model:
    from .network import jax, minimise, new_layers

    def loss(network: Network, batch: Any) -> Any:
        contexts, curves, scale, wanted = batch
        return -(wanted * log_chances(network, contexts, curves * scale)).sum(-1).mean()

    rng, shots = fitting.rng, sum(len(gun.factors) for gun in guns.training)
    fresh = Network(*(layer for sizes in LAYER_SIZES for layer in new_layers(rng, sizes)))
    start = Network(**fitting.start) if fitting.start else fresh
    if not start.aims_in.any():  # a model that was carried over, in which these have no say yet
        start = start._replace(aims_in=fresh.aims_in, aims_middle=fresh.aims_middle, aims_out=fresh.aims_out)

    def foretold(batch: Any) -> Any:
        return jax.numpy.exp(log_chances(start, batch[0], batch[1] * batch[2]))

    return minimise(fitting, NETWORK, loss, start, lambda some: _batches(some, rng), guns, shots, foretold)._asdict()
