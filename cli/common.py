"""What the commands share: options, JSON and tables on standard output, notes and progress on standard error."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ..royale.errors import TRACEBACK_VARIABLE

BOT_HELP = "A preset, a TOML file, only:GUN, a sparring bot, a bot folder, a robot's jar, cmd:COMMAND or team:BOT+BOT."
OWN_BOT_HELP = "A preset, a TOML file, only:GUN or a sparring bot."
RECORDINGS = Path("recordings")
MOST_PADDED_COLUMNS = 9

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document on standard output.")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a setting. May be repeated.")
]
SeedOption = Annotated[int, typer.Option("--seed", help="The seed of every random choice.")]
RecordOption = Annotated[Path, typer.Option("--record", metavar="DIR", help="Where recordings go.")]
NoRecordOption = Annotated[bool, typer.Option("--no-record", help="Write no recordings.")]


def _ask_for_tracebacks(context: typer.Context, wanted: bool) -> bool:
    if wanted:
        os.environ[TRACEBACK_VARIABLE] = "1"
        context.call_on_close(lambda: os.environ.pop(TRACEBACK_VARIABLE))
    return wanted


TracebackOption = Annotated[
    bool,
    typer.Option(
        "--traceback", callback=_ask_for_tracebacks, help="Show the whole traceback of a gun or plug-in that raises."
    ),
]


def printable(text: object) -> str:
    """One line that cannot steer a terminal, whoever wrote it."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def note(text: object) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False), flush=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """The first column is aligned left and the rest right. Nothing is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(title=title and printable(title), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    table.collapse_padding = len(columns) > MOST_PADDED_COLUMNS
    for place, column in enumerate(columns):
        table.add_column(printable(column), justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if sys.stdout.isatty() else 10_000  # a file or a pipe has no edge to fold at
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """A bar on standard error. Yields `update(advance=1, description=None)`."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task(printable(description), total=total)

        def update(advance: float = 1, description: str | None = None) -> None:
            bar.update(task, advance=advance, description=description and printable(description))

        yield update


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def log_to_stderr() -> None:
    """Show what gunrack's modules log, from INFO up."""
    logger = logging.getLogger("gunrack")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Notes()]
