"""`gunrack ab`."""

from typing import Annotated

import typer

from . import running as shared
from .common import BOT_HELP, JsonOption, SeedOption, TracebackOption, check_numbers, note
from .report import show


def _assignments(flag: str, whom: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(flag, metavar="KEY=VALUE", help=f"Override a setting of {whom}.")
    return option


def ab(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help=BOT_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The challenger, also a BOT.")],
    against: shared.AgainstOption = None,
    game: shared.GameOption = None,
    size: shared.SizeOption = None,
    battles: Annotated[
        int, typer.Option(min=1, help="The most battles of each arm against each opponent. A verdict needs 7.")
    ] = 30,
    rounds: shared.RoundsOption = 10,
    metric: shared.MetricOption = None,
    set_both: Annotated[
        list[str] | None, _assignments("--set", "A and B, or of B alone if they are the same BOT")
    ] = None,
    set_a: Annotated[list[str] | None, _assignments("--set-a", "A alone")] = None,
    set_b: Annotated[list[str] | None, _assignments("--set-b", "B alone")] = None,
    seed: SeedOption = 0,
    early_stop: Annotated[
        bool, typer.Option(help="Stop at the first verdict (the default), or play every battle.")
    ] = True,
    settle: Annotated[
        float,
        typer.Option(
            min=0.001,
            max=100,
            help="The smallest difference, in points, that you care about. It shapes only the advice.",
        ),
    ] = 1.0,
    reseed: Annotated[
        bool, typer.Option("--reseed", help="Give the bots other seeds in B's battles, to compare a bot with itself.")
    ] = False,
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
    """Is B better than A? Plays paired live battles until it can tell."""
    from ..arena.battle import choose_server
    from ..lab.ab.arms import default_metric, find_arms
    from ..lab.ab.paired import PairedResults
    from ..lab.runner.experiment import Experiment, Options
    from ..lab.runner.panels import find_opponents
    from ..lab.runner.run import Runner
    from ..lab.runner.workers import open_workers

    check_numbers(settle=settle, turn_timeout=turn_timeout)
    shared.check_files(results, resume, html, record)
    venue, format_ = choose_server(server, server_jar, controller_secret, bot_secret), shared.format_of(game)
    if a == b and set_both and not (set_a or set_b or reseed):
        note("A and B are the same BOT, so --set changes B alone")
        set_both, set_b = None, set_both
    arms = find_arms({"A": (a, set_a or []), "B": (b, set_b or [])}, set_both or [])
    opponents = find_opponents(against, format_, taken=arms)
    experiment = Experiment(
        command="ab",
        contenders=list(arms),
        opponents=list(opponents),
        **shared.format_fields(game, size, (arms | opponents).values()),
        rounds=rounds,
        seed=seed,
        reseed=reseed,
    )
    chosen = metric.value if metric else default_metric(list(arms.values()), format_)
    options = Options(battles=battles, metric=chosen, early_stop=early_stop, settle=settle)
    runner = Runner(experiment, arms | opponents, venue, turn_timeout, record)
    with open_workers(venue, workers, cluster) as pool:
        stored = shared.run(context, runner, PairedResults(experiment, options), options, pool, results, resume)
    show(stored, as_json, html)
    if stored.end.interrupted:
        raise typer.Exit(shared.INTERRUPTED)
