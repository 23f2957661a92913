"""Tells whether two recordings hold the same game, whatever their names, formats and lengths."""

import itertools

from ...royale.events import ScannedBotEvent
from ...royale.messages import TickEventForBot
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording
from ...royale.recording import Turn

TURNS_PER_MARK = 16
CONVINCING_MARKS = 25
"""Games that merely start alike, from one seed, part well before this many."""

Marks = set[int]


def marks_of(tick: TickEventForObserver | TickEventForBot) -> Marks:
    """A mark for each two tanks that are seen together, on a few of the ticks."""
    if tick.turn_number % TURNS_PER_MARK:
        return set()
    if isinstance(tick, TickEventForObserver):
        poses = [(tank.x, tank.y, tank.direction, tank.energy) for tank in tick.bot_states]
    else:
        scans = [event for event in tick.events if type(event) is ScannedBotEvent]
        poses = [(tank.x, tank.y, tank.direction, tank.energy) for tank in (tick.bot_state, *scans)]  # type: ignore[attr-defined]
    return {hash((tick.round_number, tick.turn_number, *pair)) for pair in itertools.combinations(sorted(poses), 2)}


def opening_marks(recording: Recording) -> Marks:
    """Enough to catch a plain copy before any replay."""
    marks: Marks = set()
    for message in itertools.islice(recording, 2 * TURNS_PER_MARK * CONVINCING_MARKS):
        if isinstance(message, Turn | TickEventForObserver):
            marks |= marks_of(message.tick if isinstance(message, Turn) else message)
    return marks


def same_game(one: Marks, other: Marks) -> bool:
    return len(one & other) >= max(1, min(CONVINCING_MARKS, len(one), len(other)))
