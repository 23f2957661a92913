"""Granmo's Tsetlin machine (arXiv:1804.01508), moving 64 automata at a time.

A word of literals holds 32 inputs in its low half and their negations in its high half. An automaton is an 8-bit
counter with one bit in each of 8 planes; its literal is included when the highest bit is set. A bank is one class's
clauses: the even ones vote for, the odd ones against.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray
from pydantic import Field

from ...config.settings import Settings
from ...royale.jit import jit

Word = Any
"""64 bits, unsigned."""
Words = NDArray[np.uint64]

INPUTS_A_WORD = 32
PLANES = 8
INCLUDE_PLANE = PLANES - 1
FIRST_INCLUDING_STATE = 1 << INCLUDE_PLANE
NONE, ONE, ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
EVEN = np.uint64(0x5555555555555555)

DIALS = np.dtype(
    [
        ("inputs", "i8"),
        ("threshold", "i8"),
        ("forgetting", "f8"),  # 1 / s
        ("last_state", "i8"),  # the deepest on the include side; the deepest on the other is its complement
        ("random", "u8"),  # the generator's state
    ],
    align=True,
)


class MachineSettings(Settings):
    clauses: int = Field(32, ge=2, le=4096, multiple_of=2, description="in each bank; half vote for and half against")
    threshold: int = Field(15, ge=1, le=4096, description="T: the vote at which feedback stops")
    specificity: float = Field(3.9, ge=1, description="s: the higher, the more literals a clause keeps")
    states: int = Field(100, ge=1, le=FIRST_INCLUDING_STATE, description="of an automaton, for each action")


class Machine(NamedTuple):
    automata: Words
    """By bank, plane, word and clause."""
    dials: NDArray[Any]
    """One `DIALS`."""


def new_machine(settings: MachineSettings, inputs: int, banks: int, rng: np.random.Generator) -> Machine:
    """Every automaton starts on the exclude side of the boundary."""
    automata = np.zeros((banks, PLANES, -(-inputs // INPUTS_A_WORD), settings.clauses), np.uint64)
    automata[:, :INCLUDE_PLANE] = ALL
    last_state = FIRST_INCLUDING_STATE + settings.states - 1
    seed = rng.integers(2**64, dtype=np.uint64)
    return Machine(
        automata, np.array([(inputs, settings.threshold, 1 / settings.specificity, last_state, seed)], DIALS)
    )


@jit
def literal_bit(index: int, value: bool) -> Word:
    """The one true literal of an input, within word `index // INPUTS_A_WORD`."""
    return ONE << np.uint64(index % INPUTS_A_WORD + (0 if value else INPUTS_A_WORD))


@jit
def vote(machine: Machine, bank: int, literals: Words, learning: bool) -> int:
    """Clauses for, less clauses against. An empty clause counts only while learning."""
    total = 0
    for clause in range(0, machine.automata.shape[3], 2):
        total += fires(machine.automata, bank, clause, literals, learning)
        total -= fires(machine.automata, bank, clause + 1, literals, learning)
    return total


@jit
def fires(automata: Words, bank: int, clause: int, literals: Words, learning: bool) -> bool:
    unmet = included = NONE
    for word in range(len(literals)):
        include = automata[bank, INCLUDE_PLANE, np.uint64(word), np.uint64(clause)]
        included |= include
        unmet |= include & ~literals[np.uint64(word)]
    return (unmet == NONE) & (learning | (included != NONE))


@jit
def teach(machine: Machine, bank: int, literals: Words, label: bool) -> None:
    """One example's feedback to one bank, from the clauses' outputs as they are now."""
    automata, dials = machine.automata, machine.dials[0]
    agreement = vote(machine, bank, literals, True) * (1 if label else -1)
    chance = (dials.threshold - max(agreement, -dials.threshold)) / (2 * dials.threshold)
    if chance <= 0:
        return
    for first in range(0, automata.shape[3], 64):
        chosen = _coins(dials, chance, _low_bits(automata.shape[3] - first, 64))
        agreeing = EVEN if label else ~EVEN
        waiting = chosen & agreeing
        while waiting:
            _type_one(automata, dials, bank, first + np.int64(trailing_zeros(waiting)), literals)
            waiting &= waiting - ONE
        waiting = chosen & ~agreeing
        while waiting:
            _type_two(automata, dials, bank, first + np.int64(trailing_zeros(waiting)), literals)
            waiting &= waiting - ONE


@jit
def teach_class(machine: Machine, literals: Words, true_class: int) -> None:
    """With a bank for each class: the true one learns a 1, and a random other a 0."""
    banks = len(machine.automata)
    other = np.int64(((_random(machine.dials[0]) >> np.uint64(32)) * np.uint64(banks - 1)) >> np.uint64(32))
    teach(machine, true_class, literals, np.bool_(True))
    teach(machine, other + (other >= true_class), literals, np.bool_(False))


@jit
def _type_one(automata: Words, dials: Any, bank: int, clause: int, literals: Words) -> None:
    """A clause that fires takes in true literals. Every other automaton drifts towards exclusion."""
    output = ALL if fires(automata, bank, clause, literals, True) else NONE
    for word in range(len(literals)):
        rare = _coins(dials, dials.forgetting, _in_use(dials, word))
        rewarded = literals[word] & output
        _move(automata, dials, (bank, word, clause), rewarded & ~rare, rare & ~rewarded)


@jit
def _type_two(automata: Words, dials: Any, bank: int, clause: int, literals: Words) -> None:
    """A clause that fires takes in false literals, which would have silenced it. None of them is included yet."""
    if fires(automata, bank, clause, literals, True):
        for word in range(len(literals)):
            _move(automata, dials, (bank, word, clause), _in_use(dials, word) & ~literals[word], NONE)


@jit
def _move(automata: Words, dials: Any, where: tuple[int, int, int], up: Word, down: Word) -> None:
    """Step automata towards include (`up`) and exclude (`down`), but for those already at that end."""
    bank, word, clause = np.uint64(where[0]), np.uint64(where[1]), np.uint64(where[2])
    # Counting down is counting up in the complement, so one ripple carry does both.
    short_of_end = NONE
    for plane in range(PLANES):
        end_bit = ALL if dials.last_state >> plane & 1 else NONE
        short_of_end |= automata[bank, plane, word, clause] ^ down ^ end_bit
    carry = (up | down) & short_of_end
    for plane in range(PLANES):
        bits = automata[bank, plane, word, clause]
        automata[bank, plane, word, clause] = bits ^ carry
        carry &= bits ^ down


@jit
def _in_use(dials: Any, word: int) -> Word:
    inputs = _low_bits(dials.inputs - word * INPUTS_A_WORD, INPUTS_A_WORD)
    return inputs | inputs << np.uint64(INPUTS_A_WORD)


@jit
def _low_bits(count: int, most: int) -> Word:
    return ALL >> np.uint64(64 - min(count, most))


@jit
def _coins(dials: Any, chance: float, undecided: Word) -> Word:
    """Each bit of `undecided`, kept with probability `chance`.

    Every bit compares a random fraction of its own with `chance`, a binary digit at a time. Half of them differ at
    each digit and are settled, so 64 exact coins cost about seven random words.
    """
    if chance >= 1:
        return undecided
    digits = np.int64(chance * 2.0**63) << 1
    kept = NONE
    while undecided:
        for _ in range(4):  # one hard-to-predict branch for four digits
            differing = undecided & _random(dials)
            kept |= differing & np.uint64(digits >> 63)
            undecided ^= differing
            digits <<= 1
    return kept


@jit
def _random(dials: Any) -> Word:
    """SplitMix64."""
    dials.random += np.uint64(0x9E3779B97F4A7C15)
    bits = dials.random
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
