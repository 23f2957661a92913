"""`gunrack play`."""

from typing import TYPE_CHECKING, Annotated

import typer

from .common import (
    OWN_BOT_HELP,
    RECORDINGS,
    JsonOption,
    NoRecordOption,
    RecordOption,
    SeedOption,
    SetOption,
    note,
    print_json,
    print_table,
)

if TYPE_CHECKING:
    from ..bot.report import GameReport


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
    as_json: JsonOption = False,
) -> None:
    """Join a server with one bot, and play until the server closes."""
    from ..bot.client import run
    from ..lab.roster import find_in_process_bot

    player = find_in_process_bot(bot, overrides).player(seed)
    reports: list[GameReport] = []

    def on_game(report: "GameReport") -> None:
        reports.append(report)
        if not as_json:
            _print_report(len(reports), report)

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
        note("stopped")
    if as_json:
        print_json({"name": player.name, "games": [report.model_dump(mode="json") for report in reports]})


def _print_report(number: int, report: "GameReport") -> None:
    think = report.think_us
    print(
        f"game {number}{'' if report.finished else ' (cut short)'}: score {report.score} in {report.rounds} rounds, "
        f"{report.skipped} skipped turns, {report.faults} faults, "
        f"{think.mean:.0f} us a turn (p99 {think.p99:.0f}, max {think.max:.0f})",
        flush=True,
    )
    rows = [
        (name, gun.samples, f"{100 * gun.hits / gun.samples:.1f}") for name, gun in report.guns.items() if gun.samples
    ]
    if rows:
        print_table(("gun", "samples", "virtual hits %"), rows)
    if report.recording:
        note(f"recorded in {report.recording}")
