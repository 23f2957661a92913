"""The multi-class machine on a table of examples, for trying it away from any battle."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...royale.jit import jit
from .machine import Machine, MachineSettings, Words, new_machine, pack, teach_class, vote


class Classifier:
    """Examples are rows of `inputs` booleans, and labels count from 0."""

    def __init__(self, settings: MachineSettings, inputs: int, classes: int, seed: int) -> None:
        if inputs < 1 or classes < 2:
            raise ValueError(f"a classifier needs an input and two classes, not {inputs} and {classes}")
        self._rng = np.random.default_rng(seed)
        self._inputs, self._classes = inputs, classes
        self.machine = new_machine(settings, inputs, classes, self._rng)

    def fit(self, examples: ArrayLike, labels: ArrayLike, epochs: int) -> None:
        """Go on learning, with the examples in a new order each epoch."""
        literals, classes = self._literals(examples), np.asarray(labels)
        if classes.shape != (len(literals),) or not np.isin(classes, range(self._classes)).all():
            raise ValueError(f"each example needs one label from 0 to {self._classes - 1}")
        classes = classes.astype(np.int64)
        for _ in range(epochs):
            _epoch(self.machine, literals, classes, self._rng.permutation(len(classes)))

    def predict(self, examples: ArrayLike) -> NDArray[np.intp]:
        literals = self._literals(examples)
        sums = np.zeros((len(literals), self._classes), np.int64)
        _class_sums(self.machine.automata, literals, sums)
        return np.asarray(sums.argmax(axis=1))

    def _literals(self, examples: ArrayLike) -> Words:
        table = np.asarray(examples, bool)
        if table.shape[1:] != (self._inputs,):
            raise ValueError(f"examples must be rows of {self._inputs} inputs, not of shape {table.shape}")
        return pack(table)


@jit
def _epoch(machine: Machine, literals: Words, classes: NDArray[np.int64], order: NDArray[np.int64]) -> None:
    automata, dials = machine.automata, machine.dials[0]
    for example in order:
        teach_class(automata, dials, literals[example], classes[example])


@jit
def _class_sums(automata: Words, literals: Words, sums: NDArray[np.int64]) -> None:
    for example in range(len(literals)):
        for bank in range(len(automata)):
            sums[example, bank] = vote(automata, bank, literals[example])
