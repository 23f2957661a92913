"""What a fit reads: each game, round and target once."""

import logging
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from ...royale.events import Wire
from ...royale.reader import Recording
from ...royale.recording import Turn
from ..range.games import distinct_games

log = logging.getLogger(__name__)


class _SomeRounds(Recording):
    def __init__(self, path: Path, left_out: Container[int]) -> None:
        super().__init__(path)
        self._left_out = left_out

    def __iter__(self) -> Iterator[Wire]:
        for message in super().__iter__():
            if getattr(message.tick if type(message) is Turn else message, "round_number", 0) not in self._left_out:
                yield message


def distinct_recordings(paths: Sequence[Path]) -> list[tuple[Recording, list[int]]]:
    """Recordings and their targets, without the rounds that another one holds too. A bot's own names no target."""
    sources, notes = distinct_games(paths)
    for note in notes:
        log.warning("%s", note)
    recordings: list[tuple[Recording, list[int]]] = []
    for source in sources:
        by_repeats: dict[frozenset[int], list[int]] = defaultdict(list)
        for target in source.targets:
            by_repeats[frozenset(number for tank, number in source.repeats if tank == target)].append(target)
        parts = by_repeats or {frozenset(number for _, number in source.repeats): []}
        recordings += [(_SomeRounds(source.path, repeats), targets) for repeats, targets in parts.items()]
    return recordings
