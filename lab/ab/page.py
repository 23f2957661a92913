"""An A/B's page: the difference as it converges, and the interval against each opponent."""

from pathlib import Path
from typing import Any

from ..pages import PALETTE, Page
from .ledger import Ledger
from .report import Comparison, Report, conclusion, interval, short, table
from .sequential import FEWEST_SAMPLES


def write_page(path: Path, arms: str, found: Report, ledger: Ledger) -> None:
    page = Page("Is B better than A?", arms)
    page.bullets([*conclusion(found), *found.notes])
    page.heading("The difference as it converges")
    page.text("The band holds at every battle at once, so a verdict stands wherever the run was stopped.")
    page.chart(_convergence(ledger))
    page.heading("By opponent")
    page.text("Each interval holds on its own: among many opponents, one may miss by chance.")
    page.chart(_by_opponent(found))
    page.table(*table(found))
    page.write(path)


def _convergence(ledger: Ledger) -> dict[str, Any]:
    played, bounded = ledger.history[1:], ledger.history[FEWEST_SAMPLES:]
    edge = {"x": [one.samples for one in bounded], "mode": "lines", "line": {"width": 1, "color": PALETTE[0]}}
    return {
        "data": [
            edge | {"y": [interval(one)[0] for one in bounded], "name": "low"},
            edge
            | {
                "y": [interval(one)[1] for one in bounded],
                "name": "high",
                "fill": "tonexty",
                "fillcolor": f"{PALETTE[0]}22",
            },
            {
                "x": [one.samples for one in played],
                "y": [one.mean for one in played],
                "name": "difference",
                "line": {"color": PALETTE[0]},
            },
        ],
        "layout": {
            "showlegend": False,
            "xaxis": {"title": {"text": "battles of each arm against each opponent"}},
            "yaxis": _difference_axis(ledger.metric.name),
        },
    }


def _by_opponent(found: Report) -> dict[str, Any]:
    rows: list[Comparison] = [*found.opponents, found]
    names = [*(short(one.name) for one in found.opponents), "all"]
    places = list(range(len(rows)))
    dots = {
        "x": [row.difference for row in rows],
        "y": places,
        "mode": "markers",
        "hoverinfo": "x",
        "marker": {"size": 9, "color": [PALETTE[-2 if row.verdict == "undecided" else 0] for row in rows]},
        "error_x": {
            "array": [row.interval[1] - row.difference for row in rows],
            "arrayminus": [row.difference - row.interval[0] for row in rows],
            "color": PALETTE[-2],
            "visible": found.battles >= FEWEST_SAMPLES,
        },
    }
    return {
        "data": [dots],
        "layout": {
            "height": 140 + 32 * len(rows),
            "xaxis": _difference_axis(found.metric),
            "yaxis": {"tickvals": places, "ticktext": names, "autorange": "reversed", "zeroline": False},
        },
    }


def _difference_axis(metric: str) -> dict[str, Any]:
    return {"title": {"text": f"B minus A in {metric}, points"}, "rangemode": "tozero"}
