"""A Tsetlin machine's automata as plain numbers, by bank, clause, negation and input. From 128 up is include."""

import numpy as np

FIRST_INCLUDING, LAST_EXCLUDING = 128, 127


def _places(machine):
    index = np.arange(machine.dials["inputs"][0])
    return index // 32, np.array([index % 32, index % 32 + 32], np.uint64)


def states_of(machine):
    words, bits = _places(machine)
    planes = machine.automata.transpose(1, 0, 3, 2)[..., None, words] >> bits & np.uint64(1)
    return sum(plane.astype(int) << power for power, plane in enumerate(planes))


def set_states(machine, states):
    words, bits = _places(machine)
    for plane in range(8):
        placed = (states >> plane & 1).astype(np.uint64) << bits
        for word in set(words):
            machine.automata[:, plane, word] = placed[..., words == word].sum(axis=(2, 3))
