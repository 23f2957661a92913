"""Errors for names that are not known."""

import difflib
from collections.abc import Iterable

LEAST_LIKENESS = 0.55


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> str:
    """A message that names the nearest valid name, or all of them if none is near."""
    message, by_lower_case = f'unknown {kind} "{name}"', {each.lower(): each for each in valid}
    if nearest := difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=LEAST_LIKENESS):
        return f'{message}; did you mean "{by_lower_case[nearest[0]]}"?'
    return f"{message}; choose from {', '.join(sorted(by_lower_case.values()))}" if by_lower_case else message
