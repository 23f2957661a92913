"""Replaces earlier exports by new ones, wholly or not at all, and keeps whatever the user added or changed."""

import contextlib
import itertools
import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..royale.errors import GunrackError
from .bundle import MANIFEST, file_digest

MARK = "Written by gunrack export."
KERNELS = "kernels"
SCRATCH = ".gunrack-draft-"

log = logging.getLogger(__name__)


class Manifest(BaseModel):
    digests: dict[str, str] = {}
    """Of the files that the export wrote, by name. Any other file, or other content, is the user's."""


@contextlib.contextmanager
def replacing_exports(folders: Sequence[Path]) -> Iterator[dict[Path, Path]]:
    """Yields an empty draft for each folder. Their files move in only if the block succeeds."""
    try:
        for folder in folders:
            _check_replaceable(folder)
        with contextlib.ExitStack() as cleanup:
            scratches = {folder: _scratch_in(folder, cleanup) for folder in folders}
            yield {folder: scratch / "new" for folder, scratch in scratches.items()}
            with contextlib.ExitStack() as undo:
                kept = [each for folder, scratch in scratches.items() for each in _move_in(scratch, folder, undo)]
                undo.pop_all()
    except OSError as error:
        raise GunrackError(f"{folders[-1]}: cannot be written: {error.strerror or error}") from None
    for file in kept:
        log.warning("%s may hold changes of yours, and is kept as %s", *file)


def _check_replaceable(folder: Path) -> None:
    script = folder / f"{folder.name}.sh"
    exported = MARK.encode() in script.read_bytes() if script.is_file() else (folder / MANIFEST).is_file()
    if not exported and folder.exists() and any(not path.name.startswith(SCRATCH) for path in folder.iterdir()):
        raise GunrackError(f"{folder}: is not empty, and no earlier export; name a new folder for the bot")


def _scratch_in(folder: Path, cleanup: contextlib.ExitStack) -> Path:
    """Inside the folder, so that moving a file in is only a renaming."""
    for each in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        each.mkdir()
        cleanup.callback(_if_empty, os.rmdir, each)
    scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix=SCRATCH, dir=folder)))
    (scratch / "new").mkdir()
    (scratch / "in use").touch()  # so that moving the last file out does not remove the folder
    return scratch


def _move_in(scratch: Path, folder: Path, undo: contextlib.ExitStack) -> Iterator[tuple[Path, str]]:
    """Yields each of the user's files that was in the way, with its new name."""

    def move(source: Path, target: Path) -> None:
        """Makes the folders that it needs, and removes those that it empties."""
        undo.callback(_if_empty, os.removedirs, target.parent)
        undo.callback(lambda: None if os.path.lexists(source) else os.renames(target, source))
        os.renames(source, target)

    draft, old = scratch / "new", scratch / "old"
    new = {path.relative_to(draft).as_posix(): path for path in draft.rglob("*") if path.is_file()}
    digests = {name: file_digest(path) for name, path in new.items() if not name.startswith(f"{KERNELS}/")}
    earlier, ours = _earlier_digests(folder), dict(digests)
    for name in [name for name in earlier | digests if (folder / name).is_file()]:
        digest = file_digest(folder / name)
        if digest == digests.get(name) != earlier.get(name):
            del ours[name]  # the user changed it here, and exported from it: it may be their only copy
        if digest in (earlier.get(name), digests.get(name)):
            move(folder / name, old / name)
    (draft / MANIFEST).write_text(Manifest(digests=ours).model_dump_json(indent=2), encoding="utf-8")
    for name in (MANIFEST, *[KERNELS] * (folder / KERNELS / "keep").exists()):
        if (folder / name).exists():
            move(folder / name, old / name)
    for name in (*digests, MANIFEST, *[KERNELS] * (draft / KERNELS).exists()):
        if os.path.lexists(path := folder / name):
            backups = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
            move(path, backup := next(each for each in backups if not os.path.lexists(each)))
            yield path, backup.name
        move(draft / name, path)


def _earlier_digests(folder: Path) -> dict[str, str]:
    try:
        digests = Manifest.model_validate_json((folder / MANIFEST).read_bytes()).digests
    except (FileNotFoundError, ValidationError):
        return {}
    return {name: digest for name, digest in digests.items() if (folder / name).resolve().is_relative_to(folder)}


def _if_empty(remove: Callable[[Path], None], folder: Path) -> None:
    with contextlib.suppress(OSError):
        remove(folder)
