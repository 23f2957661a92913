"""`gunrack battle`."""

import contextlib
import functools
import math
import sys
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
    note,
    print_json,
    print_table,
    progress,
)

if TYPE_CHECKING:
    from ..arena.battle import BattleResult
    from ..bot.report import GameReport

DEFAULT_BOTS = ["default", "linear"]
USUAL_TURN_TIMEOUT_MS = 30.0
PATIENT_TURN_TIMEOUT_MS = 1000.0
READY_TIMEOUT_US = 60_000_000


def battle(
    bots: Annotated[
        list[str] | None, typer.Argument(metavar="[BOT]...", help=f"{BOT_HELP} One alone fights linear.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1)] = 10,
    seed: SeedOption = 0,
    size: Annotated[str, typer.Option(metavar="WxH", help="The arena's size.")] = "800x600",
    turn_timeout: Annotated[
        float | None,
        typer.Option(
            metavar="MS",
            min=0.001,
            max=2_000_000,
            help="Default: 30, or 1000 among built-in bots on the embedded server, so that a seed always repeats.",
        ),
    ] = None,
    tps: Annotated[int, typer.Option(min=-1, max=1_000_000, help="Turns a second; -1 is no limit.")] = -1,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Use a server that is running.")] = None,
    server_jar: Annotated[
        Path | None, typer.Option(metavar="JAR", help="Start the official server, on loopback.")
    ] = None,
    bot_secret: Annotated[str | None, typer.Option(envvar="SERVER_SECRET", help="For --server.")] = None,
    controller_secret: Annotated[str | None, typer.Option(envvar="CONTROLLER_SECRET", help="For --server.")] = None,
    record: RecordOption = RECORDINGS,
    no_record: NoRecordOption = False,
    overrides: SetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fight a battle over WebSocket, and record it.

    With no arguments, default fights linear on the embedded server.
    """
    from ..arena.battle import choose_server, run_battle
    from ..arena.processes import long_running
    from ..lab.contenders import contender, report_of
    from ..royale.messages import GameSetup

    if tps == 0:
        raise GunrackError("--tps 0 would never play a turn")
    if turn_timeout and math.isnan(turn_timeout):
        raise GunrackError("--turn-timeout must be a number")
    venue = choose_server(server, server_jar, controller_secret, bot_secret)
    texts = [*(bots or ()), *DEFAULT_BOTS[len(bots or ()) :]]
    folder = None if no_record else record
    # The same bot twice would otherwise make the same random choices twice.
    contenders = [
        contender(text, overrides, seed + texts[:place].count(text), folder) for place, text in enumerate(texts)
    ]
    if overrides and not any(bot.reports and bot.name.startswith("gunrack") for bot in contenders):
        raise GunrackError("--set changes gunrack's own bot, which is not in this battle")
    repeatable = venue is None and all(bot.reports for bot in contenders)
    turn_timeout = turn_timeout or (PATIENT_TURN_TIMEOUT_MS if repeatable else USUAL_TURN_TIMEOUT_MS)
    width, height = _arena_size(size)
    setup = GameSetup(
        arena_width=width,
        arena_height=height,
        number_of_rounds=rounds,
        turn_timeout=round(turn_timeout * 1000),
        ready_timeout=READY_TIMEOUT_US,
    )

    try:
        with _round_counter(rounds) as on_progress:
            result = long_running(
                run_battle(contenders, setup, seed, venue, folder, tps=tps, on_progress=on_progress, on_output=note)
            )
    except KeyboardInterrupt:
        note("stopped")
        sys.exit(130)

    reports = [report_of(bot, output) for bot, output in zip(contenders, result.outputs, strict=True)]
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


def _arena_size(text: str) -> tuple[int, int]:
    try:
        width, height = map(int, text.lower().split("x"))
    except ValueError:
        raise GunrackError(f'--size: "{text}" is not a size, which looks like 800x600') from None
    return width, height


def _document(result: "BattleResult", reports: "list[GameReport | None]") -> dict[str, Any]:
    """What only a bot itself can know is null for an outside bot. The embedded server counts its skipped turns."""
    names = [player.name for player in result.players]
    bots = []
    for place, (player, report) in enumerate(zip(result.players, reports, strict=True)):
        namesakes = names[:place].count(player.name)
        own: dict[str, Any] = {"skipped": result.skipped[place], "faults": None, "think_us": None, "guns": {}}
        bots.append(
            {
                "name": f"{player.name} ({namesakes + 1})" if namesakes else player.name,
                "score": player.score,
                "share": round(player.share, 2),
                "rounds_won": player.rounds_won,
                "rounds_survived": player.rounds_survived,
                "shots": player.shots,
                "hits": player.hits,
                "hit_rate": round(player.hit_rate, 2),
                "left": result.left[place],
                **(report.model_dump(include=set(own)) if report else own),
                "results": player.results.model_dump(by_alias=False, exclude={"id", "name", "version", "is_team"}),
            }
        )
    return {
        "rounds": result.rounds,
        "turns": result.turns,
        "turns_per_s": round(result.turns / result.seconds),
        "recordings": [str(report.recording) for report in reports if report and report.recording],
        "battle_recording": result.recording and str(result.recording),
        "bots": bots,
    }


def _print_tables(document: dict[str, Any]) -> None:
    rows = [
        (
            bot["name"],
            bot["score"],
            f"{bot['share']:.1f}",
            bot["rounds_won"],
            bot["shots"],
            f"{bot['hit_rate']:.1f}",
            "-" if bot["skipped"] is None else bot["skipped"],
            *((bot["faults"], f"{bot['think_us']['mean']:.0f}") if bot["think_us"] else ("-", "-")),
        )
        for bot in document["bots"]
    ]
    columns = "bot", "score", "share %", "wins", "shots", "hits %", "skipped", "faults", "us/turn"
    print_table(columns, rows, "{rounds} rounds, {turns} turns, {turns_per_s} turns/s".format(**document))
    for bot in document["bots"]:
        guns = [
            (name, gun["samples"], f"{100 * gun['hits'] / gun['samples']:.1f}")
            for name, gun in bot["guns"].items()
            if gun["samples"]
        ]
        if guns:
            print_table(("gun", "samples", "virtual hits %"), guns, bot["name"])
