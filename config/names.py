"""Errors for names that are not known."""

import difflib
from collections.abc import Iterable


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> str:
    """A message that names the nearest valid name."""
    nearest = difflib.get_close_matches(name.lower(), list(valid), n=1, cutoff=0)
    return f'unknown {kind} "{name}"' + (f'; did you mean "{nearest[0]}"?' if nearest else "")
