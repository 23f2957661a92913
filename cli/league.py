"""`gunrack league`."""

from typing import Annotated

import typer

from ..royale.errors import GunrackError
from . import running as shared
from .common import BOT_HELP, JsonOption, SeedOption, SetOption, TracebackOption, check_numbers
from .report import show


def league(
    context: typer.Context,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=f"{BOT_HELP} Also a folder of bots, or a panel.")],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT,...", help=f"Each BOT meets these, and not the other BOTs: {shared.PANEL_HELP}"),
    ] = None,
    game: shared.GameOption = None,
    size: shared.SizeOption = None,
    battles: Annotated[int, typer.Option(min=1, help="How often each pairing is fought.")] = 6,
    rounds: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help="Rounds in a battle. Default: the Rumble's 35, or 75 in a twin duel."),
    ] = None,
    overrides: SetOption = None,
    seed: SeedOption = 0,
    results: shared.ResultsOption = None,
    resume: shared.ResumeOption = None,
    record: shared.KeepOption = None,
    html: shared.HtmlOption = None,
    workers: shared.WorkersOption = None,
    cluster: shared.ClusterOption = None,
    server: shared.ServerOption = None,
    server_jar: shared.ServerJarOption = None,
    bot_secret: shared.BotSecretOption = None,
    controller_secret: shared.ControllerSecretOption = None,
    turn_timeout: shared.TurnTimeoutOption = 100.0,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Rank bots as the official Rumble does: all against all, or each against a panel."""
    from ..arena.battle import choose_server
    from ..lab.league.schedule import LeagueSchedule
    from ..lab.roster import has_settings
    from ..lab.runner.experiment import Experiment, Options
    from ..lab.runner.panels import find_contenders, find_opponents
    from ..lab.runner.run import Runner
    from ..lab.runner.workers import open_workers

    check_numbers(turn_timeout=turn_timeout)
    shared.check_files(results, resume, html, record)
    venue, format_ = choose_server(server, server_jar, controller_secret, bot_secret), shared.format_of(game)
    contenders = find_contenders(bots, overrides or [], format_)
    opponents = find_opponents(against, format_, contenders, by_name=True) if against else {}
    if len(contenders) < 2 and not opponents:
        raise GunrackError("a league needs two BOTs or more, or opponents: add --against sparring")
    if overrides and not any(map(has_settings, contenders.values())):
        raise GunrackError("--set changes the BOTs that are presets, TOML files or only:GUN, and none of these is")
    experiment = Experiment(
        command="league",
        contenders=list(contenders),
        opponents=list(opponents),
        **shared.format_fields(game, size, (contenders | opponents).values()),
        rounds=rounds or format_.rounds,
        seed=seed,
    )
    options = Options(battles=battles)
    runner = Runner(experiment, contenders | opponents, venue, turn_timeout, record)
    schedule = LeagueSchedule(experiment, options)
    with open_workers(venue, workers, cluster) as pool:
        stored = shared.run(context, runner, schedule, options, pool, results, resume)
    show(stored, as_json, html)
    if stored.end.interrupted:
        raise typer.Exit(shared.INTERRUPTED)
