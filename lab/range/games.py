"""Which recordings hold the same game, so that each game and target counts once.

One battle leaves a file for the observer and one for each built-in bot, and a seeded battle can be played again.
A round is recognised by where its tanks were, whatever the file's name, format and length.
"""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ...royale.errors import GunrackError
from ...royale.events import ScannedBotEvent
from ...royale.lines import Lines
from ...royale.messages import TickEventForBot
from ...royale.observer import TickEventForObserver
from ...royale.reader import MESSAGE, SUFFIXES, Recording, find_recordings
from ...royale.recording import Turn
from .replay import find_targets

TURNS_PER_MARK = 13
"""A prime, so that a spinning radar does not point the same way at every mark."""
TURN_NUMBER = re.compile(rb'"turnNumber"\s*:\s*(\d{1,9})')

Tracks = dict[int, set[int]]
"""Of one round, by tank: a hash of its state at each marked turn in which it was seen."""


@dataclass
class Source:
    """What counts of one recording."""

    path: Path
    targets: list[int]
    """Empty for a bot's own recording, whose targets are the opponents that it scans."""
    game: int
    """Sources with the same number are views of one game, so their rounds are not independent."""
    repeats: set[tuple[int, int]] = field(default_factory=set)
    """Each target and round that another source holds too, and that counts there."""


def distinct_games(
    paths: Sequence[Path], target: str | None = None, arena: tuple[int, int] | None = None
) -> tuple[list[Source], list[str]]:
    """The recordings among these files and folders that add something, and a note on each that is left out.

    Of two views of one target, an observer's is kept before a bot's own, and a longer before a shorter.
    """
    files, notes = find_recordings(paths), []
    for file in [file for file in files if file not in paths and _is_empty(file)]:
        notes.append(f"{file}: is empty, and is left out")
        files.remove(file)
    if not files:
        raise GunrackError(f"{', '.join(map(str, paths))}: every recording there is empty")
    views = _match([Recording(file, arena) for file in files])
    sources = []
    for view in views:
        path, targets = view.recording.path, find_targets(view.recording, target)
        fresh = {tank for tank, _ in view.held - view.repeats}
        if view.repeats:
            targets = [tank for tank in targets if tank in fresh]
            first = views[view.game].recording.path
            if not (targets or (view.recording.header and fresh)):
                notes.append(f"{path}: holds the same game as {first}, and is left out")
                continue
            notes.append(f"{path}: holds some of the same rounds as {first}; each round and target counts once")
        sources.append(Source(path, targets, view.game, view.repeats))
    return sources, notes


def game_numbers(recordings: Sequence[Recording]) -> list[int]:
    """A number for each, which is the same for those that share a round."""
    return [view.game for view in _match(recordings)]


def find_observer(own: Recording) -> Recording | None:
    """An observer's recording beside a bot's own, that shows all that the bot saw."""
    if not own.header:
        return None
    arena = own.setup.arena_width, own.setup.arena_height
    files = [file for file in own.path.parent.iterdir() if file.name.lower().endswith(SUFFIXES) and file.is_file()]
    written = own.path.stat().st_mtime
    for file in sorted(files, key=lambda file: (abs(file.stat().st_mtime - written), file.name)):
        with contextlib.suppress(GunrackError):
            if not (other := Recording(file, arena)).header and _shows_all(other, own, own.header.start.my_id):
                return other
    return None


def _shows_all(observer: Recording, own: Recording, my_id: int) -> bool:
    truths, compared = _marked_ticks(observer), False
    for when, tanks in _marked_ticks(own):
        then, true = next((truth for truth in truths if truth[0] >= when), (None, {}))
        if then != when or any(
            id_ not in true or (tank.x, tank.y) != (true[id_].x, true[id_].y) for id_, tank in tanks.items()
        ):
            return False
        if tanks[my_id].energy != true[my_id].energy:
            return False
        compared = True
    return compared


def _is_empty(path: Path) -> bool:
    """A full disk leaves a file without one whole line."""
    return not any(True for _ in Lines(path).messages(TypeAdapter(Any)))


