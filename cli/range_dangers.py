"""`gunrack range --dangers`."""

from pathlib import Path
from typing import Any

from ..royale.errors import GunrackError
from .common import note, print_json, print_table, progress
from .replaying import ReplayOptions, comma_separated, parse_arena


def range_for_danger(
    files: list[Path],
    lists: list[str],
    baseline: str | None,
    asked: ReplayOptions,
    workers: int,
    html: Path | None,
    as_json: bool,
) -> None:
    from ..lab.range import dangers
    from ..lab.range.jobs import fail_if_benched, guns_kept_quiet, joined

    if not (specs := comma_separated(lists)):
        raise GunrackError("--dangers names no model; give a list such as blend,mine.py:Mine")
    with guns_kept_quiet():
        models = dangers.find_models(specs, asked.overrides or ())
    baseline = baseline and dangers.find_baseline(models, baseline)
    arena, seed = parse_arena(asked.arena), asked.seed or 0
    jobs, notes = dangers.plan(files, models, asked.target, arena, seed, asked.from_round)
    with progress("replaying", len(jobs)) as update:
        results = dangers.judge(jobs, workers, update)
    document = dangers.report(models, results, notes, baseline)
    for line in document["notes"]:
        note(f"note: {line}")
    if html:  # first, or a pipe that closes early would cost the page
        from ..lab.range.danger_page import danger_page

        run = asked.describe(["range", *files], {"--dangers": lists, "--baseline": baseline})
        danger_page(list(models), results, document["baseline"], run, document["notes"]).write(html)
        note(f"wrote {html}")
    if as_json:
        print_json(document)
    else:
        _print_report(document)
    fail_if_benched(joined(result.benched for result in results), "danger model ")
    if not document["shots"]:
        since = f" from round {asked.from_round} on" * (asked.from_round > 1)
        raise GunrackError(f"no shot could be scored{since}: it takes a duel, and a target that scans the shooter")


def _print_report(document: dict[str, Any]) -> None:
    from ..lab.range.dangers import MEANING, bits_table

    baseline = document["baseline"]
    for file in document["files"]:
        if file["shots"]:
            print_table(*bits_table(file["dangers"], baseline), f"At {file['target']} in {Path(file['file']).name}")
    if sum(bool(file["shots"]) for file in document["files"]) != 1:
        print_table(*bits_table(document["dangers"], baseline), "All targets")
    print(MEANING)
    print("Intervals are 95%, clustered by round. A bullet is ruled out if it got under a hundredth of a flat guess.")
    print("The recorded tank did not dodge by these models, so only `gunrack ab` can accept one.")
