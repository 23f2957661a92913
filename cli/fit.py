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


def fit(
    model: Annotated[Fitted, typer.Argument(help="The ace gun, or the movement's model of danger.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Observers' recordings of duels, or folders.")],
    out: Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Default: ace.npz or danger.npz.")] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option("--leave-out", metavar="NAME", help="A tank that ace must not learn to hit.")
    ] = None,
) -> None:
    """Fit a model to recordings. Needs the `fit` extra."""
    out = out or Path(f"{model}.npz")
    check_output(out, "--out", ".npz")
    if any(file.exists() and out.exists() and file.samefile(out) for file in files):
        raise GunrackError(f"--out {out}: would overwrite the recording; name another file")
    if not os.access(out.parent, os.W_OK):  # found now, not after minutes of fitting
        raise GunrackError(f"{out}: --out must name an .npz file in a folder that can be written to")
    if model is Fitted.ACE:
        from ..lab.fit.ace import fit_ace

        fit_ace(files, out, leave_out or ())
    elif leave_out:
        raise GunrackError("--leave-out is for `gunrack fit ace` only")
    else:
        from ..lab.fit.danger import fit_danger

        fit_danger(files, out)
    note(f"wrote {out}")
