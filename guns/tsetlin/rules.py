"""A gun's clauses as readable rules, each scored on the results that the gun remembers."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...royale.jit import jit
from ...world.records import Rows
from .gun import MachineGun
from .inputs import READINGS
from .machine import INCLUDE_PLANE, INPUTS_A_WORD, ONE, Words, literal_bit, outputs


@dataclass(frozen=True)
class Rule:
    """Shares are percentages of the remembered results that teach the rule's bank."""

    condition: str
    conclusion: str
    clauses: int
    """That say just this."""
    fires: float
    right: float
    """When it fires."""
    base_rate: float
    """How often the conclusion holds anyway."""

    @property
    def strength(self) -> float:
        return self.fires * (self.right - self.base_rate)


def firing_counts(gun: MachineGun, literals: Words) -> NDArray[np.int64]:
    """On how many rows of `literals` each clause fires, by bank and clause."""
    automata = gun.machine.automata
    counts = np.zeros((len(automata), automata.shape[3]), np.int64)
    _count_firing(automata, literals, counts)
    return counts


def rules(gun: MachineGun) -> list[Rule]:
    """Those that ever fire, strongest first: by the results that they get right beyond the base rate."""
    taught = int(gun.samples.training["taught"][0])
    literals, labels = gun.samples.literals[:taught], gun.samples.labels[:taught]
    counts = {label: firing_counts(gun, literals[labels == label]) for label in np.unique(labels).tolist()}
    totals = Counter(labels.tolist())
    found: Counter[tuple[Any, ...]] = Counter()
    for bank, meanings in enumerate(gun.meanings):
        sides = ([bank], counts.keys() - {bank}) if gun.multi_class else ([2 * bank + 1], [2 * bank])
        results = [sum(totals[label] for label in side) for side in sides]
        for clause, included in enumerate(gun.machine.automata[bank, INCLUDE_PLANE].T):
            fired = [sum(int(counts[label][bank, clause]) for label in side if label in counts) for side in sides]
            if sum(fired):
                own = clause % 2
                shares = sum(fired) / sum(results), fired[own] / sum(fired), results[own] / sum(results)
                found[condition(gun.senses.inputs, included), meanings[own], *(100 * s for s in shares)] += 1
    merged = (Rule(when, then, clauses, *shares) for (when, then, *shares), clauses in found.items())
    return sorted(merged, key=lambda rule: -rule.strength)


def condition(inputs: Rows, included: Words) -> str:
    """The AND of the included literals, less those that a tighter one implies."""
    parts = []
    for reading in dict.fromkeys(inputs["reading"].tolist()):
        above, at_most = (
            [
                inputs["threshold"][index]
                for index in np.flatnonzero(inputs["reading"] == reading).tolist()
                if int(included[index // INPUTS_A_WORD]) & int(literal_bit(index, value))
            ]
            for value in (True, False)
        )
        name = READINGS[reading].replace("_", " ")
        if above and at_most:
            parts.append(f"{max(above):g} < {name} <= {min(at_most):g}")
        elif above or at_most:
            parts.append(f"{name} > {max(above):g}" if above else f"{name} <= {min(at_most):g}")
    return " and ".join(parts)


@jit
def _count_firing(automata: Words, literals: Words, counts: NDArray[np.int64]) -> None:
    for example in range(len(literals)):
        for bank in range(len(automata)):
            for first in range(0, automata.shape[3], 64):
                firing = outputs(automata, bank, first, literals[example], False)
                for index in range(min(automata.shape[3] - first, 64)):
                    counts[bank, first + index] += np.int64(firing >> np.uint64(index) & ONE)
