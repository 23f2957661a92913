"""What the commands share: options, JSON and tables on standard output, notes and progress on standard error."""

import json
import logging
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ..royale.errors import TRACEBACK_VARIABLE, GunrackError
from ..royale.files import check_output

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


def check_numbers(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and math.isnan(value):
            raise GunrackError(f"--{name.replace('_', '-')} must be a number")


def check_page(html: Path | None, inputs: Iterable[Path], kind: str = "recording") -> None:
    """A recording or a results file may have any name, even a page's."""
    if html:
        check_output(html, "--html", ".html", ".htm")
        for file in inputs:
            if file.samefile(html) if file.exists() and html.exists() else file.resolve() == html.resolve():
                raise GunrackError(f"--html {html}: would overwrite the {kind}; name another file")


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


def print_guns(guns: Mapping[str, Mapping[str, int]], title: str | None = None) -> None:
    """The virtual hit rate of each gun that has samples, if any has."""
    tried = {name: gun for name, gun in guns.items() if gun["samples"]}
    if rows := [(name, gun["samples"], f"{100 * gun['hits'] / gun['samples']:.1f}") for name, gun in tried.items()]:
        print_table(("gun", "samples", "virtual hits %"), rows, title)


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
