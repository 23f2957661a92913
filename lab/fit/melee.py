"""Fits the feature weights of the melee gun, to observers' recordings of melees."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...guns.melee import CAPACITY, RIPE_TICKS, STORED, MeleeGun, MeleeGunSettings, Past
from ...learn.lanes import LANES
from ...royale.errors import GunrackError
from ...royale.events import ScannedBotEvent
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...world.observer import as_seen_by
from ...world.records import Singles
from ..danger_feed import world_of
from .knn import Waves, waves_of

FLIGHT_TICKS = 28
NEAR_MISS_PIXELS = 45.0
"""A prediction is in two dimensions and an aim in one, so a wider mark than the tank stands for a hit."""
FEWEST_SITUATIONS = 300


def read_moves(recording: Recording, tanks: Sequence[int]) -> dict[int, Waves]:
    """Where these tanks went from each situation, as the tank with the most scans saw it, gaps and all."""
    if recording.header or len(recording.names) < 3:
        raise GunrackError(f"{recording.path}: fitting the melee gun needs an observer's recording of a melee")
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
            stored = {enemy.id: int(gun.pasts[enemy.id].counts[STORED]) for enemy in world.scanned}
            gun.observe()
            for enemy, before in stored.items():
                rows[enemy] += [
                    _move(gun.pasts[enemy], n % CAPACITY) for n in range(before, gun.pasts[enemy].counts[STORED])
                ]
    targets = {}
    for tank in (tank for tank in tanks if len(rows[tank]) >= FEWEST_SITUATIONS):
        situations, steps, outcomes = map(np.array, zip(*rows[tank], strict=True))
        known = np.searchsorted(steps, steps - RIPE_TICKS)
        targets[tank] = waves_of(situations, known, outcomes, np.full(len(steps), NEAR_MISS_PIXELS))
    return targets


def _ticks(recording: Recording) -> Iterator[TickEventForObserver]:
    return (tick for tick in recording if type(tick) is TickEventForObserver)


def _move(past: Past, index: int) -> tuple[Singles, int, complex]:
    step, ahead_x, ahead_y = past.frames[index].item()
    start, end = (complex(*past.trail[at % len(past.trail)].item()[:2]) for at in (step, step + FLIGHT_TICKS))
    return past.points[index // LANES, :, index % LANES].copy(), step, (end - start) / complex(ahead_x, ahead_y)
