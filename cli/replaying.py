"""The options of the commands that replay recordings."""

import re
from typing import Annotated

import typer

from ..royale.errors import GunrackError

TargetOption = Annotated[
    str | None,
    typer.Option("--target", metavar="NAME", help="The tank to shoot at in an observer's recording. Default: each."),
]
GunsOption = Annotated[
    list[str] | None,
    typer.Option("--guns", metavar="A,B", help="Names, or file.py:Class. Default: the recording's own, or all."),
]
ArenaOption = Annotated[
    str | None, typer.Option("--arena", metavar="WxH", help="The arena's size, for a file that does not give it.")
]
ReplaySeedOption = Annotated[
    int | None, typer.Option("--seed", help="The guns' seed. Default: the recording's own, or 0.")
]
WorkersOption = Annotated[int | None, typer.Option("--workers", min=1, help="Processes. Default: one for each core.")]


def parse_guns(lists: list[str] | None) -> list[str]:
    guns = [gun.strip() for text in lists or () for gun in text.split(",") if gun.strip()]
    if lists and not guns:
        raise GunrackError("--guns names no gun; give a list such as linear,knn")
    return guns


def parse_arena(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"(\d{1,9})x(\d{1,9})", text.strip().lower())):
        raise GunrackError(f'--arena "{text}": expected a width and a height, such as 800x600')
    return int(sides[1]), int(sides[2])
