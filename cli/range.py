"""`gunrack range`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .common import JsonOption, SetOption, note, print_json, print_table, progress
from .replaying import ArenaOption, GunsOption, ReplaySeedOption, TargetOption, WorkersOption, parse_arena, parse_guns


def range_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Recordings, or folders of them.")],
    target: TargetOption = None,
    guns: GunsOption = None,
    overrides: SetOption = None,
    rows: Annotated[
        Path | None, typer.Option("--rows", metavar="OUT", help="Save every sample to a .csv or .parquet file.")
    ] = None,
    arena: ArenaOption = None,
    seed: ReplaySeedOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """Every gun's virtual hit rate on recordings."""
    from ..lab.pool import usable_cores
    from ..lab.range.jobs import plan
    from ..lab.range.scores import score

    jobs = plan(files, target, parse_guns(guns), overrides or (), parse_arena(arena), seed)
    with progress("replaying", len(jobs)) as update:
        document = score(jobs, workers or usable_cores(), update, rows)
    for line in document["notes"]:
        note(f"note: {line}")
    if as_json:
        print_json(document)
    else:
        _print_report(document)


def _print_report(document: dict[str, Any]) -> None:
    from ..lab.range.clusters import show, show_margin

    def best_first(guns: dict[str, Any]) -> list[tuple[str, Any]]:
        return sorted(guns.items(), key=lambda item: -(item[1]["hit_rate"] or 0))

    def cell(rate: dict[str, Any] | None) -> str:
        return show_margin(rate["hit_rate"], rate["interval"]) if rate else "-"

    def print_rates(guns: dict[str, Any], title: str) -> None:
        rows = [
            (gun, f"{rate['samples']:,}", f"{rate['hits']:,}", show(rate["hit_rate"], rate["interval"]))
            for gun, rate in best_first(guns)
        ]
        print_table(("gun", "samples", "hits", "hit rate % [95%, clustered by round]"), rows, title)

    for file in document["files"]:
        print_rates(file["guns"], f"{file['target']} in {Path(file['file']).name}")
    if len(document["files"]) > 1:
        print_rates(document["guns"], "All targets")
    for split in ("power", "distance") if document["guns"] else ():
        rates = {gun: rate[f"by_{split}"] for gun, rate in best_first(document["guns"])}
        columns = list(dict.fromkeys(column for rate in rates.values() for column in rate))
        rows = [[gun, *(cell(rate.get(column)) for column in columns)] for gun, rate in rates.items()]
        print_table(("gun", *columns), rows, f"Hit rate % by {split}")
    misses = sum(file["trace_misses"] for file in document["files"])
    print(f"{document['ticks']:,} ticks at {document['ticks_per_s']:,.0f} a second; {misses} trace misses.")
    print("Recordings are open loop: the range can veto a gun, and only `gunrack ab` can accept one.")