@dataclass
class _View:
    recording: Recording
    game: int
    rounds: dict[int, Tracks]
    held: set[tuple[int, int]] = field(default_factory=set)
    repeats: set[tuple[int, int]] = field(default_factory=set)


@dataclass(eq=False)
class _Round:
    """As the first view of it shows it."""

    view: _View
    tracks: Tracks
    counted: set[int] = field(default_factory=set)


def _match(recordings: Sequence[Recording]) -> list[_View]:
    views = [_View(each, at, _read_tracks(each) if len(recordings) > 1 else {}) for at, each in enumerate(recordings)]
    index: dict[int, list[tuple[_Round, int]]] = defaultdict(list)
    for view in sorted(views, key=_preference):
        header = view.recording.header
        friends = {header.start.my_id, *header.start.teammate_ids} if header else set()
        for number, tracks in view.rounds.items():
            known, ids = _find_round(view, tracks, index)
            if known:
                view.game = known.view.game
            else:
                known = _Round(view, tracks)
                for tank, marks in tracks.items():
                    for mark in marks:
                        index[mark].append((known, tank))
            its_ids = {tank: tank for tank in known.tracks if tank not in ids.values()} | ids
            for tank in (tracks.keys() | its_ids.keys()) - friends:
                view.held.add((tank, number))
                if its_ids.get(tank, tank) in known.counted:
                    view.repeats.add((tank, number))
                known.counted.add(its_ids.get(tank, tank))
    return views


def _preference(view: _View) -> tuple[bool, int]:
    marks = sum(len(track) for tracks in view.rounds.values() for track in tracks.values())
    return view.recording.header is not None, -marks


def _find_round(
    view: _View, tracks: Tracks, index: dict[int, list[tuple[_Round, int]]]
) -> tuple[_Round | None, dict[int, int]]:
    """The known round in which these tanks did the same, and their ids there: a game played again may swap them."""
    matches: dict[_Round, dict[int, int]] = defaultdict(dict)
    for tank, marks in tracks.items():
        for (known, its_id), shared in Counter(each for mark in marks for each in index.get(mark, ())).items():
            if shared > min(len(marks), len(known.tracks[its_id])) / 2:
                matches[known][tank] = its_id
    for known, ids in matches.items():
        tanks = min(len(tracks), len(known.tracks))
        if header := view.recording.header:  # in a melee it sees too little of some tanks to know them again
            same = header.start.my_id in ids and len(ids) >= min(tanks, 2)
        else:
            same = len(ids) >= tanks
        if same:
            return known, ids
    return None, {}


def _read_tracks(recording: Recording) -> dict[int, Tracks]:
    rounds: dict[int, Tracks] = defaultdict(lambda: defaultdict(set))
    for when, tanks in _marked_ticks(recording):
        for id_, tank in tanks.items():
            rounds[when[0]][id_].add(hash((*when, tank.x, tank.y, tank.direction, tank.energy)))
    return rounds


def _marked_ticks(recording: Recording) -> Iterator[tuple[tuple[int, int], dict[int, Any]]]:
    """The round and turn, and each tank that is seen."""

    def is_marked(line: bytes) -> bool:
        return (turn := TURN_NUMBER.search(line)) is not None and int(turn[1]) % TURNS_PER_MARK == 0

    for tick in skim_ticks(recording.path, is_marked):
        tanks: dict[int, Any] = {}
        if isinstance(tick, TickEventForObserver):
            tanks = {tank.id: tank for tank in tick.bot_states}
        elif recording.header:
            tanks = {event.scanned_bot_id: event for event in tick.events if type(event) is ScannedBotEvent}
            tanks[recording.header.start.my_id] = tick.bot_state
        yield (tick.round_number, tick.turn_number), tanks


def skim_ticks(path: Path, wanted: Callable[[bytes], bool]) -> Iterator[TickEventForObserver | TickEventForBot]:
    """A cheap pass that parses only some lines. A damaged one is for the replay to report."""
    for line in filter(wanted, Lines(path)):
        with contextlib.suppress(ValidationError):
            if isinstance(message := MESSAGE.validate_json(line), Turn | TickEventForObserver):
                yield message.tick if isinstance(message, Turn) else message
