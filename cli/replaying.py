"""The options of the commands that replay recordings."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ..royale.errors import GunrackError

if TYPE_CHECKING:
    from ..lab.range.jobs import Job

Options = Mapping[str, str | list[str] | None]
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


def command_line(words: Sequence[object], options: Options) -> str:
    """Options that were not given are left out."""
    given = {option: [value] if isinstance(value, str) else value or [] for option, value in options.items()}
    pairs = [(option, value) for option, values in given.items() for value in values]
    return shlex.join(["gunrack", *map(str, words), *(word for pair in pairs for word in pair)])


class ReplayOptions(NamedTuple):
    """As they were typed."""

    target: str | None
    guns: list[str] | None
    overrides: list[str] | None
    from_round: int
    arena: str | None
    seed: int | None

    def plan(self, files: Sequence[Path]) -> list["Job"]:
        from ..lab.range.jobs import plan

        guns, arena = parse_guns(self.guns), parse_arena(self.arena)
        return plan(files, self.target, guns, self.overrides or (), arena, self.seed, self.from_round)

    def describe(self, words: Sequence[object], more: Options, jobs: Sequence["Job"] = ()) -> dict[str, str]:
        """What a page says of the command that made it, which had these `words` and `more` options."""
        from importlib.metadata import version

        late = self.from_round > 1
        options = {"--target": self.target, "--guns": self.guns, "--set": self.overrides, "--arena": self.arena}
        options |= {"--from-round": str(self.from_round) if late else None}
        options |= {"--seed": None if self.seed is None else str(self.seed)}
        settings = "; ".join([*(self.overrides or ()), "otherwise the recording's own, or the default preset's"])
        rounds = f"from round {self.from_round}; the guns learn from the earlier ones" if late else "all"
        of_guns = {
            "guns": ", ".join(dict.fromkeys(gun for job in jobs for gun in job.settings.rack.guns)),
            "settings": settings.removeprefix("otherwise "),
            "rounds judged": rounds,
            "guns' seed": ", ".join(dict.fromkeys(str(job.seed) for job in jobs)),
        }
        command = command_line(words, {**more, **options})
        return {"command": command, **(of_guns if jobs else {}), "gunrack": version("gunrack")}


def comma_separated(lists: list[str] | None) -> list[str]:
    return [item.strip() for text in lists or () for item in text.split(",") if item.strip()]


def parse_guns(lists: list[str] | None) -> list[str]:
    if not (guns := comma_separated(lists)) and lists:
        raise GunrackError("--guns names no gun; give a list such as linear,knn")
    return guns


def parse_arena(text: str | None) -> tuple[int, int] | None:
    from ..arena.formats import parse_size

    return None if text is None else parse_size(text, "--arena")
