"""Fits the stack of `ace`, on what its members say as the whole gun plays through traces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...guns.ace.bins import BINS, EVIDENCE, LEARNER
from ...guns.ace.gun import Ace, AceSettings
from ...guns.ace.stack import CONTEXT, GATES, MEMBERS, NETWORKS, UNITS
from ...learn.models import Model
from ...world.records import Singles
from .ace_dataset import Dataset, log_loss
from .fitting import Fitting, Part, Split
from .network import forward, jax, minimise

jnp = jax.numpy
VIRTUAL_TRIALS = 400
"""From each trace. Every real shot is a trial."""
GATING_PENALTY = 0.003
STACK = Part("stack", 0.05, 5e-3, 0.0)


@dataclass
class Trials:
    opinions: np.ndarray
    contexts: Singles
    labels: Singles
    real: np.ndarray


def run_trials(dataset: Dataset, model: Model, rng: np.random.Generator) -> Trials:
    real, virtual = dataset.real, dataset.virtual
    some = np.unique((rng.random(VIRTUAL_TRIALS) ** 1.5 * len(virtual.ticks)).astype(int))  # more from early on
    ticks = np.concatenate([real.ticks, virtual.ticks[some]])
    speeds = np.concatenate([real.waves["bullet_speed"], virtual.waves["bullet_speed"][some]])
    trials = Trials(
        np.zeros((len(ticks), MEMBERS, BINS), np.float16),
        np.zeros((len(ticks), CONTEXT), np.float32),
        np.concatenate([real.labels, virtual.labels[some]]),
        np.arange(len(ticks)) < len(real.ticks),
    )
    rows_at: dict[int, list[int]] = {}
    for row, tick in enumerate(ticks.tolist()):
        rows_at.setdefault(tick, []).append(row)
    gun = Ace(AceSettings(), dataset.trace.game(), model)
    for tick, scene in dataset.trace.play(gun):
        for row in rows_at.get(tick, ()):
            gun.consult(scene, int(scene.slot), speeds[row : row + 1])
            trials.opinions[row], trials.contexts[row] = gun.opinions[0], gun.stack.contexts[0]
    return trials


def stack_logits(model: Any, opinions: Any, contexts: Any) -> Any:
    """The network of `guns.ace.stack`, for jax to differentiate."""
    logits, chances, views = jnp.split(opinions.astype(jnp.float32), (NETWORKS, EVIDENCE), 1)
    votes = jnp.concatenate([logits / 2 + 1, 2 * jnp.sqrt(chances + 0.01) - 0.6, views], 1)
    gates = forward([model["gating"]], contexts)[:, :, None]
    hidden = jax.nn.relu(jnp.einsum("smb,mu->sub", votes, model["mixing"]) + gates[:, MEMBERS + UNITS : -1])
    return (gates[:, :MEMBERS] * votes).sum(1) + (gates[:, MEMBERS : MEMBERS + UNITS] * hidden).sum(1) + gates[:, -1]


def fit_stack(trials: Split[Trials], fitting: Fitting) -> Model:
    rng = fitting.rng

    def batches(some: Sequence[Trials]) -> Iterator[list[np.ndarray]]:
        columns = [np.concatenate([getattr(one, name) for one in some]) for name in ("opinions", "contexts", "labels")]
        while True:
            rows = rng.integers(len(columns[0]), size=128)
            yield [column[rows] for column in columns]

    def loss(model: Any, batch: Any) -> Any:
        opinions, contexts, labels = batch
        fit = log_loss(stack_logits(model, opinions, contexts), labels).mean()
        return fit + GATING_PENALTY * (model["gating"][:-1] ** 2).sum()

    gating = np.zeros((CONTEXT + 1, GATES), np.float32)
    gating[-1, MEMBERS:-1] = rng.normal(0, 0.1, 2 * UNITS)
    gating[-1, LEARNER], gating[-1, -1] = 2, -2  # the learner alone
    fresh = {"mixing": rng.normal(0, 0.3, (MEMBERS, UNITS)).astype(np.float32), "gating": gating}
    start = {name: (fitting.start or fresh)[name] for name in fresh}
    shots = sum(int(each.real.sum()) for each in trials.training)
    return minimise(fitting, STACK, loss, start, batches, trials, shots)
