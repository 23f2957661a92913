"""Teaching a machine from a battle: each result at once, and earlier ones again between them.

Neighbouring waves have nearly the same inputs and result. Taught only those, in their order, a machine soon knows
nothing but the last second. Rehearsal breaks up the order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...royale.jit import jit
from ...world.records import Rows, reserve
from .machine import Machine, MachineSettings, Words, draw, teach, teach_class

TRAINING = np.dtype([("taught", "i8"), ("rehearsals", "i8"), ("shuffled", "?"), ("multi_class", "?")], align=True)


class SampleSettings(MachineSettings):
    rehearsals: int = Field(3, ge=0, le=64, description="how many earlier results are taught again with each new one")
    memory: int = Field(1 << 15, ge=1, le=1 << 20, description="how many of the latest results are kept for rehearsals")
    shuffle_labels: bool = Field(
        False, description="for a control experiment: teach each example with the label of a random other one"
    )


class Samples(NamedTuple):
    training: Rows
    """One `TRAINING`."""
    literals: Words
    labels: NDArray[np.int64]
    """A class; or, where each bank answers a question of its own, twice the bank plus the answer."""


def new_samples(settings: SampleSettings, words: int, multi_class: bool) -> Samples:
    return Samples(
        np.array([(0, settings.rehearsals, settings.shuffle_labels, multi_class)], TRAINING),
        reserve((settings.memory, words), np.uint64),
        reserve((settings.memory,), np.int64),
    )


@jit
def study(machine: Machine, samples: Samples, literals: Words, label: int) -> None:
    """Teach a new result, then rehearse."""
    training, dials = samples.training[0], machine.dials[0]
    sample = training.taught % len(samples.labels)
    for word in range(len(literals)):
        samples.literals[sample, word] = literals[word]
    samples.labels[sample] = label
    training.taught += 1
    kept = min(training.taught, len(samples.labels))
    for rehearsal in range(1 + training.rehearsals):
        if rehearsal:
            sample = draw(dials, kept)
        label = samples.labels[draw(dials, kept) if training.shuffled else sample]
        if training.multi_class:
            teach_class(machine.automata, dials, samples.literals[sample], label)
        else:
            teach(machine.automata, dials, label // 2, samples.literals[sample], label % 2 == 1)
