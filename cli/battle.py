"""`gunrack battle`."""

import contextlib
import functools
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..royale.errors import GunrackError
from .common import (
    BOT_HELP,
    RECORDINGS,
    JsonOption,
    NoRecordOption,
    RecordOption,
    SeedOption,
    SetOption,
    TracebackOption,
    check_numbers,
    note,
    print_guns,
    print_json,
    print_table,
    progress,
)

if TYPE_CHECKING:
    from ..arena.battle import BattleResult
    from ..arena.result import PlayerResult
    from ..bot.report import GameReport

DEFAULT_BOTS = ["default", "linear"]
USUAL_TURN_TIMEOUT_MS = 30.0
PATIENT_TURN_TIMEOUT_MS = 1000.0


def battle(
    bots: Annotated[
        list[str] | None, typer.Argument(metavar="[BOT]...", help=f"{BOT_HELP} One alone fights linear.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Rounds in the game.")] = 10,
    seed: SeedOption = 0,
    game: Annotated[
        str | None, typer.Option(metavar="FORMAT", help="1v1, melee or twinduel. Without it, any bots and teams.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The arena's size. Default: the format's, or 800x600.")
    ] = None,
    turn_timeout: Annotated[
        float | None,
        typer.Option(
            metavar="MS",
            min=0.001,
            max=2_000_000,
            help="How long a bot may think. Default: 30, or 1000 among built-in bots on the embedded server.",
        ),
    ] = None,
    tps: Annotated[int, typer.Option(min=-1, max=1_000_000, help="Turns a second; -1 is no limit.")] = -1,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Use a server that is running.")] = None,
    server_jar: Annotated[
        Path | None, typer.Option(metavar="JAR", help="Start the official server, on loopback.")
    ] = None,
    bot_secret: Annotated[str | None, typer.Option(envvar="SERVER_SECRET", help="What --server asks of bots.")] = None,
    controller_secret: Annotated[
        str | None, typer.Option(envvar="CONTROLLER_SECRET", help="What --server asks of controllers.")
    ] = None,
    record: RecordOption = RECORDINGS,
    no_record: NoRecordOption = False,
    overrides: SetOption = None,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Fight a battle over WebSocket, and record it.

    With no arguments, default fights linear on the embedded server.
    """
    from ..arena.battle import READY_TIMEOUT_US, choose_server, run_battle
    from ..arena.formats import find_format, parse_size
    from ..arena.processes import long_running
    from ..arena.teams import members_of
    from ..lab.contenders import contenders, report_of
    from ..lab.roster import find_bots, has_settings
    from ..royale.messages import GameSetup

    if tps == 0:
        raise GunrackError("--tps 0 would never play a turn")
    check_numbers(turn_timeout=turn_timeout)
    venue = choose_server(server, server_jar, controller_secret, bot_secret)
    format_, sides = find_format(game) if game is not None else None, parse_size(size) if size is not None else None
    lineup = find_bots(bots or (), overrides)
    lineup += find_bots(DEFAULT_BOTS[len(lineup) :], overrides)
    if overrides and not any(map(has_settings, lineup)):
        raise GunrackError("--set changes gunrack's own bot, which is not in this battle")
    folder = None if no_record else record
    entrants = contenders(format_.lineup(lineup) if format_ else lineup, overrides, seed, folder)
    tanks: list[Any] = [tank for entrant in entrants for tank in members_of(entrant)]
    repeatable = venue is None and all(tank.reports for tank in tanks)
    turn_timeout = turn_timeout or (PATIENT_TURN_TIMEOUT_MS if repeatable else USUAL_TURN_TIMEOUT_MS)
    setup = format_.setup() if format_ else GameSetup()
    setup.arena_width, setup.arena_height = sides or (setup.arena_width, setup.arena_height)
    setup.number_of_rounds, setup.turn_timeout = rounds, round(turn_timeout * 1000)
    setup.ready_timeout = READY_TIMEOUT_US

    try:
        with _round_counter(rounds) as on_progress:
            result = long_running(
                run_battle(entrants, setup, seed, venue, folder, tps=tps, on_progress=on_progress, on_output=note)
            )
    except KeyboardInterrupt:
        note("stopped")
        sys.exit(130)

    reports = [
        [report_of(tanks[place], output) for place, output in zip(places, outputs, strict=True)]
        for places, outputs in zip(result.places, result.outputs, strict=True)
    ]
    document = _document(result, reports)
    for bot in document["bots"]:
        if bot["left"]:
            note(f"warning: {bot['name']} left in mid-game, and its tank played on without it")
    if as_json:
        print_json(document)
    else:
        _print_tables(document)
    for recording in filter(None, [*document["recordings"], document["battle_recording"]]):
        note(f"recorded in {recording}")


@contextlib.contextmanager
def _round_counter(rounds: int) -> Iterator[Callable[[int], None]]:
    """A bar that appears only with the game, so that what the bots print while they start stays readable."""
    with contextlib.ExitStack() as stack:
        bar = functools.cache(lambda: stack.enter_context(progress("rounds", rounds)))
        yield lambda rounds_played: bar()(min(rounds_played, 1))


def _document(result: "BattleResult", reports: "list[list[GameReport | None]]") -> dict[str, Any]:
    from ..royale.names import distinct_names

    names = distinct_names([player.name for player in result.players])
    entrants = zip(names, result.players, reports, result.left, result.skipped, strict=True)
    return {
        "rounds": result.rounds,
        "turns": result.turns,
        "turns_per_s": round(result.turns / result.seconds),
        "recordings": [str(report.recording) for own in reports for report in own if report and report.recording],
        "battle_recording": result.recording and str(result.recording),
        "bots": [_entry(*entrant) for entrant in entrants],
    }


def _entry(
    name: str, player: "PlayerResult", reports: "list[GameReport | None]", left: bool, skipped: int | None
) -> dict[str, Any]:
    """What only a bot itself can know is null for an outside bot. The embedded server counts its skipped turns."""
    player, known = player.shield_apart(reports), [report for report in reports if report]
    think_us: dict[str, float] | None = None
    guns: dict[str, Counter[str]] = {}
    if known:
        times = [report.think_us for report in known]
        think_us = {
            "mean": round(statistics.fmean(time.mean for time in times), 1),
            "p99": max(time.p99 for time in times),
            "max": max(time.max for time in times),
        }
    for report in known:
        for gun, tally in report.guns.items():
            guns.setdefault(gun, Counter()).update(tally.model_dump())
    return {
        "name": name,
        "tanks": len(reports),
        "score": player.score,
        "share": round(player.share, 2),
        "rounds_won": player.rounds_won,
        "rounds_survived": player.rounds_survived,
        "shots": player.shots,
        "hits": player.hits,
        "hit_rate": round(player.hit_rate, 2),
        "shield_shots": player.shield_shots if known else None,
        "left": left,
        "skipped": sum(report.skipped for report in known) if all(reports) else skipped,
        "faults": sum(report.faults for report in known) if known else None,
        "think_us": think_us,
        "guns": guns,
        "results": player.results.model_dump(by_alias=False, exclude={"id", "name", "version", "is_team"}),
    }


def _print_tables(document: dict[str, Any]) -> None:
    from ..lab.runner.words import counted

    shielded = any(bot["shield_shots"] for bot in document["bots"])
    rows = [
        (
            bot["name"],
            bot["score"],
            f"{bot['share']:.1f}",
            bot["rounds_won"],
            bot["shots"],
            f"{bot['hit_rate']:.1f}" if bot["shots"] else "-",
            *(["-" if bot["shield_shots"] is None else bot["shield_shots"]] if shielded else ()),
            "-" if bot["skipped"] is None else bot["skipped"],
            *((bot["faults"], f"{bot['think_us']['mean']:.0f}") if bot["think_us"] else ("-", "-")),
        )
        for bot in document["bots"]
    ]
    columns = (
        "bot",
        "score",
        "share %",
        "wins",
        "shots",
        "hits %",
        *["shield"] * shielded,
        "skipped",
        "faults",
        "us/turn",
    )
    rounds, turns = counted(document["rounds"], "round"), counted(document["turns"], "turn")
    print_table(columns, rows, f"{rounds}, {turns}, {document['turns_per_s']:,} turns/s")
    for bot in document["bots"]:
        print_guns(bot["guns"], bot["name"])
