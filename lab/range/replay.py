"""Feeds a recording to racks, exactly as live play does."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...guns.rack import Rack
from ...guns.racks import Racks
from ...guns.settings import GunnerySettings
from ...royale.events import Wire
from ...royale.messages import TickEventForBot
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...royale.recording import Turn
from ...world.observer import TargetFeed
from ...world.world import World

READ_AHEAD = 16
TICKS_PER_REAL_SHOT = 64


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
        self.world = recording.header and World(recording.header.start, settings.rack.powers)
        """What the bot knew, in its own recording."""
        self.racks: dict[int, Rack] = (
            Racks(settings, self.world, seed, distributions)
            if self.world
            else {
                target: Rack(settings, recording.setup, seed, distributions)
                for target in (recording.names if targets is None else targets)
            }
        )
        """A fresh one for each target, by its id. In a bot's own recording it appears at the first scan."""

    def __iter__(self) -> Iterator[Step]:
        steps = self._own_steps(self.world, self.racks) if self.world else self._observed_steps()
        for count, step in enumerate(steps):
            if count % TICKS_PER_REAL_SHOT == 0:
                for target in step.aimed:
                    self.racks[target].try_real_shots()
            yield step

    def _messages(self) -> Iterator[Wire]:
        """Parsed a few at a time, so that the parser and the guns evict each other from the CPU's caches less."""
        messages = iter(self.recording)
        while batch := list(itertools.islice(messages, READ_AHEAD)):
            yield from batch

    def _own_steps(self, world: World, racks: Any) -> Iterator[Step]:
        for turn in self._messages():
            if type(turn) is Turn:
                world.observe(turn.tick)
                racks.learn()
                world.launch_waves(world.next_position(turn.intent.target_speed))
                racks.aim()
                yield Step(turn.tick, list(racks), [enemy.id for enemy in world.scanned], turn)

    def _observed_steps(self) -> Iterator[Step]:
        feeds = {
            target: TargetFeed(target, rack.waves, self.recording.teammates(target))
            for target, rack in self.racks.items()
        }
        ticks = (
            (message, {tank.id: tank for tank in message.bot_states})
            for message in self._messages()
            if type(message) is TickEventForObserver
        )
        for now, then in itertools.pairwise(itertools.chain(ticks, [None])):
            assert now is not None
            tick, tanks = now
            follows = then and (then[0].round_number, then[0].turn_number) == (tick.round_number, tick.turn_number + 1)
            step, next_tanks = Step(tick, [], []), then[1] if then and follows else {}
            for target, feed in feeds.items():
                if feed.observe(tick, tanks, next_tanks):
                    self.racks[target].learn()
                    step.observed.append(target)
                    if feed.launch(next_tanks):
                        self.racks[target].aim()
                        step.aimed.append(target)
            yield step
