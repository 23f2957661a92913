"""`gunrack study`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from .common import (
    JsonOption,
    SetOption,
    TracebackOption,
    check_page,
    note,
    print_json,
    print_table,
    printable,
    progress,
)
from .replaying import (
    ArenaOption,
    FromRoundOption,
    GunsOption,
    ReplayOptions,
    ReplaySeedOption,
    TargetOption,
    WorkersOption,
)

LISTS = ("--train", "--test")


class Command(TyperCommand):
    """Lets `--train` and `--test` take several files each, as a shell's `*` gives them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        option = None
        for argument in args:
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option in LISTS and spelt_out[-1] != option:
                spelt_out.append(option)
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


def study(
    train: Annotated[
        list[Path],
        typer.Option("--train", metavar="FILE...", help="Recordings that calibrate confidences and choose members."),
    ],
    test: Annotated[list[Path], typer.Option("--test", metavar="FILE...", help="Held-out recordings, or folders.")],
    target: TargetOption = None,
    guns: GunsOption = None,
    overrides: SetOption = None,
    html: Annotated[Path | None, typer.Option("--html", metavar="OUT", help="Write the study as a page.")] = None,
    from_round: FromRoundOption = 1,
    arena: ArenaOption = None,
    seed: ReplaySeedOption = None,
    workers: WorkersOption = None,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Is a gun's confidence faithful? Does a vote beat the best gun?"""
    from ..lab.pool import usable_cores
    from ..lab.study import tables
    from ..lab.study.run import run_study

    check_page(html, [*train, *test])
    asked = ReplayOptions(target, guns, overrides, from_round, arena, seed)
    train_jobs, test_jobs = asked.plan(train), asked.plan(test)
    with progress("replaying", len(train_jobs) + len(test_jobs)) as update:
        document = run_study(train_jobs, test_jobs, workers or usable_cores(), update, seed or 0)
    for line in document["notes"]:
        note(f"note: {line}")
    if html:  # first, or a pipe that closes early would cost the page
        from ..lab.study.page import study_page

        run = asked.describe(["study", "--train", *train, "--test", *test], {}, [*train_jobs, *test_jobs])
        study_page(document, run).write(html)
        note(f"wrote {html}")
    if as_json:
        print_json(document)
    else:
        pooled = document["pooled"]
        title = f"{pooled['samples']:,} held-out samples in {pooled['rounds']} rounds [95%, clustered by round]"
        print_table(*tables.verdict_table(pooled), title)
        if pooled["composites"]:
            print_table(*tables.composite_table(pooled))
        print("\n".join(map(printable, document["verdicts"])))
