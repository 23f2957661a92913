"""`gunrack ab`, and the options that `gunrack tune` shares with it."""

import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..royale.errors import GunrackError
from .common import BOT_HELP, JsonOption, SeedOption, note, print_json, print_table, printable, progress

if TYPE_CHECKING:
    from ..lab.ab.experiment import Experiment
    from ..lab.ab.ledger import Ledger
    from ..lab.ab.report import Report
    from ..lab.ab.results import ResultsFile
    from ..lab.ab.run import Pace
    from ..lab.ab.workers import Workers

INTERRUPTED = 130


class MetricName(StrEnum):
    SHARE = "share"
    HIT_RATE = "hit-rate"
    HITS_TAKEN = "hits-taken"


AgainstOption = Annotated[
    list[str] | None,
    typer.Option(
        "--against",
        metavar="BOT,...",
        help="Opponents: BOTs, a panel (sparring, simple, learners) or a TOML panel. Default: linear,sitting-duck.",
    ),
]
RoundsOption = Annotated[int, typer.Option(min=1, max=100_000, help="Rounds in a battle.")]
MetricOption = Annotated[MetricName, typer.Option(case_sensitive=False, help="What decides.")]
WorkersOption = Annotated[int | None, typer.Option(min=1, max=1024, help="Processes. Default: one for each core.")]
ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]


def _assignments(flag: str, whom: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(flag, metavar="KEY=VALUE", help=f"Override a setting of {whom}.")
    return option


def ab(
    a: Annotated[str, typer.Argument(metavar="A", help=BOT_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The challenger, also a BOT.")],
    against: AgainstOption = None,
    battles: Annotated[int, typer.Option(min=1, help="The most battles of each arm against each opponent.")] = 30,
    rounds: RoundsOption = 10,
    metric: MetricOption = MetricName.SHARE,
    set_both: Annotated[list[str] | None, _assignments("--set", "both arms, or of B if they are the same")] = None,
    set_a: Annotated[list[str] | None, _assignments("--set-a", "A alone")] = None,
    set_b: Annotated[list[str] | None, _assignments("--set-b", "B alone")] = None,
    seed: SeedOption = 0,
    early_stop: Annotated[bool, typer.Option(help="Stop as soon as there is a verdict.")] = True,
    settle: Annotated[float, typer.Option(min=0.001, max=100, help="The difference worth settling, in points.")] = 1.0,
    reseed: Annotated[bool, typer.Option("--reseed", help="Give B's battles other bot seeds, for an A/A.")] = False,
    results: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: results/ab-DIGEST.jsonl.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="OUT", help="Write a page of charts.")] = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Play on this server.")] = None,
    server_jar: Annotated[Path | None, typer.Option(metavar="JAR", help="Play on the official server.")] = None,
    bot_secret: Annotated[str | None, typer.Option(envvar="SERVER_SECRET", help="For --server.")] = None,
    controller_secret: Annotated[str | None, typer.Option(envvar="CONTROLLER_SECRET", help="For --server.")] = None,
    turn_timeout: Annotated[float, typer.Option(metavar="MS", min=1, max=60_000, help="Over WebSocket.")] = 100.0,
    as_json: JsonOption = False,
) -> None:
    """Is B better than A? Plays paired live battles until it can tell."""
    from ..arena.battle import choose_server
    from ..lab.ab.experiment import Experiment, Venue, find_arms
    from ..lab.ab.ledger import Ledger
    from ..lab.ab.outcome import METRICS
    from ..lab.ab.panels import find_opponents
    from ..lab.ab.report import report
    from ..lab.ab.results import ResultsFile
    from ..lab.ab.run import open_workers

    if math.isnan(settle + turn_timeout):
        raise GunrackError("--settle and --turn-timeout must be numbers")
    venue = Venue(choose_server(server, server_jar, controller_secret, bot_secret), turn_timeout)
    if a == b and set_both and not (set_a or set_b or reseed):
        note("A and B are the same BOT, so --set changes B alone")
        set_both, set_b = None, set_both
    arms = find_arms({"A": (a, set_a or []), "B": (b, set_b or [])}, set_both or [])
    experiment = Experiment(arms, find_opponents(against), rounds, seed, venue, reseed)
    ledger = Ledger(list(experiment.opponents), METRICS[metric], battles, early_stop)
    with open_workers(venue, workers, cluster) as pool:
        file = ResultsFile(experiment, results)
        pace, interrupted = play_with_progress(experiment, ledger, pool, file)
    found = report(ledger, settle)
    heading = f"A: {' '.join([a, *(set_a or [])])}  |  B: {' '.join([b, *(set_b or [])])}"
    if as_json:
        extras = {"turns": pace.turns, "turns_per_s": round(pace.turns_per_s, 1), "interrupted": interrupted}
        print_json(found.model_dump(mode="json") | extras | {"results": str(file.path)})
    else:
        print_report(heading, found)
        print(printable(f"{pace.turns:,} turns at {pace.turns_per_s:,.0f} a second. Results are in {file.path}"))
    if html:
        from ..lab.ab.page import write_page

        write_page(html, heading, found, ledger)
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    if not found.battles:
        raise GunrackError(f"no battle could be scored: {found.void[0].void}")


def play_with_progress(
    experiment: "Experiment", ledger: "Ledger", workers: "Workers", file: "ResultsFile"
) -> tuple["Pace", bool]:
    """Also says whether Ctrl-C cut the run short."""
    from ..lab.ab.run import Pace, run_experiment

    pace = Pace()
    if file.earlier:
        note(f"resuming with {len(file.earlier)} battles from {file.path}")
    try:
        with progress("battles", 2 * ledger.battles * len(ledger.series)) as update:
            update(len(file.earlier))
            for outcome in run_experiment(experiment, ledger, workers, file):
                pace.add(outcome)
                if outcome.void:
                    note(f"void, {outcome.arm} against {outcome.opponent}: {outcome.void}")
                update(not outcome.void, f"battles (B - A = {ledger.estimate.mean:+.2f})")
    except KeyboardInterrupt:
        note("interrupted; the same command resumes")
        return pace, True
    return pace, False


def print_report(heading: str, found: "Report") -> None:
    from ..lab.ab.report import conclusion, table

    print_table(*table(found), heading)
    for line in (*found.notes, *conclusion(found)):
        print(printable(line))
