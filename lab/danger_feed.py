"""Plays an observer's recording to danger models, and tells the true angle of each bullet that they judged."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..learn.factors import factor_of
from ..movement.danger.dangers import Dangers
from ..royale.events import BulletFiredEvent, Wire
from ..royale.geometry import relative_angle
from ..royale.messages import GameStartedEventForBot
from ..royale.observer import TickEventForObserver
from ..royale.reader import Recording
from ..world.observer import as_seen_by
from ..world.world import World


class JudgedShot(NamedTuple):
    round: int
    slot: int
    """Under which the dangers and their models still hold what they made of it."""
    factor: float


def judged_shots(messages: Iterable[Wire], world: World, dangers: Sequence[Dangers]) -> Iterator[JudgedShot]:
    """Each shot at `world`'s tank in a duel, once its wave has passed. The models get only what that tank saw."""
    directions: dict[tuple[int, int], float] = {}
    since = 0
    for tick in messages:
        if type(tick) is not TickEventForObserver or (seen := as_seen_by(tick, world.my_id)) is None:
            continue
        world.observe(seen)
        for each in dangers:
            each.observe(learning=True)
        if not (enemy := world.duel):
            continue
        if world.duel_began:
            directions, since = {}, world.turn
        for event in tick.events:
            if type(event) is BulletFiredEvent and world.turn - 2 >= since:
                directions[event.bullet.owner_id, world.turn - 2] = event.bullet.direction
        for wave in enemy.incoming.passed_shots:
            if (direction := directions.pop((enemy.id, wave.turn), None)) is not None:
                yield JudgedShot(world.round, wave.slot, factor_of(wave, relative_angle(direction - wave.bearing)))


def world_of(recording: Recording, tank: int) -> World:
    return World(GameStartedEventForBot(my_id=tank, teammate_ids=recording.teammates(tank), game_setup=recording.setup))
