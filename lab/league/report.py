"""A league in tables and words."""

import itertools

from ..runner.intervals import Interval
from ..runner.words import short
from .standings import League, Standing

MOST_COLUMNS = 10
"""Of pairings in a terminal. The page and the JSON have all."""

Table = tuple[list[str], list[list[str]]]


def span(interval: Interval) -> str:
    return "{:.1f} to {:.1f}".format(*interval)


def ranking(standings: list[Standing]) -> Table:
    rows = [
        [
            f"{rank} {short(one.name)}",
            f"{one.aps:.2f}",
            span(one.interval),
            f"{one.survival:.1f}",
            f"{one.pairings_won}/{one.pairings}",
            f"{one.score:,.0f}",
            str(one.battles),
        ]
        for rank, one in enumerate(standings, start=1)
    ]
    return ["bot", "APS", "95% interval", "survival", "won", "score", "battles"], rows


def matrix(found: League) -> tuple[list[str], list[list[float | None]]]:
    """The opponents, strongest first, and each ranked bot's APS against each."""
    opponents = [one.name for one in found.panel or found.standings]
    aps = {(pairing.bot, pairing.opponent): pairing.aps for pairing in found.pairings}
    return opponents, [[aps.get((one.name, opponent)) for opponent in opponents] for one in found.standings]


def pairings(found: League) -> Table:
    """Against a panel, which is often long, its bots are the rows. The columns go by the numbers of the ranking."""
    opponents, cells = matrix(found)
    ranks = [str(rank) for rank in range(1, len(found.standings) + 1)]
    texts = [["-" if aps is None else f"{aps:.1f}" for aps in row] for row in cells]
    if found.panel:
        return ["against", *ranks], [[short(name), *row] for name, *row in zip(opponents, *texts, strict=True)]
    return ["bot", *ranks], [
        [f"{rank} {short(name)}", *row] for rank, name, row in zip(ranks, opponents, texts, strict=True)
    ]


def conclusion(found: League) -> list[str]:
    if not found.standings:
        return ["No result: no battle was scored."]
    close = [
        f"{upper.name} and {lower.name}"
        for upper, lower in itertools.pairwise(found.standings)
        if not upper.apart_from_next
    ]
    if close:
        return [f"Not told apart, as the gap may be chance: {'; '.join(close)}. More --battles may settle it."]
    return ["Every bot is told apart from its neighbours in the ranking."] if len(found.standings) > 1 else []
