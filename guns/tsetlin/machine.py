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
from ...learn.lanes import count_bits
from ...royale.jit import jit
from ...world.records import Row, Rows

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
    clauses: int = Field(
        64, ge=2, le=4096, multiple_of=2, description="the clauses in each bank; half vote for and half against"
    )
    threshold: int = Field(14, ge=1, le=4096, description="T: the vote at which feedback stops")
    specificity: float = Field(2.0, ge=1, description="s: the higher, the more literals a clause keeps")
    states: int = Field(100, ge=1, le=FIRST_INCLUDING_STATE, description="the steps in each half of a counter")


class Machine(NamedTuple):
    automata: Words
    """By bank, plane, word and clause."""
    dials: Rows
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


def pack(examples: NDArray[np.bool_]) -> Words:
    """The literals of each row of inputs."""
    padding = ((0, 0), (0, -examples.shape[1] % INPUTS_A_WORD))
    true, false = (
        np.packbits(np.pad(np.ascontiguousarray(half), padding), axis=1, bitorder="little")
        .view("<u4")
        .astype(np.uint64)
        for half in (examples, ~examples)
    )
    return true | false << np.uint64(INPUTS_A_WORD)


@jit
def literal_bit(index: int, value: bool) -> Word:
    """The one true literal of an input, within word `index // INPUTS_A_WORD`."""
    return ONE << np.uint64(index % INPUTS_A_WORD + (0 if value else INPUTS_A_WORD))


@jit
def outputs(automata: Words, bank: int, first: int, literals: Words, learning: bool) -> Word:
    """A bit for each of up to 64 clauses from `first` on: whether it fires. An empty one does only while learning."""
    count = min(automata.shape[3] - first, 64)
    refuted = NONE
    speaking = _low_bits(count, 64) if learning else NONE
    for word in range(len(literals)):
        false_literals = ~literals[word]
        for index in range(count):
            included = automata[bank, INCLUDE_PLANE, word, np.uint64(first + index)]
            refuted |= np.uint64(included & false_literals != NONE) << np.uint64(index)
            speaking |= np.uint64(included != NONE) << np.uint64(index)
    return speaking & ~refuted


@jit
def vote(automata: Words, bank: int, literals: Words) -> int:
    """The prediction: clauses for, less clauses against."""
    total = 0
    for first in range(0, automata.shape[3], 64):
        total += _tally(outputs(automata, bank, first, literals, False))
    return total


@jit
def teach(automata: Words, dials: Row, bank: int, literals: Words, label: bool) -> None:
    """One example's feedback to one bank, from the clauses' outputs as they are now."""
    total, firing = 0, NONE
    for first in range((automata.shape[3] - 1) // 64 * 64, -1, -64):  # backwards, to end with the first 64 in hand
        firing = outputs(automata, bank, first, literals, True)
        total += _tally(firing)
    agreement = total if label else -total
    chance = (dials.threshold - max(agreement, -dials.threshold)) / (2 * dials.threshold)
    agreeing = EVEN if label else ~EVEN
    for first in range(0, automata.shape[3] if chance > 0 else 0, 64):
        if first:
            firing = outputs(automata, bank, first, literals, True)
        chosen = _coins(dials, chance, _low_bits(automata.shape[3] - first, 64))
        for word in range(len(literals)):
            true_literals, in_use = literals[word], _in_use(dials, word)
            waiting = chosen & agreeing
            while waiting:
                index, waiting = _take_bit(waiting)
                up, down = _type_one(dials, true_literals, in_use, firing >> index & ONE != NONE)
                _move(automata, dials, (bank, word, first + int(np.int64(index))), up, down)
            waiting = chosen & ~agreeing & firing
            while waiting:
                index, waiting = _take_bit(waiting)
                up, down = _type_two(true_literals, in_use)
                _move(automata, dials, (bank, word, first + int(np.int64(index))), up, down)


@jit
def teach_class(automata: Words, dials: Row, literals: Words, true_class: int) -> None:
    """With a bank for each class: the true one learns a 1, and a random other a 0."""
    other = draw(dials, len(automata) - 1)
    teach(automata, dials, true_class, literals, True)
    teach(automata, dials, other + (other >= true_class), literals, False)


@jit
def draw(dials: Row, count: int) -> int:
    """A random number below `count`, from the machine's own generator."""
    return int(np.int64((_random(dials) >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)))


@jit
def _type_one(dials: Row, literals: Word, in_use: Word, fires: bool) -> tuple[Word, Word]:
    """The automata to move up and down: a clause that fires takes in true literals, and all others drift out."""
    rare = _coins(dials, dials.forgetting, in_use)
    rewarded = literals if fires else NONE
    return rewarded & ~rare, rare & ~rewarded


@jit
def _type_two(literals: Word, in_use: Word) -> tuple[Word, Word]:
    """For a clause that fires: it takes in false literals, none of which it can have included yet."""
    return in_use & ~literals, NONE


@jit
def _take_bit(bits: Word) -> tuple[Word, Word]:
    """The place of the lowest set bit, and the other bits."""
    return np.uint64(trailing_zeros(bits)), bits & bits - ONE  # type: ignore[call-arg]


@jit
def _tally(firing: Word) -> int:
    return count_bits(np.int64(firing & EVEN)) - count_bits(np.int64(firing & ~EVEN))


@jit
def _move(automata: Words, dials: Row, where: tuple[int, int, int], up: Word, down: Word) -> None:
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
def _in_use(dials: Row, word: int) -> Word:
    inputs = _low_bits(dials.inputs - word * INPUTS_A_WORD, INPUTS_A_WORD)
    return inputs | inputs << np.uint64(INPUTS_A_WORD)


@jit
def _low_bits(count: int, most: int) -> Word:
    return ALL >> np.uint64(64 - min(count, most))


@jit
def _coins(dials: Row, chance: float, undecided: Word) -> Word:
    """Each bit of `undecided`, kept with probability `chance`.

    Every bit compares a random fraction of its own with `chance`, a binary digit at a time. Half of them differ at
    each digit and are settled, so 64 exact coins cost about seven random words.
    """
    if chance >= 1:
        return undecided
    digits = np.int64(chance * 2.0**63) << 1
    kept = NONE
    while undecided:
        for _ in range(8):  # nearly always enough, which keeps the branch predictable
            differing = undecided & _random(dials)
            kept |= differing & np.uint64(digits >> 63)
            undecided ^= differing
            digits <<= 1
    return kept


@jit
def _random(dials: Row) -> Word:
    """SplitMix64."""
    dials.random += np.uint64(0x9E3779B97F4A7C15)
    bits = dials.random
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
