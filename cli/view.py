"""`gunrack view`."""

from pathlib import Path
from typing import Annotated

import typer

from ..royale.errors import GunrackError
from .common import note, printable, progress
from .replaying import ArenaOption, GunsOption, check_page, command_line, fail_if_benched, parse_arena, parse_guns


def view(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A bot's own .jsonl, or an observer's .battle.gz.")],
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Save the page there, and open no browser.")
    ] = None,
    guns: GunsOption = None,
    arena: ArenaOption = None,
) -> None:
    """Watch a recording in the browser, and see why each bullet hit or missed."""
    import tempfile
    import webbrowser

    from ..lab.pool import usable_cores
    from ..lab.view.page import Viewing
    from ..royale.reader import Recording

    check_page(html, [file])
    if file.is_dir():
        raise GunrackError(f"{file}: is a folder; name one recording in it")
    recording = Recording(file, parse_arena(arena))
    viewing = Viewing(recording, parse_guns(guns), parse_arena(arena))
    command = command_line(["view", file], {"--guns": guns, "--arena": arena})
    with progress("reading rounds", recording.setup.number_of_rounds) as update:
        page = viewing.page({"command": command}, usable_cores(), lambda rounds: update(rounds / len(viewing.tasks)))
    for line in recording.notes:
        note(f"note: {line}")
    path = html or Path(tempfile.mkdtemp(prefix="gunrack-view-")) / "battle.html"  # the browser reads it after we end
    page.write(path)
    print(printable(str(path)))
    if not html and not webbrowser.open(path.as_uri()):
        note("found no browser to start; open that file in one")
    fail_if_benched(viewing.benched)
