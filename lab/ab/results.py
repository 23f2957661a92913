"""The results file: a line that identifies the experiment, then a line for each battle as it ends."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from ...royale.errors import GunrackError
from ...royale.lines import Lines
from .experiment import Experiment
from .identity import digest, identity
from .outcome import Outcome

FORMAT_VERSION = 1
RESULTS = Path("results")


class Header(BaseModel):
    type: Literal["experiment"] = "experiment"
    format: int = FORMAT_VERSION
    experiment: dict[str, Any] = {}


LINE: TypeAdapter[Header | Outcome] = TypeAdapter(Annotated[Header | Outcome, Field(discriminator="type")])


class ResultsFile:
    """Without a `path`, the file is named after the experiment, so that the same command finds it again."""

    def __init__(self, experiment: Experiment, path: Path | None = None) -> None:
        self._header = Header(experiment=identity(experiment))
        header_line = self._header.model_dump_json()
        self.path = path or RESULTS / f"ab-{digest([header_line.encode()])}.jsonl"
        self.earlier: list[Outcome] = []
        """The scored battles of earlier runs. Void ones are played again."""
        if self.path.is_file() and self.path.stat().st_size:
            self._resume()
        else:
            self._append(header_line)

    def add(self, outcome: Outcome) -> None:
        self._append(outcome.model_dump_json(exclude_none=True))

    def _resume(self) -> None:
        lines = Lines(self.path)
        messages = lines.messages(LINE)
        try:
            header = next(messages, None)
        except GunrackError:
            header = None
        if not isinstance(header, Header):
            raise GunrackError(f"{self.path}: is not a results file of `gunrack ab`; give --results another name")
        if header.format != FORMAT_VERSION:
            raise GunrackError(f"{self.path}: has format {header.format}, and this gunrack reads {FORMAT_VERSION}")
        if change := _first_change(header.experiment, self._header.experiment):
            raise GunrackError(f"{self.path}: is of another experiment ({change}); give --results another name")
        for outcome in messages:
            if isinstance(outcome, Outcome) and outcome.scores:
                if outcome.opponent not in header.experiment["opponents"]:
                    raise lines.error(f'"{outcome.opponent}" is not an opponent in this experiment')
                self.earlier.append(outcome)
        if not (text := self.path.read_bytes()).endswith(b"\n"):
            self._append("", keep_bytes=text.rfind(b"\n") if lines.cut_short else None)

    def _append(self, line: str, keep_bytes: int | None = None) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                if keep_bytes is not None:
                    file.truncate(keep_bytes)
                file.write(f"{line}\n".encode())
        except OSError as error:
            raise GunrackError(f"{self.path}: cannot be written: {error.strerror}") from None


def _first_change(old: Any, new: Any, keys: tuple[str, ...] = ()) -> str | None:
    if old == new:
        return None
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return f"{'.'.join(keys)} was {json.dumps(old)[:80]} and is now {json.dumps(new)[:80]}"
    return next(filter(None, (_first_change(old.get(key), new.get(key), (*keys, key)) for key in new | old)), None)
