import types

import noisy_xor
import numba
import numpy as np
import pytest
from automata import FIRST_INCLUDING, LAST_EXCLUDING, set_states, states_of
from scipy.stats import binomtest, chisquare

from gunrack.guns.tsetlin import machine as kernels
from gunrack.guns.tsetlin.classifier import Classifier
from gunrack.guns.tsetlin.machine import MachineSettings, new_machine, pack, teach, teach_class, vote

# More than a word of each, and neither fills its last.
INPUTS, CLAUSES = 40, 200
S = 3.9
EXAMPLE = np.random.default_rng(0).random(INPUTS) < 0.5
LITERALS = pack(EXAMPLE[None])[0]
TRUE = np.array([EXAMPLE, ~EXAMPLE])
FOR = np.arange(CLAUSES) % 2 == 0
UNLIKELY = 1e-4


def machine_with(banks=1, **settings):
    return new_machine(MachineSettings(**{"clauses": CLAUSES} | settings), INPUTS, banks, np.random.default_rng(1))


def clauses_that(fire):
    """Random states, away from the ends, in which just these clauses fire on the example."""
    rng = np.random.default_rng(2)
    states = rng.integers(108, 148, (CLAUSES, 2, INPUTS))
    return np.where(fire[:, None, None] & ~TRUE, np.minimum(states, LAST_EXCLUDING), states)[None]


def moves(machine, states, label, trials, teach=teach):
    """By trial, clause and literal: each automaton's move in one sample from these states."""
    set_states(machine, states)
    start, found = machine.automata.copy(), []
    for _ in range(trials):
        machine.automata[:] = start
        teach(machine.automata, machine.dials[0], 0, LITERALS, label)
        found.append((states_of(machine) - states)[0])
    return np.array(found)


def assert_chance(events, chance):
    assert events.size > 1000
    assert binomtest(int(events.sum()), events.size, chance).pvalue > UNLIKELY


TABLE = {
    "type I, fires, true literal": (1, True, True, +1, (S - 1) / S),
    "type I, fires, false literal": (1, True, False, -1, 1 / S),
    "type I, silent, true literal": (1, False, True, -1, 1 / S),
    "type I, silent, false literal": (1, False, False, -1, 1 / S),
    "type II, fires, false literal": (2, True, False, +1, 1),
    "type II, fires, true literal": (2, True, True, +1, 0),
    "type II, silent, true literal": (2, False, True, +1, 0),
    "type II, silent, false literal": (2, False, False, +1, 0),
}


def check_row(row, label, teach=teach):
    kind, output, literal, direction, chance = TABLE[row]
    gets_type_one = np.equal(FOR, label)
    # The vote is so far against the label that every clause gets feedback.
    fire = np.arange(CLAUSES) // 2 % 4 < np.where(gets_type_one, 2, 3)
    moved = moves(machine_with(threshold=10, specificity=S), clauses_that(fire), label, 40, teach)
    moved = moved[:, (gets_type_one == (kind == 1)) & (fire == output)][..., np.equal(TRUE, literal)]
    assert set(np.unique(moved)) <= {0, direction}
    assert_chance(moved == direction, chance)


@pytest.mark.parametrize("label", [True, False])
@pytest.mark.parametrize("row", TABLE)
def test_automata_move_as_the_feedback_table_says(row, label):
    check_row(row, label)


def rows_failed_with(**broken):
    mutant = numba.njit(types.FunctionType(teach.py_func.__code__, vars(kernels) | broken))
    failed = set()
    for row in TABLE:
        try:
            check_row(row, True, mutant)
        except AssertionError:
            failed.add(row)
    return failed


def test_the_table_catches_a_type_one_that_ignores_the_output():
    sound = kernels._type_one
    broken = numba.njit(lambda dials, literals, in_use, fires: sound(dials, literals, in_use, np.bool_(True)))
    assert rows_failed_with(_type_one=broken) == {"type I, silent, true literal"}


def test_the_table_catches_a_type_two_that_does_nothing():
    broken = numba.njit(lambda literals, in_use: (np.uint64(0), np.uint64(0)))
    assert rows_failed_with(_type_two=broken) == {"type II, fires, false literal"}


