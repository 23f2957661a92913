"""Teaching a machine from a battle: each result at once, and earlier ones again between them.

Neighbouring waves have nearly the same inputs and result. Taught only those, in their order, a machine soon knows
nothing but the last second. Rehearsal breaks up the order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ...royale.jit import jit
from ..scene import Rows
from .machine import Machine, MachineSettings, Words, draw, teach, teach_class

SYLLABUS = np.dtype([("taught", "i8"), ("rehearsals", "i8"), ("shuffled", "?"), ("multi_class", "?")], align=True)


class LessonSettings(MachineSettings):
    rehearsals: int = Field(3, ge=0, le=64, description="earlier results taught again with each new one")
    memory: int = Field(1 << 15, ge=1, le=1 << 20, description="the latest results, which those are drawn from")
    shuffle_labels: bool = Field(False, description="the control: inputs are taught with a random result's label")


class Lessons(NamedTuple):
    syllabus: Rows
    """One `SYLLABUS`."""
    literals: Words
    labels: NDArray[np.int64]
    """A class; or, where each bank answers a question of its own, twice the bank plus the answer."""


def new_lessons(settings: LessonSettings, words: int, multi_class: bool) -> Lessons:
    return Lessons(
        np.array([(0, settings.rehearsals, settings.shuffle_labels, multi_class)], SYLLABUS),
        np.zeros((settings.memory, words), np.uint64),
        np.zeros(settings.memory, np.int64),
    )


@jit
def study(machine: Machine, lessons: Lessons, literals: Words, label: int) -> None:
    """Teach a new result, then rehearse."""
    syllabus, dials = lessons.syllabus[0], machine.dials[0]
    lesson = syllabus.taught % len(lessons.labels)
    for word in range(len(literals)):
        lessons.literals[lesson, word] = literals[word]
    lessons.labels[lesson] = label
    syllabus.taught += 1
    kept = min(syllabus.taught, len(lessons.labels))
    for rehearsal in range(1 + syllabus.rehearsals):
        if rehearsal:
            lesson = draw(dials, kept)
        label = lessons.labels[draw(dials, kept) if syllabus.shuffled else lesson]
        if syllabus.multi_class:
            teach_class(machine.automata, dials, lessons.literals[lesson], label)
        else:
            teach(machine.automata, dials, label // 2, lessons.literals[lesson], label % 2 == 1)
