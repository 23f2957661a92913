"""`gunrack train`."""

import importlib
from pathlib import Path
from typing import Annotated, Any

import typer

from ..royale.errors import GunrackError
from . import running as shared
from .common import JsonOption, SeedOption, note, print_json, print_table, progress
from .fit import BotOption, Fitted, ScratchOption


def train(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Where the battles and models go. A stopped run resumes.")
    ],
    models: Annotated[str, typer.Option(metavar="NAME,...", help="The models to fit.")] = ",".join(Fitted),
    bot: BotOption = "champion",
    from_scratch: ScratchOption = False,
    opponents: Annotated[
        list[str] | None, typer.Option(metavar="BOT,...", help=f"More opponents to train on: {shared.PANEL_HELP}")
    ] = None,
    robots: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Also fight these classic robots.")] = None,
    earlier: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="Also learn from the battles of this training.")
    ] = None,
    battles: Annotated[
        int, typer.Option(min=0, max=1000, help="How many battles are fought against each opponent.")
    ] = 2,
    turns: Annotated[int, typer.Option(min=500, max=200_000, help="The most turns that a battle adds.")] = 20_000,
    seed: SeedOption = 0,
    workers: shared.WorkersOption = None,
    cluster: shared.ClusterOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play battles against a population, fit the models to them, and check each on held-out opponents."""
    from ..config.names import unknown_name
    from ..lab.fit.models import MODELS, Networks
    from ..lab.pool import usable_cores
    from ..lab.runner.workers import open_workers
    from ..lab.train.training import PRESET, RECIPE, Training

    names = dict.fromkeys(models.lower().replace(",", " ").split() or [""])
    for name in names.keys() - MODELS.keys():
        raise GunrackError("--models: " + unknown_name("model", name, list(MODELS)))
    chosen = [MODELS[name] for name in names]
    if any(isinstance(model, Networks) for model in chosen):
        importlib.import_module("..lab.fit.network", __package__)  # a missing extra is found before the battles
    training = Training(folder, bot, seed, turns, battles, opponents or (), robots, earlier or ())
    planned = training.planned(chosen)
    try:
        if waiting := [task for task in planned if not training.is_played(task)]:
            with (
                open_workers(None, workers, cluster, training.play) as pool,
                progress("battles", len(planned)) as update,
            ):
                update(len(planned) - len(waiting))
                for battle in training.fight(waiting, pool):
                    if battle.void:
                        note(f"void, against {', '.join(battle.bots[1:])}: {battle.void}")
                    update()
        if unsampled := training.unsampled():
            with progress("earlier battles", len(unsampled)) as update:
                training.sample(workers or usable_cores(), update)
        recipe = training.fit(chosen, from_scratch, workers or usable_cores())
    except KeyboardInterrupt:
        note("interrupted; the same command goes on from here")
        raise typer.Exit(shared.INTERRUPTED) from None
    if as_json:
        print_json(recipe)
    else:
        _show(recipe)
    note(f"wrote {folder / PRESET} and {folder / RECIPE}")


def _show(recipe: dict[str, Any]) -> None:
    from ..lab.range.clusters import show

    rows, costs = [], dict(recipe["cpu_seconds"])
    costs["sampling"] += sum(each["cpu_seconds"]["sampling"] for each in recipe["earlier"])
    for name, model in recipe["models"].items():
        costs |= {f"{stage} {name}": seconds for stage, seconds in model["cpu_seconds"].items()}
        for measure, found in model["held_out"].items():
            counts = len(found["change_by_opponent"]), f"{found['samples']:,}"
            values = f"{found['in_use']:.3f}", f"{found['new']:.3f}", show(found["change"], found["interval"], "+.3f")
            rows.append([f"{name}: {measure}", *counts, *values])
    print_table(["held out", "opponents", "samples", "in use", "new", "change"], rows)
    print("CPU seconds: " + ", ".join(f"{stage} {seconds}" for stage, seconds in costs.items()))
