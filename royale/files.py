"""Writes a command's output so that no mistake and no failure costs the user a file."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from .errors import GunrackError


def check_output(path: Path, option: str, *suffixes: str) -> None:
    """Call it before any work. A name with one of `suffixes` cannot be that of an input, or of another kind of file."""
    if path.suffix.lower() not in suffixes:
        raise GunrackError(f"{option} {path}: the name must end in {' or '.join(suffixes)}")
    if path.is_dir():
        raise GunrackError(f"{option} {path}: is a folder")
    if path.is_symlink() and path.resolve().suffix.lower() not in suffixes:
        raise GunrackError(f"{option} {path}: is a link to {path.resolve()}, which is another kind of file")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write. It becomes `path` once it is whole, and is removed if the block fails."""
    target = path.resolve()
    draft = target.with_name(f".gunrack-{secrets.token_hex(4)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GunrackError(f"{path}: cannot be written: {error.strerror or error}") from None
