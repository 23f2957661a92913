"""Reads a recording, a bot's own or an observer's, one message at a time."""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from .errors import GunrackError
from .events import ScannedBotEvent, Wire
from .lines import Lines
from .messages import (
    GameEndedEventForBot,
    GameSetup,
    GameStartedEventForBot,
    RoundEndedEventForBot,
    SkippedTurnEvent,
    TickEventForBot,
)
from .names import distinct_names
from .observer import (
    GameAbortedEvent,
    GameEndedEventForObserver,
    GameStartedEventForObserver,
    RoundEndedEventForObserver,
    TickEventForObserver,
)
from .plausible import MAX_ARENA_SIDE, MIN_ARENA_SIDE, MIN_COOLING_RATE, is_plausible, is_playable
from .recording import FORMAT_VERSION, Header, Turn

SUFFIXES = (".battle.gz", ".battle", ".jsonl", ".jsonl.gz")

MESSAGE: TypeAdapter[Any] = TypeAdapter(
    Annotated[
        GameStartedEventForObserver
        | TickEventForObserver
        | RoundEndedEventForObserver
        | GameEndedEventForObserver
        | GameAbortedEvent
        | Header
        | Turn
        | SkippedTurnEvent
        | RoundEndedEventForBot
        | GameEndedEventForBot,
        Field(discriminator="type"),
    ]
)


class _Opening(Wire):
    """What the first line has in every version of the format."""

    type: str = ""
    format: int = FORMAT_VERSION


