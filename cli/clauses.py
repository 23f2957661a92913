"""`gunrack clauses`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .common import JsonOption, SetOption, note, print_json, print_table, printable, progress
from .replaying import ArenaOption, ReplaySeedOption, TargetOption, WorkersOption, parse_arena, parse_guns


def clauses(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Recordings, or folders of them.")],
    target: TargetOption = None,
    guns: Annotated[
        list[str] | None, typer.Option("--guns", metavar="A,B", help="Default: tsetlin, tm-pattern and tm-horizon.")
    ] = None,
    rules: Annotated[int, typer.Option("--rules", min=0, help="How many of the strongest rules to show.")] = 8,
    periods: Annotated[int, typer.Option("--periods", min=1, max=10_000, help="Rows of the history.")] = 8,
    overrides: SetOption = None,
    arena: ArenaOption = None,
    seed: ReplaySeedOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
) -> None:
    """The clauses and rules that the Tsetlin guns learn from recordings."""
    from ..lab.clauses import look_inside, machine_guns
    from ..lab.pool import usable_cores
    from ..lab.range.jobs import plan

    jobs = plan(files, target, machine_guns(parse_guns(guns)), overrides or (), parse_arena(arena), seed)
    with progress("replaying", len(jobs)) as update:
        document = look_inside(jobs, periods, rules, workers or usable_cores(), update)
    for line in document["notes"]:
        note(f"note: {line}")
    if as_json:
        print_json(document)
        return
    for file in document["files"]:
        for gun, report in file["guns"].items():
            print(
                printable(f"{gun} against {file['target']} in {Path(file['file']).name}: {report['clauses']} clauses")
            )
            _print_report(report, rules > 0)


def _print_report(report: dict[str, Any], with_rules: bool) -> None:
    print_table(
        ("until tick", "non-empty %", "mean literals", "most literals", "firing %"),
        [
            (f"{until:,}", f"{non_empty:.0f}", f"{mean:.1f}", most, f"{firing:.1f}")
            for until, non_empty, mean, most, firing in map(dict.values, report["history"])
        ],
    )
    if report["rules"]:
        print_table(
            ("rule", "clauses", "fires %", "right %", "base %"),
            [
                (f"{when} -> {then}", copies, *(f"{share:.0f}" for share in shares))
                for when, then, copies, *shares in map(dict.values, report["rules"])
            ],
        )
    elif with_rules:
        print("No rules: the gun found nothing to learn, or none of its clauses fires.\n")
