"""The range's figures as text, for the terminal and the page alike."""

from typing import Any, NamedTuple

from .clusters import show, show_margin, show_rate

Guns = dict[str, dict[str, Any]]

OPEN_LOOP = (
    "A recorded target never dodges these bullets: the range can veto a gun, and only `gunrack ab` can accept one."
)
SLIPS = {
    "flipped": "with its lead's sign flipped. Angles grow counter-clockwise",
    "radians": "if its lead were converted from radians. Angles are in degrees",
}


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]


def best_first(guns: Guns) -> Guns:
    """Without the benched ones."""
    rated = [(name, gun) for name, gun in guns.items() if not gun["benched"]]
    return dict(sorted(rated, key=lambda item: -(item[1]["hit_rate"] or 0)))


def rate_table(guns: Guns, baseline: str | None) -> Table:
    rows = [
        [name, f"{gun['samples']:,}", show_rate(gun), show_margin(gun["difference"]), show_rate(gun["firing"])]
        for name, gun in best_first(guns).items()
    ]
    rows += [[name, "-", "benched", "-", "-"] for name, gun in guns.items() if gun["benched"]]
    return Table(["gun", "samples", "hit rate %", f"minus {baseline or 'the best'}", "on firing ticks %"], rows)


def split_table(guns: Guns, split: str) -> Table:
    """Bands without a sample are left out."""
    rates = {name: gun[f"by_{split}"] for name, gun in best_first(guns).items()}
    bands = [band for band in next(iter(rates.values()), ()) if any(each[band]["samples"] for each in rates.values())]
    return Table(["gun", *bands], [[name, *(_narrow(each[band]) for band in bands)] for name, each in rates.items()])


def _narrow(rate: dict[str, Any]) -> str:
    low, high = rate["interval"] or (None, None)
    return show(rate["hit_rate"]) + (f" [{low:.0f},{high:.0f}]" if rate["interval"] else "")


def slips(guns: Guns) -> list[str]:
    return [
        f"{name} hits {show(gun['hit_rate'])}%, and would hit {show(slip['hit_rate'])}% {SLIPS[slip['kind']]}."
        for name, gun in guns.items()
        if (slip := gun["slip"])
    ]
