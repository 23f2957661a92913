"""Patterned targets, and a Tsetlin gun that meets one with its clauses choked with literals."""

import numpy as np
from automata import LAST_EXCLUDING, set_states, states_of
from scripted import Tank, drive, new_rack, show

from gunrack.guns.tsetlin.inputs import DEFAULT_THRESHOLDS

SHOOTER = Tank(400, 60)
SATURATED_LITERALS = 131
WIDE_THRESHOLDS = {
    name: tuple(cut + nudge for cut in cuts for nudge in (0, 0.01, 0.02, 0.03))
    for name, cuts in DEFAULT_THRESHOLDS.items()
}
"""160 literals, since the default 40 cannot hold 131."""


def shuttle(ticks):
    lap = [(8, 0)] * 36 + [(1e-9, 0)] * 4 + [(-8, 0)] * 36 + [(-1e-9, 0)] * 4
    return drive(Tank(260, 400), lap * (ticks // len(lap) + 1))[:ticks]


PATTERNS = {
    "shuttle": shuttle(600),
    "circle": drive(Tank(400, 350), [(5, 6.25)] * 599),
    "oscillator": drive(Tank(340, 450), ([(8, 0)] * 20 + [(-8, 0)] * 20) * 15)[:600],
    "stop and go": drive(Tank(400, 250), ([(8, 3)] * 20 + [(0, 0)] * 12) * 19)[:600],
    "square": drive(Tank(250, 250), ([(8, 0)] * 30 + [(2, 7.5)] * 12) * 15)[:600],
}


def mean_literals(gun):
    sizes = gun.clause_sizes()
    return sizes.sum() / max(np.count_nonzero(sizes), 1)


def saturated_rack(name):
    """Each clause includes 131 random literals, as deeply as they can be."""
    rack = new_rack(name, "linear", guns={name: {"inputs": WIDE_THRESHOLDS}})
    gun = rack.guns[0]
    shape = states_of(gun.machine).shape
    ranks = np.random.default_rng(0).random((*shape[:2], shape[2] * shape[3])).argsort().reshape(shape)
    set_states(gun.machine, LAST_EXCLUDING + gun.settings.states * (ranks < SATURATED_LITERALS))
    return rack


def sizes_by_tick(rack, track):
    """The mean number of literals in a non-empty clause of the first gun."""
    sizes = []
    for turn, target in enumerate(track, 1):
        show(rack, turn, SHOOTER, target)
        sizes.append(mean_literals(rack.guns[0]))
    return np.array(sizes)


def recovery(rack, track):
    """The ticks at which the first gun first votes and at which its clauses are as short as a fresh twin's.

    The twin has the same wide inputs, and the comparison is with its longest from tick 300 on. A bank that the
    target gives nothing to learn keeps its literals, and is left out.
    """
    name, gun = rack.names[0], rack.guns[0]
    fresh = sizes_by_tick(new_rack(name, guns={name: {"inputs": WIDE_THRESHOLDS}}), track)[300:].max()
    start, ticks = gun.machine.automata.copy(), {"fresh literals": round(float(fresh), 1)}
    for turn, target in enumerate(track, 1):
        show(rack, turn, SHOOTER, target)
        taught = gun.clause_sizes()[(gun.machine.automata != start).any(axis=(1, 2, 3))]
        if rack.aims["confidence"][0].any():
            ticks.setdefault("first vote", turn)
        if taught.any() and taught[taught > 0].mean() <= fresh:
            ticks.setdefault("as short", turn)
    return ticks
