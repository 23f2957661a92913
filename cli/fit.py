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
    MELEE = "melee"


def fit(
    model: Annotated[Fitted, typer.Argument(help="The ace gun, the movement's model of danger, or the melee gun.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Observers' recordings, or folders.")],
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Default: ace.npz, danger.npz or melee.toml.")
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option("--leave-out", metavar="NAME", help="A tank that ace must not learn to hit.")
    ] = None,
) -> None:
    """Fit a model to recordings. ace and danger need the `fit` extra."""
    suffix = ".toml" if model is Fitted.MELEE else ".npz"
    out = out or Path(f"{model}{suffix}")
    check_output(out, "--out", suffix)
    if model is Fitted.MELEE and out.exists():
        raise GunrackError(f"--out {out}: is there already, and a preset is never overwritten; name another file")
    if any(file.exists() and out.exists() and file.samefile(out) for file in files):
        raise GunrackError(f"--out {out}: would overwrite the recording; name another file")
    if not os.access(out.parent, os.W_OK):  # found now, not after minutes of fitting
        raise GunrackError(f"{out}: --out must name a file in a folder that can be written to")
    if model is Fitted.ACE:
        from ..lab.fit.ace import fit_ace

        fit_ace(files, out, leave_out or ())
    elif leave_out:
        raise GunrackError("--leave-out is for `gunrack fit ace` only")
    elif model is Fitted.MELEE:
        from ..lab.fit.melee import fit_melee

        fit_melee(files, out)
    else:
        from ..lab.fit.danger import fit_danger

        fit_danger(files, out)
    note(f"wrote {out}")
