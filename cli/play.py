"""`gunrack play`."""

import contextlib
import logging
import os
import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ..royale.errors import GunrackError
from .common import (
    OWN_BOT_HELP,
    RECORDINGS,
    JsonOption,
    NoRecordOption,
    RecordOption,
    SeedOption,
    SetOption,
    TracebackOption,
    note,
    print_guns,
    print_json,
)

if TYPE_CHECKING:
    from ..bot.report import GameReport

STOPPED_PATIENCE_S = 2.0


def play(
    bot: Annotated[str, typer.Argument(help=OWN_BOT_HELP)] = "default",
    server: Annotated[
        str, typer.Option(metavar="URL", envvar="SERVER_URL", help="The server.")
    ] = "ws://localhost:7654",
    secret: Annotated[str | None, typer.Option(envvar="SERVER_SECRET", help="The server's secret for bots.")] = None,
    games: Annotated[int | None, typer.Option(min=1, help="Leave after this many games.")] = None,
    seed: SeedOption = 0,
    record: RecordOption = RECORDINGS,
    no_record: NoRecordOption = False,
    overrides: SetOption = None,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Join a server with one bot, and play until the server closes."""
    from ..bot.client import run
    from ..lab.roster import find_in_process_bot

    player = find_in_process_bot(bot, overrides).player(seed)
    reports: list[GameReport] = []
    printer = _Printer()

    def on_game(report: "GameReport") -> None:
        reports.append(report)
        if not as_json:
            printer.later(partial(_print_report, len(reports), report))

    patience_s = None
    try:
        run(
            player,
            server,
            secret=secret,
            record_dir=None if no_record else record,
            seed=seed,
            games=games,
            on_game=on_game,
        )
    except KeyboardInterrupt:
        patience_s = STOPPED_PATIENCE_S
        printer.later(partial(note, "stopped"))
    except GunrackError:
        printer.finish(STOPPED_PATIENCE_S, status=1)
        raise
    if as_json:
        games_played = [report.model_dump(mode="json") for report in reports]
        printer.later(partial(print_json, {"name": player.name, "games": games_played}))
    printer.finish(patience_s, status=0)


class _Printer(logging.Handler):
    """Prints reports and gunrack's log from a thread of its own: a pipe that nobody reads must not stop the bot."""

    def __init__(self) -> None:
        super().__init__()
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self.later = self._jobs.put
        self._logger = logging.getLogger("gunrack")
        self._handlers, self._logger.handlers = self._logger.handlers, [self]
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        for handler in self._handlers:
            self.later(partial(handler.emit, record))

    def finish(self, patience_s: float | None, status: int) -> None:
        self._logger.handlers = self._handlers
        self._jobs.put(None)
        self._thread.join(patience_s)
        if self._thread.is_alive():
            os._exit(status)  # Python would wait for the same pipe as it ends

    def _work(self) -> None:
        while job := self._jobs.get():
            with contextlib.suppress(OSError, SystemExit):  # a closed pipe, at which rich exits
                job()


def _print_report(number: int, report: "GameReport") -> None:
    think = report.think_us
    print(
        f"game {number}{'' if report.finished else ' (cut short)'}: score {report.score} in {report.rounds} rounds, "
        f"{report.skipped} skipped turns, {report.faults} faults, "
        f"{think.mean:.0f} us a turn (p99 {think.p99:.0f}, max {think.max:.0f})",
        flush=True,
    )
    print_guns(report.model_dump()["guns"])
    if report.recording:
        note(f"recorded in {report.recording}")
