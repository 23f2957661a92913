"""Fits the parts of `ace` in turn, each on what the earlier ones say."""

import numpy as np

from ...guns.ace.model import SHAPES
from ...learn.models import Model
from .ace_dataset import PRIOR, fit_prior, prepare
from .ace_likeness import fit_evidence, fit_play_it_forward
from .ace_stack import fit_stack, run_trials
from .ace_trace import Trace
from .fitting import Fitting, Split
from .network import forward

ROUGH_PRIOR = PRIOR._replace(name="rough prior", steps_a_shot=0.03)
STAND_IN = PRIOR._replace(name="stand-in", steps_a_shot=0.1)


def fit_ace(traces: Split[Trace], fitting: Fitting) -> Model:
    """A fit that starts from a model keeps its evidence, since that is an input of the prior."""
    rng, model = fitting.rng, dict(fitting.start or _evidence_alone(traces, fitting))
    datasets = traces.map(lambda trace: prepare(trace, model, rng))
    model |= fit_play_it_forward(datasets, fitting)
    # On targets that it was fitted to, the prior would earn more of the stack's trust than it deserves on new ones.
    # So a prior that has not seen them stands in: the one that the fit starts from, or one fitted to the other half.
    halves, trials = (datasets.training[::2], datasets.training[1::2]), []
    for half, other in zip(halves, halves[::-1], strict=True):
        stand_in = model if fitting.start else model | fit_prior(Split(other or half), fitting, STAND_IN)
        trials += [run_trials(dataset, stand_in, rng) for dataset in half]
    model |= fit_prior(datasets, fitting)
    held_out = [run_trials(dataset, model, rng) for dataset in datasets.stopping]
    return model | fit_stack(Split(trials, held_out), fitting)


def _evidence_alone(traces: Split[Trace], fitting: Fitting) -> Model:
    model: Model = {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
    model["evidence_blur"][:, -1] = 1  # no evidence yet: a flat density
    datasets = [prepare(trace, model, fitting.rng) for trace in traces.training]
    rough = list(fit_prior(Split(datasets), fitting, ROUGH_PRIOR).values())
    return model | fit_evidence(datasets, [forward(rough, dataset.real.inputs) for dataset in datasets], fitting)
