"""`gunrack range --dangers`."""

from pathlib import Path
from typing import Any, NamedTuple

from ..royale.errors import GunrackError
from .common import note, print_json, print_table, progress
from .replaying import command_line, parse_arena


class DangerOptions(NamedTuple):
    """As they were typed."""

    files: list[Path]
    dangers: list[str]
    target: str | None
    baseline: str | None
    overrides: list[str] | None
    from_round: int
    arena: str | None
    seed: int | None


def range_for_danger(asked: DangerOptions, workers: int, html: Path | None, as_json: bool) -> None:
    from ..lab.range import dangers
    from ..lab.range.jobs import fail_if_benched, guns_kept_quiet, joined

    if not (specs := [spec.strip() for text in asked.dangers for spec in text.split(",") if spec.strip()]):
        raise GunrackError("--dangers names no model; give a list such as blend,mine.py:Mine")
    with guns_kept_quiet():
        models = dangers.find_models(specs, asked.overrides or ())
    baseline = asked.baseline and dangers.find_baseline(models, asked.baseline)
    arena, seed = parse_arena(asked.arena), asked.seed or 0
    jobs, notes = dangers.plan(asked.files, models, asked.target, arena, seed, asked.from_round)
    with progress("replaying", len(jobs)) as update:
        results = dangers.judge(jobs, workers, update)
    document = dangers.report(models, results, notes, baseline)
    for line in document["notes"]:
        note(f"note: {line}")
    if as_json:
        print_json(document)
    else:
        _print_report(document)
    if html:
        from ..lab.range.danger_page import danger_page

        danger_page(list(models), results, document["baseline"], _describe(asked), document["notes"]).write(html)
        note(f"wrote {html}")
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


def _describe(asked: DangerOptions) -> dict[str, str]:
    from importlib.metadata import version

    options = {"--dangers": asked.dangers, "--target": asked.target, "--baseline": asked.baseline}
    options |= {"--set": asked.overrides, "--arena": asked.arena}
    options |= {"--from-round": str(asked.from_round) if asked.from_round > 1 else None}
    options |= {"--seed": None if asked.seed is None else str(asked.seed)}
    return {"command": command_line(["range", *asked.files], options), "gunrack": version("gunrack")}