def find_recordings(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, and the recordings in or below the folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise GunrackError(f"{path}: no such file or folder")
        files = [path]
        if path.is_dir():
            files = sorted(file for file in path.rglob("[!.]*") if file.name.lower().endswith(SUFFIXES))
            if not files:
                raise GunrackError(f"{path}: no recordings in this folder ({', '.join(SUFFIXES)})")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _folded(name: str) -> str:
    return " ".join(name.replace("(", " (").replace("#", " #").casefold().split())


class Recording:
    """Making one reads only the first lines. Iterating streams the ticks and results, and checks them on the way."""

    def __init__(self, path: Path, arena: tuple[int, int] | None = None) -> None:
        """`arena` is used only if the file does not give its own."""
        self.path = path
        self.header: Header | None = None
        """Of a bot's own recording; an observer's has none."""
        self.names: dict[int, str] = {}
        """Each tank's name by its id, in an observer's recording. The second `Walls` is `Walls (2)`."""
        self.teams: dict[int, int] = {}
        """The team's id of each tank that has a team, in an observer's recording."""
        self.team_names: dict[int, str] = {}
        """By the team's id."""
        self._own_names: dict[int, str] = {}
        self.notes: list[str] = []
        """What the file lacks. Complete after a whole pass."""
        self._lines = Lines(path)
        opening = next(self._lines.messages(TypeAdapter(_Opening)), None)
        if opening and opening.type == "RecordingHeader" and opening.format != FORMAT_VERSION:
            advice = "upgrade gunrack" if opening.format > FORMAT_VERSION else "record the battle again"
            raise self._lines.error(f"format version {opening.format}, but only {FORMAT_VERSION} can be read; {advice}")
        first = next(Lines(path).messages(MESSAGE), None)
        if type(first) is Header:
            self.header, self.setup = first, first.start.game_setup
        elif type(first) is GameStartedEventForObserver:
            self.setup = first.game_setup
            self._name({tank.id: tank.name for tank in first.participants})
            members = [(tank, tank.team_id) for tank in first.participants if tank.team_id is not None]
            self.teams = {tank.id: team for tank, team in members}
            team_names = {team: tank.team_name or f"team {team}" for tank, team in members}
            self.team_names = dict(zip(team_names, distinct_names(list(team_names.values())), strict=True))
        else:
            self._begin_late(arena)
        if not is_playable(self.setup):
            raise self._lines.error(
                f"the arena's sides must be from {MIN_ARENA_SIDE} to {MAX_ARENA_SIDE}, "
                f"and guns must cool by at least {MIN_COOLING_RATE} a turn"
            )

    @property
    def bytes_read(self) -> int:
        return self._lines.bytes_read

    def teammates(self, tank: int) -> list[int]:
        return [other for other, team in self.teams.items() if team == self.teams.get(tank) and other != tank]

    def tanks_named(self, text: str) -> list[int]:
        """The ids that a typed name stands for, in any letter case. An unknown name is an error.

        `Walls` is every tank of that name, `Walls (1)` the first, `Walls #7` that with id 7, and a team is its members.
        """
        wanted, found = _folded(text), []
        for id_, label in self.names.items():
            name = self._own_names[id_]
            spellings = [label, name, f"{label} (1)", f"{name} #{id_}"]
            if id_ in self.teams:
                spellings.append(self.team_names[self.teams[id_]])
            if wanted in map(_folded, spellings):
                found.append(id_)
        if not found:
            raise GunrackError(f'{self.path}, line 1: unknown target "{text}"; it has {", ".join(self.names.values())}')
        return found

    def __iter__(self) -> Iterator[Wire]:
        """Every known message after the first line: a tick is a `TickEventForObserver`, or a bot's own `Turn`."""
        self._lines = lines = Lines(self.path)
        message, when = None, (0, 0)
        for count, message in enumerate(filter(None, lines.messages(MESSAGE))):
            if type(message) in (TickEventForObserver, Turn):
                if (type(message) is Turn) != (self.header is not None):
                    raise lines.error("an observer's ticks and a bot's own are mixed in one file")
                tick = message.tick if self.header else message
                if (tick.round_number, tick.turn_number) <= when:
                    raise lines.error(f"this tick does not come after round {when[0]}, turn {when[1]}")
                if not is_plausible(tick, self.setup):
                    raise lines.error(self._why_implausible(tick))
                when = tick.round_number, tick.turn_number
            elif type(message) in (GameStartedEventForObserver, Header):
                if count:
                    raise lines.error("a second game starts here; a recording holds one")
                continue
            yield message
        where = f"round {when[0]}, turn {when[1]}" if when[0] else "its start"
        if lines.cut_short:
            self._note(f"the file is cut short; anything after {where} is left out")
        elif type(message) is GameAbortedEvent:
            self._note(f"the game was aborted after {where}")
        elif type(message) not in (GameEndedEventForObserver, GameEndedEventForBot):
            self._note(f"the recording stops after {where}, before the game's end")

    def _begin_late(self, arena: tuple[int, int] | None) -> None:
        lines = Lines(self.path)
        messages = lines.messages(MESSAGE)
        first = next((m for m in itertools.islice(messages, 4) if type(m) in (TickEventForObserver, Turn)), None)
        if first is None:
            cause = "no game starts in its first lines" if lines.number else "it is empty"
            raise GunrackError(f"{self.path}, line 1: not a recording: {cause}")
        if arena is None:
            raise lines.error("the game-start line is missing, so the arena's size is unknown; give --arena WxH")
        self.setup = GameSetup(arena_width=arena[0], arena_height=arena[1])
        tick: Any = first.tick if type(first) is Turn else first
        if type(first) is Turn:
            events = (e for m in itertools.chain([first], messages) if type(m) is Turn for e in m.tick.events)
            my_id = next((event.scanned_by_bot_id for event in events if type(event) is ScannedBotEvent), 0)
            self.header = Header(name="", seed=0, start=GameStartedEventForBot(my_id=my_id, game_setup=self.setup))
        else:
            self._name({tank.id: tank.name or f"bot {tank.id}" for tank in tick.bot_states})
        self._note(
            f"the game-start line is missing; read from round {tick.round_number}, turn {tick.turn_number}, "
            f"in an arena of {arena[0]}x{arena[1]} with the usual gun cooling, seed and settings"
        )

    def _name(self, names: dict[int, str]) -> None:
        self._own_names = names
        self.names = dict(sorted(zip(names, distinct_names(list(names.values())), strict=True)))

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _why_implausible(self, tick: TickEventForObserver | TickEventForBot) -> str:
        width, height = self.setup.arena_width, self.setup.arena_height
        for tank in (tick.bot_state,) if isinstance(tick, TickEventForBot) else tick.bot_states:
            if not (0 <= tank.x <= width and 0 <= tank.y <= height):
                return f"a tank at ({tank.x:g}, {tank.y:g}) is outside the arena of {width}x{height}"
        return "a number in this tick (of a turn, a tank, a scan or a bullet) is beyond what the rules allow"
