"""`gunrack fit ace`: fits the gun's parts in turn, each on what the earlier ones say."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from ...guns.ace.model import SHAPES, Model, save_model
from ...royale.errors import GunrackError
from .ace_course import fit_prior, prepare
from .ace_likeness import fit_evidence, fit_precedents
from .ace_stack import fit_stack, run_trials
from .ace_tape import Tape, read_tapes
from .network import forward

log = logging.getLogger(__name__)

STEPS = {"rough prior": 3000, "evidence": 4000, "prior": 12_000, "precedents": 2000, "stand-in": 5000, "stack": 5000}
FEWEST_WAVES, FEWEST_SHOTS = 400, 5
"""A tank that met fewer is left out."""


def fit_ace(files: Sequence[Path], out: Path, leave_out: Collection[str] = ()) -> None:
    """Every tank of every recording is a target, but those named in `leave_out`."""
    tapes = []
    for file in files:
        log.info("reading %s", file)
        tapes += read_tapes(file, leave_out)
    save_model(fit_model(tapes), out)


def fit_model(tapes: Sequence[Tape], effort: float = 1.0) -> Model:
    """`effort` scales the steps of every fit."""
    tapes = [tape for tape in tapes if len(tape.waves) >= FEWEST_WAVES and len(tape.shots) >= FEWEST_SHOTS]
    if not tapes:
        raise GunrackError(f"no tank in these recordings was passed by {FEWEST_SHOTS} shots; record longer battles")

    def steps(part: str) -> int:
        log.info("fitting the %s on %d targets", part, len(tapes))
        return round(STEPS[part] * effort)

    rng = np.random.default_rng(0)
    model: Model = {name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()}
    model["evidence_blur"][:, -1] = 1  # no evidence yet: a flat density
    courses = [prepare(tape, model, rng) for tape in tapes]
    rough = list(fit_prior(courses, rng, steps("rough prior")).values())
    model |= fit_evidence(courses, [forward(rough, course.real.inputs) for course in courses], rng, steps("evidence"))
    courses = [prepare(tape, model, rng) for tape in tapes]
    model |= fit_prior(courses, rng, steps("prior"))
    model |= fit_precedents(courses, rng, steps("precedents"))
    # On targets that it was fitted to, the prior would earn more of the stack's trust than it deserves on new ones.
    halves, trials = (courses[::2], courses[1::2] or courses), []
    for half, other in zip(halves, halves[::-1], strict=True):
        stand_in = model | fit_prior(other, rng, steps("stand-in"))
        trials += [run_trials(course, stand_in, rng) for course in half]
    return model | fit_stack(trials, rng, steps("stack"))
