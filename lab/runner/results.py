"""The results file: a header, a line for each battle as it ends, and a last line with the run's pace.

A run that is resumed adds its own header, battles and last line.
"""

import json
import secrets
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ...royale.errors import GunrackError
from ...royale.lines import GZIP_MAGIC, Lines
from . import format_1
from .experiment import FORMAT_VERSION, Battle, Experiment, Header

RESULTS = Path("results")


class End(BaseModel):
    """The pace is of the battles played since the last header, from the start of the first to the end of the last."""

    type: Literal["end"] = "end"
    turns: int
    turns_per_s: float = Field(allow_inf_nan=False)
    interrupted: bool


LINE: TypeAdapter[Header | Battle | End] = TypeAdapter(Annotated[Header | Battle | End, Field(discriminator="type")])


@dataclass
class Results:
    path: Path
    header: Header
    """The latest."""
    battles: list[Battle]
    end: End
    cut_short: bool = False
    """Whether the last line is only part of one."""

    @property
    def resumable(self) -> Path | None:
        """Its path, unless it is of an older format, or is the A/B that confirmed a `tune`."""
        return self.path if self.header.command_line.startswith(f"gunrack {self.header.experiment.command} ") else None


def new_path(command: str) -> Path:
    return RESULTS / f"{command}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.jsonl"


def check_new(path: Path) -> None:
    if path.exists() and (not path.is_file() or path.stat().st_size):
        raise GunrackError(
            f"--results {path}: exists, and is never overwritten; give another name, or --resume {path} to go on"
        )


def append(path: Path, line: Header | Battle | End) -> None:
    _write(path, f"{line.model_dump_json(exclude_none=True)}\n".encode())


def reopen(results: Results) -> None:
    """Make the file ready for more lines."""
    text = results.path.read_bytes()
    if text.startswith(GZIP_MAGIC):
        raise GunrackError(f"{results.path}: is gzipped; unpack it to resume")
    if results.cut_short:
        _write(results.path, b"\n", keep_bytes=text.rstrip().rfind(b"\n"))
    elif not text.endswith(b"\n"):
        _write(results.path, b"\n")


def _write(path: Path, text: bytes, keep_bytes: int | None = None) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            if keep_bytes is not None:
                file.truncate(keep_bytes)
            file.write(text)
    except OSError as error:
        raise GunrackError(f"{path}: cannot be written: {error.strerror}") from None


def read_results(path: Path) -> Results:
    """Of any format up to today's. A battle that was played again counts as it went the last time."""
    version, lines = _format_of(path), Lines(path)
    header, end = None, None
    battles: dict[tuple[tuple[str, ...], int], Battle] = {}
    for line in lines.messages(LINE if version == FORMAT_VERSION else format_1.LINE):
        if line is None:
            raise lines.error('its "type" is none of experiment, battle and end')
        line = line.migrated(header) if version == 1 else line
        if isinstance(line, Header):
            if header and (change := first_change(header.experiment, line.experiment)):
                raise lines.error(f"the results of another experiment begin here ({change})")
            header, end = line, None
        elif isinstance(line, Battle) and header:
            if fault := _fault(line, header):
                raise lines.error(fault)
            line.line = lines.number
            battles[line.bots, line.number] = line
        elif isinstance(line, End):
            end = line
    assert header  # _format_of has seen it
    played = list(battles.values())
    if end is None:  # the run was killed, or is of format 1
        turns, seconds = sum(one.turns for one in played), sum(one.seconds for one in played)
        end = End(turns=turns, turns_per_s=round(turns / seconds, 1) if seconds else 0, interrupted=version > 1)
    return Results(path, header, played, end, lines.cut_short)


def first_change(old: Experiment, new: Experiment) -> str | None:
    return _first_change(old.model_dump(mode="json"), new.model_dump(mode="json"), ())


def _first_change(old: Any, new: Any, keys: tuple[str, ...]) -> str | None:
    if old == new:
        return None
    if isinstance(old, dict) and isinstance(new, dict):
        return next(filter(None, (_first_change(old.get(key), new.get(key), (*keys, key)) for key in new | old)), None)
    if keys == ("code",):
        return "gunrack's own code has changed"
    if keys[-2:-1] == ("files",):
        return f"{keys[1]}'s file {keys[-1]} " + ("is new" if not old else "has changed" if new else "is gone")
    return f"{'.'.join(keys).removeprefix('bots.')} was {json.dumps(old)[:80]} and is now {json.dumps(new)[:80]}"


def _format_of(path: Path) -> int:
    try:
        first = _AnyHeader.model_validate_json(next(iter(Lines(path)), b""))
    except ValidationError:
        raise GunrackError(f"{path}: is not a results file of `gunrack ab` or `gunrack league`") from None
    if first.format > FORMAT_VERSION:
        raise GunrackError(f"{path}: has format {first.format}, and this gunrack reads up to {FORMAT_VERSION}")
    return first.format


def _fault(battle: Battle, header: Header) -> str | None:
    experiment = header.experiment
    if unknown := set(battle.bots).difference(experiment.contenders, experiment.opponents):
        return f'"{unknown.pop()}" is not a bot of this experiment'
    if experiment.opponents and (
        battle.bots[0] not in experiment.contenders or battle.bots[1:] not in experiment.lineups().values()
    ):
        return "these bots do not meet in this experiment"
    if not battle.scores:
        return None if battle.void else "a battle needs either scores or the reason why it is void"
    whole = len(battle.scores) == len(battle.bots) and all(
        None not in (one.score, one.last_standing) for one in battle.scores
    )
    return None if whole or header.format == 1 else "a battle needs all the scores of each bot"


class _AnyHeader(BaseModel):
    type: Literal["experiment"]
    format: int = Field(ge=1)