@pytest.mark.parametrize("label", [True, False])
@pytest.mark.parametrize("votes", [-30, -15, -7, 0, 4, 14, 15, 30])
def test_the_chance_of_feedback_follows_the_clipped_vote(votes, label):
    threshold = 15
    fire = np.arange(CLAUSES) // 2 < np.where(FOR, 50 + votes, 50)
    # At s = 1 any feedback moves a clause that fires.
    moved = moves(machine_with(threshold=threshold, specificity=1), clauses_that(fire), label, 100).any(axis=(2, 3))
    clipped = np.clip(votes, -threshold, threshold)
    chance = (threshold - clipped if label else threshold + clipped) / (2 * threshold)
    for polarity in (FOR, ~FOR):
        assert_chance(moved[:, fire & polarity], chance)


def test_automata_draw_independently_of_their_neighbours():
    silent = clauses_that(~FOR)
    moved = moves(machine_with(threshold=1, specificity=S), silent, True, 40)[:, FOR] != 0
    assert_chance(moved[..., 0::2] & moved[..., 1::2], 1 / S**2)
    assert_chance(moved[:, 0::2] & moved[:, 1::2], 1 / S**2)


def test_a_new_machine_excludes_everything_by_one_step():
    assert (states_of(machine_with(banks=3)) == LAST_EXCLUDING).all()


def test_an_empty_clause_fires_only_while_learning():
    machine = machine_with()
    assert kernels.outputs(machine.automata, 0, 0, LITERALS, True) == 2**64 - 1
    assert kernels.outputs(machine.automata, 0, 192, LITERALS, True) == 2**8 - 1
    assert kernels.outputs(machine.automata, 0, 0, LITERALS, False) == 0


def test_the_vote_is_clauses_for_less_clauses_against():
    machine, fire = machine_with(), np.random.default_rng(3).random(CLAUSES) < np.where(FOR, 0.7, 0.2)
    set_states(machine, clauses_that(fire))
    assert vote(machine.automata, 0, LITERALS) == fire[FOR].sum() - fire[~FOR].sum()


@pytest.mark.parametrize("depth", [1, 5, 100, 128])
def test_automata_stop_at_the_last_state_of_each_action(depth):
    machine = machine_with(states=depth, threshold=4096)
    for _ in range(3000):
        teach(machine.automata, machine.dials[0], 0, LITERALS, True)
    states = states_of(machine)[0, FOR]
    assert (states[:, TRUE] == LAST_EXCLUDING + depth).all()
    assert (states[:, ~TRUE] == FIRST_INCLUDING - depth).all()


def test_a_class_trains_its_own_bank_and_one_other_at_random():
    machine = machine_with(banks=5)
    start, others = machine.automata.copy(), np.zeros(5, int)
    for _ in range(400):
        machine.automata[:] = start
        teach_class(machine.automata, machine.dials[0], LITERALS, 2)
        changed = np.flatnonzero((machine.automata != start).any(axis=(1, 2, 3))).tolist()
        changed.remove(2)
        (other,) = changed
        assert vote(machine.automata, 2, LITERALS) > 0 > vote(machine.automata, other, LITERALS)
        others[other] += 1
    assert chisquare(np.delete(others, 2)).pvalue > UNLIKELY


def test_noisy_xor_is_learnt_as_in_the_paper():
    accuracies = [noisy_xor.accuracy(seed) for seed in range(10)]
    assert np.median(accuracies) >= 0.99
    assert np.mean(accuracies) >= 0.97


def test_a_seed_decides_what_a_machine_learns():
    def learnt(seed):
        classifier = Classifier(noisy_xor.SETTINGS, noisy_xor.INPUTS, 2, seed)
        classifier.fit(*noisy_xor.task(0)[0], epochs=1)
        return classifier.machine.automata.tobytes()

    assert learnt(1) == learnt(1) != learnt(2)


@pytest.mark.parametrize(
    ("examples", "labels", "message"),
    [([[0, 1, 1]], [0], "rows of 2 inputs"), ([[0, 1]], [2], "label from 0 to 1"), ([[0, 1]], [0, 1], "one label")],
)
def test_a_table_that_does_not_fit_is_refused(examples, labels, message):
    with pytest.raises(ValueError, match=message):
        Classifier(MachineSettings(), 2, 2, 0).fit(examples, labels, 1)
