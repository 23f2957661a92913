"""`gunrack view`."""

from pathlib import Path
from typing import Annotated

import typer

from ..royale.errors import GunrackError
from ..royale.files import check_output
from .common import note, printable, progress
from .replaying import ArenaOption, GunsOption, parse_arena, parse_guns


def view(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A bot's own .jsonl, or an observer's .battle.gz.")],
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Save the page there, and open no browser.")
    ] = None,
    guns: GunsOption = None,
    arena: ArenaOption = None,
) -> None:
    """Watch a recording in the browser."""
    import tempfile
    import webbrowser

    from ..lab.view.page import view_page
    from ..royale.reader import Recording

    if html:
        check_output(html, "--html", ".html", ".htm")
    if file.is_dir():
        raise GunrackError(f"{file}: is a folder; name one recording in it")
    recording = Recording(file, parse_arena(arena))
    with progress("reading rounds", recording.setup.number_of_rounds) as update:
        page = view_page(recording, parse_guns(guns), lambda: update(1))
    for line in recording.notes:
        note(f"note: {line}")
    path = html or Path(tempfile.mkdtemp(prefix="gunrack-view-")) / "battle.html"
    page.write(path)
    print(printable(str(path)))
    if not html and not webbrowser.open(path.as_uri()):
        note("found no browser to start; open that file in one")
