"""`gunrack view`."""

from pathlib import Path
from typing import Annotated

import typer

from ..royale.errors import GunrackError
from .common import SetOption, TracebackOption, check_page, note, printable, progress
from .replaying import ArenaOption, command_line, parse_arena, parse_guns


def view(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A bot's own .jsonl, or an observer's .battle.gz.")],
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Save the page there, and open no browser.")
    ] = None,
    guns: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="The guns to replay. Default: the recording's own; none for an observer's."),
    ] = None,
    overrides: SetOption = None,
    arena: ArenaOption = None,
    traceback: TracebackOption = False,
) -> None:
    """Watch a recording in the browser, and see why each bullet hit or missed."""
    import tempfile
    import webbrowser

    from ..lab.pool import usable_cores
    from ..lab.range.jobs import fail_if_benched
    from ..lab.view.page import Viewing
    from ..royale.reader import Recording

    check_page(html, [file])
    if file.is_dir():
        raise GunrackError(f"{file}: is a folder; name one recording in it")
    recording = Recording(file, parse_arena(arena))
    viewing = Viewing(recording, parse_guns(guns), overrides or (), parse_arena(arena))
    command = command_line(["view", file], {"--guns": guns, "--set": overrides, "--arena": arena})
    with progress("replaying", recording.setup.number_of_rounds * len(viewing.tasks)) as update:
        page = viewing.page({"command": command}, usable_cores(), update)
    for line in (*recording.notes, *viewing.warnings):
        note(f"note: {line}")
    path = html or Path(tempfile.mkdtemp(prefix="gunrack-view-")) / "battle.html"  # the browser reads it after we end
    page.write(path)
    print(printable(str(path)))
    if not html and not webbrowser.open(path.as_uri()):
        note("found no browser to start; open that file in one")
    fail_if_benched(viewing.benched)
