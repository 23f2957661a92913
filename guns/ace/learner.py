"""A network from a shot's inputs to each bin's logit: the fitted prior, and a copy that keeps learning."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from ...config import settings as config
from ...learn.dense import add_inputs, dense, descend
from ...learn.factors import hit_factors
from ...learn.lanes import LANES, load, store
from ...royale.jit import jit
from ...world.records import Rows, Singles, reserve
from .bins import BINS, chance_of, cover
from .features import INPUTS, SITUATION, describe_shot

Layers = tuple[Singles, Singles, Singles]
HIDDEN = 96
SIZES = (INPUTS, HIDDEN, HIDDEN, BINS)
KEPT = 4096
"""Samples of each kind, virtual and real, that can be gone over again."""
LOW, HIGH = INPUTS, INPUTS + 1
"""A sample is a shot's inputs, then the guess factors between which it would have hit."""

STUDY = np.dtype(
    [
        ("samples", "i8", (2,)),  # virtual, real
        ("ticks", "i8"),  # since the eager ones
        ("random", "i8"),
        ("rate", "f8"),
        ("real_rate", "f8"),
        ("settling_lessons", "f8"),
    ],
    align=True,
)


class LearnerSettings(config.Settings):
    rate: float = Field(8e-5, ge=0, le=0.002, description="how far the learner steps on a virtual wave")
    real_rate: float = Field(4e-4, ge=0, le=0.002, description="how far the learner steps on a real bullet's wave")
    settling_lessons: float = Field(
        10_000, ge=1, description="after so many steps on virtual waves, the steps are 30% shorter"
    )
    eager_ticks: int = Field(
        1500, ge=0, description="for so many turns it learns in every turn, and later in every third"
    )


class Learner(NamedTuple):
    prior: Layers
    layers: Layers
    units: Singles
    samples: Singles
    study: Rows


def new_learner(settings: LearnerSettings, prior: Layers, rng: np.random.Generator) -> Learner:
    study = np.zeros(1, STUDY)
    study["random"], study["ticks"] = rng.integers(1, 2**31 - 1), -settings.eager_ticks
    for name in ("rate", "real_rate", "settling_lessons"):
        study[name] = getattr(settings, name)
    layers, units = (prior[0].copy(), prior[1].copy(), prior[2].copy()), np.zeros((6, max(SIZES)), np.float32)
    return Learner(prior, layers, units, reserve((2, KEPT, INPUTS + 2), np.float32), study)


@jit
def predict(layers: Layers, inputs: Singles, units: Singles, logits: Singles) -> None:
    dense(inputs, layers[0], units[0], True)
    dense(units[0], layers[1], units[1], True)
    dense(units[1], layers[2], logits, False)


@jit
def predict_each(layers: Layers, inputs: Singles, units: Singles, opinions: Singles, member: int) -> None:
    """`predict` for rows of inputs that share their situation, whose part of the first layer is summed once."""
    shared, first = units[3], layers[0]
    add_inputs(inputs[0], first[:SITUATION], first[INPUTS], shared, False)
    for row in range(len(inputs)):
        add_inputs(inputs[row][SITUATION:], first[SITUATION:INPUTS], shared, units[0], True)
        dense(units[0], layers[1], units[1], True)
        dense(units[1], layers[2], opinions[row, member], False)


@jit
def _study_sample(layers: Layers, units: Singles, sample: Singles, rate: float) -> None:
    errors = units[2][:BINS]
    predict(layers, sample, units, errors)
    for first in range(0, BINS, LANES):
        store(errors, first, chance_of(load(errors, first)))
    cover(errors, np.float64(sample[LOW]), np.float64(sample[HIGH]), -1.0)
    descend(units[1], layers[2], errors, units[3], rate)
    descend(units[0], layers[1], units[3], units[4], rate)
    descend(sample, layers[0], units[4], units[5], rate)


@jit
def _uniform(study: Rows) -> float:
    study[0].random = study[0].random * 48271 % 2147483647
    return study[0].random / 2147483647


@jit
def learn(learner: Learner, at_launch: Rows, situations: Singles, waves: Rows, real: int) -> None:
    """Keep one of a tick's waves, study it at once if it is real, and go over a recent one."""
    _, layers, units, both, study = learner
    plan, samples = study[0], both[real]
    plan.ticks += 1 - real
    if not real and plan.ticks >= 0 and plan.ticks % 3:  # neighbouring ticks teach much the same
        return
    wave = waves[int(_uniform(study) * len(waves))]
    sample = samples[plan.samples[real] % KEPT]
    plan.samples[real] += 1
    describe_shot(at_launch[wave.slot], situations[wave.slot], wave.bullet_speed, sample)
    sample[LOW], sample[HIGH] = hit_factors(wave)
    rate = (plan.real_rate if real else plan.rate) / math.sqrt(1 + plan.samples[0] / plan.settling_lessons)
    if real:
        _study_sample(layers, units, sample, rate)
    age = int(_uniform(study) ** 2 * min(plan.samples[real], KEPT))
    _study_sample(layers, units, samples[(plan.samples[real] - 1 - age) % KEPT], rate)
