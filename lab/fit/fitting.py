"""What all fits share: where one starts, how many steps it takes, and which step it keeps."""

import logging
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Other = TypeVar("Other")

CHECKPOINTS = 10
FEWEST_STEPS = 10


@dataclass
class Split(Generic[Item]):
    """The samples of each target, or of each gun."""

    training: Sequence[Item]
    stopping: Sequence[Item] = ()
    """Of other opponents, which are not learned from and only choose the step that is kept."""

    def map(self, change: Callable[[Item], Other]) -> "Split[Other]":
        return Split([*map(change, self.training)], [*map(change, self.stopping)])

    def only(self, wanted: Callable[[Item], bool]) -> "Split[Item]":
        return Split([*filter(wanted, self.training)], [*filter(wanted, self.stopping)])


class Part(NamedTuple):
    """Some numbers of a model that are fitted together, and how, when they start at random."""

    name: str
    steps_a_shot: float
    rate: float
    weight_decay: float


@dataclass
class Fitting:
    """One fit of one model."""

    rng: np.random.Generator
    start: dict[str, Any] | None = None
    """The model in use. Without one, the fit starts from random numbers."""
    steps: dict[str, dict[str, int]] = field(default_factory=dict)
    """By part: how many were taken, and after how many the numbers were kept."""

    def best(
        self, part: str, steps: int, course: Iterable[Item], held_out_loss: Callable[[Item], float] | None
    ) -> Item:
        """`course` gives the start, and the numbers after each step. With no `held_out_loss`, the last are best."""
        least, gap = math.inf, math.ceil(steps / CHECKPOINTS)
        for step, numbers in enumerate(course):
            if step == 0 or (steps - step) % gap == 0:
                loss = held_out_loss(numbers) if held_out_loss else -step
                if step == 0 or loss < least:
                    least, kept, kept_step = loss, numbers, step
        self.steps[part] = {"taken": steps, "kept": kept_step}
        log.info("%s: kept step %d of %d", part, kept_step, steps)
        return kept
