"""`gunrack range`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..royale.errors import GunrackError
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
from .range_dangers import range_for_danger
from .replaying import (
    ArenaOption,
    FromRoundOption,
    GunsOption,
    ReplayOptions,
    ReplaySeedOption,
    TargetOption,
    WorkersOption,
)


def range_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Recordings, or folders of them.")],
    target: TargetOption = None,
    guns: GunsOption = None,
    dangers: Annotated[
        list[str] | None,
        typer.Option("--dangers", metavar="A,B", help="Score danger models instead: blend, FILE.npz or file.py:Class."),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option("--baseline", metavar="NAME", help="The one to compare with. Default: the best.")
    ] = None,
    overrides: SetOption = None,
    from_round: FromRoundOption = 1,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Write a page that shows how each gun misses.")
    ] = None,
    rows: Annotated[
        Path | None, typer.Option("--rows", metavar="OUT", help="Save every sample to a .csv or .parquet file.")
    ] = None,
    arena: ArenaOption = None,
    seed: ReplaySeedOption = None,
    workers: WorkersOption = None,
    traceback: TracebackOption = False,
    as_json: JsonOption = False,
) -> None:
    """Every gun's virtual hit rate on recordings, or how well danger models foretell the bullets in them."""
    from ..lab.pool import usable_cores
    from ..lab.range.jobs import fail_if_benched, joined
    from ..lab.range.scores import find_baseline, report, shoot

    check_page(html, files)
    asked = ReplayOptions(target, guns, overrides, from_round, arena, seed)
    if dangers:
        if guns or rows:
            raise GunrackError(f"{'--guns' if guns else '--rows'} is for guns, and cannot go with --dangers")
        return range_for_danger(files, dangers, baseline, asked, workers or usable_cores(), html, as_json)
    jobs = asked.plan(files)
    baseline = baseline and find_baseline(jobs, baseline)
    with progress("replaying", len(jobs)) as update:
        finished = shoot(jobs, workers or usable_cores(), update, rows)
    document = report(finished, baseline)
    for line in document["notes"]:
        note(f"note: {line}")
    if html:  # first, or a pipe that closes early would cost the page
        from ..lab.range.page import range_page

        run = asked.describe(["range", *files], {"--baseline": baseline}, jobs)
        range_page(finished, run, baseline).write(html)
        note(f"wrote {html}")
    if as_json:
        print_json(document)
    else:
        _print_report(document)
    fail_if_benched(joined(result.benched for result in finished.outcomes), "gun ")
    if from_round > 1 and not document["ranking"]:
        raise GunrackError(f"--from-round {from_round}: these recordings have no samples from that round on")


def _print_report(document: dict[str, Any]) -> None:
    from ..lab.range import tables

    guns, baseline = document["guns"], document["baseline"]
    for file in document["files"]:
        print_table(*tables.rate_table(file["guns"], baseline), f"{file['target']} in {Path(file['file']).name}")
    if len(document["files"]) > 1:
        print_table(*tables.rate_table(guns, baseline), "All targets")
    for split in ("power", "distance") if document["ranking"] else ():
        print_table(*tables.split_table(guns, split), f"Hit rate % by {split}")
    misses = sum(file["trace_misses"] for file in document["files"])
    print(f"{document['ticks']:,} ticks at {document['ticks_per_s']:,.0f} a second; {misses} trace misses.")
    print("Intervals are 95%, clustered by round. Firing ticks are those on which a real bullet left.")
    print("\n".join(map(printable, (tables.OPEN_LOOP, *tables.slips(guns)))))
