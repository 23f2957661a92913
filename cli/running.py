"""What `ab`, `league` and `tune` share: their options, and a run that writes its results as they come."""

import os
import shlex
import subprocess
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..royale.errors import GunrackError
from .common import check_page, note, progress

if TYPE_CHECKING:
    from ..arena.formats import Format
    from ..lab.roster import Bot
    from ..lab.runner.experiment import Options
    from ..lab.runner.results import Results
    from ..lab.runner.run import Runner, Schedule
    from ..lab.runner.workers import Workers

INTERRUPTED = 130


class MetricName(StrEnum):
    SHARE = "share"
    HIT_RATE = "hit-rate"
    HITS_TAKEN = "hits-taken"


PANEL_HELP = "BOTs, a folder of them, a panel (sparring, simple, learners, strong) or a TOML panel."
AgainstOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="BOT,...", help=f"Opponents: {PANEL_HELP} Default: linear,sitting-duck; in a melee, sparring."
    ),
]
GameOption = Annotated[
    str | None,
    typer.Option(metavar="1v1|melee|twinduel", help="An official format. Default: duels of any two bots or teams."),
]
SizeOption = Annotated[str | None, typer.Option(metavar="WxH", help="The arena's size. Default: the format's.")]
RoundsOption = Annotated[int, typer.Option(min=1, max=100_000, help="Rounds in a battle. Bots learn through them.")]
MetricOption = Annotated[
    MetricName | None,
    typer.Option(
        "--metric",
        metavar="|".join(MetricName),
        case_sensitive=False,
        help="What decides. Default: hit-rate if only the aim differs, or else share.",
    ),
]
WorkersOption = Annotated[
    int | None, typer.Option(min=1, max=1024, help="How many processes. Default: one for each core.")
]
ClusterOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
ResultsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A new file for the results. Default: one in results/.")
]
ResumeOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with the run in these results.")]
KeepOption = Annotated[Path | None, typer.Option("--record", metavar="DIR", help="Record every battle there.")]
HtmlOption = Annotated[Path | None, typer.Option(metavar="OUT", help="Write a page of charts.")]
ServerOption = Annotated[
    str | None, typer.Option(metavar="URL", help="Play on a running server, one battle at a time.")
]
ServerJarOption = Annotated[Path | None, typer.Option(metavar="JAR", help="Start the official server for each battle.")]
BotSecretOption = Annotated[str | None, typer.Option(envvar="SERVER_SECRET", help="What --server asks of bots.")]
ControllerSecretOption = Annotated[
    str | None, typer.Option(envvar="CONTROLLER_SECRET", help="What --server asks of controllers.")
]
TurnTimeoutOption = Annotated[
    float, typer.Option(metavar="MS", min=1, max=60_000, help="How long a bot may think, in a battle over WebSocket.")
]


def format_fields(game: str | None, size: str | None, bots: "Iterable[Bot]") -> dict[str, Any]:
    """The `game` and `size` of an experiment. Only a format that was asked for is strict about the size of teams."""
    from ..arena.formats import parse_size

    format_ = format_of(game)
    for bot in bots if game else ():
        format_.entrant(bot)
    return {"game": format_.name, "size": format_.size if size is None else parse_size(size)}


def format_of(game: str | None) -> "Format":
    from ..arena.formats import DUEL, find_format

    return DUEL if game is None else find_format(game)


def check_files(results: Path | None, resume: Path | None, html: Path | None, record: Path | None) -> None:
    """Before any work."""
    from ..lab.runner.results import check_new

    if results and resume and results.resolve() != resume.resolve():
        raise GunrackError("--resume adds to the file that it names; leave out --results")
    if results and not resume:
        check_new(results)
    if record and record.exists() and not record.is_dir():
        raise GunrackError(f"--record {record}: is not a folder")
    check_page(html, filter(None, (resume, results)), "results")


def command_line(context: typer.Context, **changes: object) -> str:
    """The command as it was given, without its secrets, and with these options changed. None leaves one out."""
    words = ["gunrack", context.info_name or ""]
    for parameter in context.command.params:
        name = parameter.name or ""
        typed = getattr(context.get_parameter_source(name), "name", "") == "COMMANDLINE" and "secret" not in name
        value = changes.get(name, context.params.get(name) if typed else None)
        if isinstance(value, bool):
            words += (parameter.opts if value else parameter.secondary_opts)[:1]
        elif value is not None:
            flag = parameter.opts[:1] if parameter.param_type_name == "option" else []
            for each in value if isinstance(value, list | tuple) else [value]:
                words += [*flag, str(each)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def run(
    context: typer.Context,
    runner: "Runner",
    schedule: "Schedule",
    options: "Options",
    workers: "Workers",
    results: Path | None = None,
    resume: Path | None = None,
) -> "Results":
    """Play until `schedule` has had enough or Ctrl-C is pressed, and read back all that the results file then holds."""
    from ..lab.runner.experiment import Header
    from ..lab.runner.results import append, first_change, new_path, read_results, reopen
    from ..lab.runner.run import Pace
    from ..lab.runner.words import who

    identity, earlier = runner.identity(), []
    path = resume or results or new_path(identity.command)
    if resume:
        stored = read_results(resume)
        runner.check_resuming(stored, identity, workers)
        earlier = [battle for battle in stored.battles if battle.scores]  # void ones are played again
        note(f"resuming with {len(earlier)} battles from {path}")
        if not all(map(runner.is_seeded, earlier)):
            note(
                "battles with an outside bot or server do not repeat, so only the files that can be seen were compared"
            )
        reopen(stored)
    for battle in earlier:
        schedule.add(battle)
    append(path, Header(command_line=command_line(context), options=options, experiment=identity))
    pace, interrupted = Pace(), False
    try:
        with progress("battles", schedule.total) as update:
            update(len(earlier))
            for battle in runner.run(schedule, workers):
                append(path, battle)
                pace.add(battle)
                if battle.void:
                    note(f"void, {who(battle)}: {battle.void}")
                update(not battle.void, schedule.status)
    except KeyboardInterrupt:
        interrupted = True
    append(path, pace.end(interrupted))
    if interrupted and "resume" in context.params:
        note(f"interrupted; to go on: {command_line(context, results=None, resume=path)}")
    elif change := first_change(identity, runner.identity()):
        note(f"warning: {change} since the run began, so its battles may not all be of the same bot")
    return read_results(path)
