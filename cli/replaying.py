"""The options of the commands that replay recordings."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..royale.errors import GunrackError
from ..royale.files import check_output

if TYPE_CHECKING:
    from ..lab.range.jobs import Job

TargetOption = Annotated[
    str | None,
    typer.Option("--target", metavar="NAME", help="The tank to shoot at in an observer's recording. Default: each."),
]
GunsOption = Annotated[
    list[str] | None,
    typer.Option("--guns", metavar="A,B", help="Guns' names, or file.py:Class. Default: the recording's own, or all."),
]
ArenaOption = Annotated[
    str | None, typer.Option("--arena", metavar="WxH", help="The arena's size, for a file that does not give it.")
]
ReplaySeedOption = Annotated[
    int | None, typer.Option("--seed", help="The guns' seed. Default: the recording's own, or 0.")
]
FromRoundOption = Annotated[
    int, typer.Option("--from-round", min=1, help="Judge from this round on. Guns still learn from earlier ones.")
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="How many processes. Default: one for each core.")
]


def check_page(html: Path | None, inputs: Iterable[Path]) -> None:
    """A recording may have any name, even a page's."""
    if html:
        check_output(html, "--html", ".html", ".htm")
        if html.exists() and any(file.exists() and file.samefile(html) for file in inputs):
            raise GunrackError(f"--html {html}: would overwrite the recording; name another file")


def command_line(words: Sequence[object], options: Mapping[str, str | list[str] | None]) -> str:
    """Options that were not given are left out."""
    given = {option: [value] if isinstance(value, str) else value or [] for option, value in options.items()}
    pairs = [(option, value) for option, values in given.items() for value in values]
    return shlex.join(["gunrack", *map(str, words), *(word for pair in pairs for word in pair)])


def describe_run(
    command: Sequence[object],
    jobs: Sequence["Job"],
    target: str | None,
    guns: list[str] | None,
    overrides: list[str] | None,
    from_round: int,
    arena: str | None,
    seed: int | None,
) -> dict[str, str]:
    """What a page says of the command that made it."""
    from importlib.metadata import version

    options = {"--target": target, "--guns": guns, "--set": overrides, "--arena": arena}
    options |= {
        "--from-round": str(from_round) if from_round > 1 else None,
        "--seed": None if seed is None else str(seed),
    }
    return {
        "command": command_line(command, options),
        "guns": ", ".join(dict.fromkeys(gun for job in jobs for gun in job.settings.rack.guns)),
        "settings": "; ".join(
            [*(overrides or ()), "otherwise the recording's own, or the default preset's"]
        ).removeprefix("otherwise "),
        "rounds judged": f"from round {from_round}; the guns learn from the earlier ones" if from_round > 1 else "all",
        "guns' seed": ", ".join(dict.fromkeys(str(job.seed) for job in jobs)),
        "gunrack": version("gunrack"),
    }


def parse_guns(lists: list[str] | None) -> list[str]:
    guns = [gun.strip() for text in lists or () for gun in text.split(",") if gun.strip()]
    if lists and not guns:
        raise GunrackError("--guns names no gun; give a list such as linear,knn")
    return guns


def parse_arena(text: str | None) -> tuple[int, int] | None:
    from ..arena.formats import parse_size

    return None if text is None else parse_size(text, "--arena")
