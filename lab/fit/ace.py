"""`gunrack fit ace`: fits the gun's parts in turn, each on what the earlier ones say."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from ...guns.ace.model import ACE, SHAPES
from ...learn.models import Model
from ...royale.errors import GunrackError
from .ace_dataset import fit_prior, prepare
from .ace_likeness import fit_evidence, fit_play_it_forward
from .ace_stack import fit_stack, run_trials
from .ace_trace import Trace, read_traces
from .network import forward
from .sources import distinct_recordings

log = logging.getLogger(__name__)

STEPS = {"rough prior": 3000, "evidence": 4000, "prior": 12_000, "likeness": 2000, "stand-in": 5000, "stack": 5000}
FEWEST_WAVES, FEWEST_SHOTS = 400, 5
"""A tank that met fewer is left out."""


def fit_ace(files: Sequence[Path], out: Path, leave_out: Collection[str] = ()) -> None:
    """Every tank of every recording is a target, but those named in `leave_out`."""
    traces = []
    for recording, targets in distinct_recordings(files):
        log.info("reading %s", recording.path)
        traces += read_traces(recording, [tank for tank in targets if recording.names[tank] not in leave_out])
    ACE.save(fit_model(traces), out)


def fit_model(traces: Sequence[Trace], effort: float = 1.0) -> Model:
    """`effort` scales the steps of every fit."""
    traces = [trace for trace in traces if len(trace.waves) >= FEWEST_WAVES and len(trace.shots) >= FEWEST_SHOTS]
    if not traces:
        raise GunrackError(f"no tank in these recordings was passed by {FEWEST_SHOTS} shots; record longer battles")

    def steps(part: str) -> int:
        log.info("fitting the %s on %d targets", part, len(traces))
        return round(STEPS[part] * effort)

    rng = np.random.default_rng(0)
    model: Model = {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
    model["evidence_blur"][:, -1] = 1  # no evidence yet: a flat density
    datasets = [prepare(trace, model, rng) for trace in traces]
    rough = list(fit_prior(datasets, rng, steps("rough prior")).values())
    model |= fit_evidence(
        datasets, [forward(rough, dataset.real.inputs) for dataset in datasets], rng, steps("evidence")
    )
    datasets = [prepare(trace, model, rng) for trace in traces]
    model |= fit_prior(datasets, rng, steps("prior"))
    model |= fit_play_it_forward(datasets, rng, steps("likeness"))
    # On targets that it was fitted to, the prior would earn more of the stack's trust than it deserves on new ones.
    halves, trials = (datasets[::2], datasets[1::2] or datasets), []
    for half, other in zip(halves, halves[::-1], strict=True):
        stand_in = model | fit_prior(other, rng, steps("stand-in"))
        trials += [run_trials(dataset, stand_in, rng) for dataset in half]
    return model | fit_stack(trials, rng, steps("stack"))
