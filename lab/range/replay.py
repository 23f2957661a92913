"""Feeds a recording to racks, exactly as live play does."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...guns.armoury import Armoury
from ...guns.rack import Rack
from ...guns.settings import GunnerySettings
from ...royale.events import Wire
from ...royale.messages import TickEventForBot
from ...royale.observer import BotStateWithId, TickEventForObserver
from ...royale.reader import Recording
from ...royale.recording import Turn

READ_AHEAD = 16


@dataclass(slots=True)
class Step:
    """A tick that the racks have just taken in."""

    tick: TickEventForObserver | TickEventForBot
    observed: list[int]
    """The targets whose `Rack.passed` is of this tick."""
    aimed: list[int]
    """The targets whose `Rack.aims`, `distributions` and `scene` are of this tick."""
    turn: Turn | None = None
    """The whole line, in a bot's own recording."""


def find_targets(recording: Recording, name: str | None) -> list[int]:
    """The ids of the tanks called `name` in any letter case, or of all. A bot's own recording names none."""
    if name is None or recording.header:
        return list(recording.names)
    return recording.tanks_named(name)


class Replay:
    """Iterate once, and look at `racks` after each step."""

    def __init__(
        self,
        recording: Recording,
        settings: GunnerySettings,
        seed: int = 0,
        targets: list[int] | None = None,
        distributions: bool = False,
    ) -> None:
        self.recording = recording
        self._armoury = recording.header and Armoury(settings, recording.header.start, seed, distributions)
        self.racks = (
            self._armoury.racks
            if self._armoury
            else {
                target: Rack(settings, recording.setup, seed, distributions)
                for target in (recording.names if targets is None else targets)
            }
        )
        """A fresh one for each target, by its id. In a bot's own recording it appears at the first scan."""

    def __iter__(self) -> Iterator[Step]:
        return self._own_steps(self._armoury) if self._armoury else self._observed_steps()

    def _messages(self) -> Iterator[Wire]:
        """Parsed a few at a time, so that the parser and the guns evict each other from the CPU's caches less."""
        messages = iter(self.recording)
        while batch := list(itertools.islice(messages, READ_AHEAD)):
            yield from batch

    def _own_steps(self, armoury: Armoury) -> Iterator[Step]:
        for turn in self._messages():
            if type(turn) is Turn:
                armoury.observe(turn.tick)
                armoury.aim(armoury.next_position(turn.tick, turn.intent.target_speed))
                yield Step(turn.tick, list(armoury.racks), list(armoury.scans), turn)

    def _observed_steps(self) -> Iterator[Step]:
        feeds = [_ObserverFeed(target, rack) for target, rack in self.racks.items()]
        ticks = (
            (message, {tank.id: tank for tank in message.bot_states})
            for message in self._messages()
            if type(message) is TickEventForObserver
        )
        for now, then in itertools.pairwise(itertools.chain(ticks, [None])):
            assert now is not None
            tick, tanks = now
            follows = then and (then[0].round_number, then[0].turn_number) == (tick.round_number, tick.turn_number + 1)
            step = Step(tick, [], [])
            for feed in feeds:
                feed.take(step, tanks, then[1] if then and follows else {})
            yield step


class _ObserverFeed:
    """One target, shot at from the nearest other tank."""

    def __init__(self, target: int, rack: Rack) -> None:
        self._target, self._rack = target, rack
        self._origin: BotStateWithId | None = None  # where the last tick's waves leave from
        self._shooters = (-1, -1)  # of the last two ticks

    def take(self, step: Step, tanks: dict[int, BotStateWithId], next_tanks: dict[int, BotStateWithId]) -> None:
        tick, rack, origin = step.tick, self._rack, self._origin
        target, self._origin = tanks.get(self._target), None
        others = [tank for tank in tanks.values() if tank is not target]
        if target is None or not others:
            return
        shooter = others[0]
        if len(others) > 1:
            shooter = min(others, key=lambda tank: (tank.id not in next_tanks, _distance(tank, target)))
        if origin and origin is not shooter:
            shooter = shooter.model_copy(update={"x": origin.x, "y": origin.y})
        # A real bullet that is first seen now belongs to the waves of two ticks ago.
        rack.note_bullets(tick.events, self._shooters[0], self._target)
        self._shooters = self._shooters[1], shooter.id
        rack.observe(tick.round_number, tick.turn_number, shooter, target)
        step.observed.append(self._target)
        if origin := next_tanks.get(shooter.id):
            self._origin = origin
            rack.aim(origin.x, origin.y)
            step.aimed.append(self._target)


def _distance(one: BotStateWithId, other: BotStateWithId) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)
