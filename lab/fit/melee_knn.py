"""Fits the feature weights of the melee gun's search for like moments, to observers' recordings of melees."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...guns.melee.gun import MeleeGun, MeleeGunSettings
from ...guns.melee.past import CAPACITY, RIPE_TICKS, STORED, Memory
from ...learn.lanes import LANES
from ...royale.events import ScannedBotEvent
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...world.observer import as_seen_by
from ...world.records import Singles
from ..danger_feed import world_of
from .knn import Waves, waves_of
from .melee_examples import check_melee

FLIGHT_TICKS = 28
NEAR_MISS_PIXELS = 45.0
"""A prediction is in two dimensions and an aim in one, so a wider mark than the tank stands for a hit."""
FEWEST_SITUATIONS = 300


def read_moves(recording: Recording, tanks: Sequence[int]) -> dict[int, Waves]:
    """Where these tanks went from each situation, as the tank with the most scans saw it, gaps and all."""
    check_melee(recording)
    scans = Counter(
        event.scanned_by_bot_id for tick in _ticks(recording) for event in tick.events if type(event) is ScannedBotEvent
    )
    world = world_of(recording, max(recording.names, key=scans.__getitem__))
    gun = MeleeGun(MeleeGunSettings(), world)
    rows: defaultdict[int, list[tuple[Singles, int, complex]]] = defaultdict(list)
    for seen in filter(None, (as_seen_by(tick, world.my_id) for tick in _ticks(recording))):
        world.locate_tanks(seen)
        world.move_our_waves()
        if world.me.enemy_count > 1:
            stored = {enemy: int(memory.counts[STORED]) for enemy, memory in gun.memories.items()}
            gun.observe()
            for enemy, before in stored.items():
                memory = gun.memories[enemy]
                rows[enemy] += [_move(memory, number % CAPACITY) for number in range(before, memory.counts[STORED])]
    targets = {}
    for tank in (tank for tank in tanks if len(rows[tank]) >= FEWEST_SITUATIONS):
        situations, steps, outcomes = map(np.array, zip(*rows[tank], strict=True))
        known = np.searchsorted(steps, steps - RIPE_TICKS)
        targets[tank] = waves_of(situations, known, outcomes, np.full(len(steps), NEAR_MISS_PIXELS))
    return targets


def _ticks(recording: Recording) -> Iterator[TickEventForObserver]:
    return (tick for tick in recording if type(tick) is TickEventForObserver)


def _move(past: Memory, index: int) -> tuple[Singles, int, complex]:
    step, ahead_x, ahead_y = past.frames[index].item()
    start, end = (complex(*past.trail[at % len(past.trail)].item()[:2]) for at in (step, step + FLIGHT_TICKS))
    return past.points[index // LANES, :, index % LANES].copy(), step, (end - start) / complex(ahead_x, ahead_y)
