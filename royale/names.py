"""One way to tell namesakes apart, in every table, page and option."""

from collections.abc import Sequence


def distinct_names(names: Sequence[str]) -> list[str]:
    """`Walls`, `Walls (2)`, `Walls (3)`. A number that would give another bot's own name is passed over."""
    distinct: list[str] = []
    for name in names:
        label, number = name, 1
        while label in distinct or (number > 1 and label in names):
            number += 1
            label = f"{name} ({number})"
        distinct.append(label)
    return distinct
