"""`gunrack fit`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..royale.errors import GunrackError
from ..royale.files import check_output
from .common import note


class Fitted(StrEnum):
    ACE = "ace"
    DANGER = "danger"
    KNN = "knn"
    MELEE_DANGER = "melee-danger"
    MELEE_GUN = "melee-gun"
    MELEE_KNN = "melee-knn"


BotOption = Annotated[
    str, typer.Option("--bot", metavar="PRESET", help="A preset or a TOML file, whose models are the ones in use.")
]
ScratchOption = Annotated[
    bool, typer.Option("--from-scratch", help="Start from random numbers, not from the model in use.")
]


def fit(
    model: Annotated[Fitted, typer.Argument(help="A gun, or the movement's model of danger.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Observers' recordings, or folders.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="FILE", help="Default: MODEL.npz, or MODEL.toml for knn and melee-knn."),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option("--leave-out", metavar="NAME", help="Ignore tanks whose name starts with these words."),
    ] = None,
    bot: BotOption = "champion",
    from_scratch: ScratchOption = False,
) -> None:
    """Fit a model to recordings. All but knn and melee-knn need the `fit` extra."""
    suffix = ".toml" if model in (Fitted.KNN, Fitted.MELEE_KNN) else ".npz"
    out = out or Path(f"{model}{suffix}")
    check_output(out, "--out", suffix)
    if suffix == ".toml" and out.exists():
        raise GunrackError(f"--out {out}: is there already, and a preset is never overwritten; name another file")
    if any(file.exists() and out.exists() and file.samefile(out) for file in files):
        raise GunrackError(f"--out {out}: would overwrite the recording; name another file")
    if not os.access(out.parent, os.W_OK):  # found now, not after minutes of fitting
        raise GunrackError(f"{out}: --out must name a file in a folder that can be written to")
    from ..bot.presets import load_settings
    from ..lab.fit.models import MODELS, fit_recordings

    MODELS[model].save(fit_recordings(MODELS[model], files, load_settings(bot), leave_out or (), from_scratch), out)
    note(f"wrote {out}")
