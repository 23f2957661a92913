"""The kinds of plotly figure that several pages draw."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .page import CHART_HEIGHT, PALETTE

Figure = dict[str, Any]
DASHES = ("solid", "dash", "dot")
LONGEST_LABEL = 24


def lines_for(names: Iterable[str]) -> dict[str, dict[str, str]]:
    """A line style for each, the most distinct ones first."""
    styles = ({"color": colour, "dash": dash} for dash in itertools.cycle(DASHES) for colour in PALETTE)
    return dict(zip(names, styles, strict=False))


def curve(name: str, x: Sequence[Any], y: Sequence[Any], line: dict[str, str], shown: bool = True) -> Figure:
    return {"type": "scatter", "mode": "lines+markers", "name": name, "x": x, "y": y, "line": line, "visible": shown}


def figure(
    data: list[Figure], x: str, y: str, height: int = CHART_HEIGHT, legend: bool = True, **x_axis: Any
) -> Figure:
    """`x` and `y` are the axes' titles."""
    y_axis = {"title": {"text": y}, "rangemode": "tozero", "hoverformat": ".1f"}
    layout = {"height": height, "xaxis": {"title": {"text": x}, **x_axis}, "yaxis": y_axis}
    return {"data": data, "layout": layout | {"showlegend": legend and any("name" in trace for trace in data)}}


def whole_ticks(count: int) -> dict[str, Any]:
    """For an axis of about so many whole numbers."""
    return {"dtick": 1 + count // 12, "tickangle": 0}


def rate_bars(names: Sequence[str], series: Mapping[str, Sequence[Mapping[str, Any]]]) -> Figure:
    """A row for each name, with a bar from each series of `hit_rate` and `interval`. Rows stay legible on a phone."""
    data = []
    for (label, rates), colour in zip(series.items(), PALETTE, strict=False):
        values = [rate["hit_rate"] or 0 for rate in rates]
        ends = [rate["interval"] or (value, value) for rate, value in zip(rates, values, strict=True)]
        errors = {
            "array": [high - value for value, (_, high) in zip(values, ends, strict=True)],
            "arrayminus": [value - low for value, (low, _) in zip(values, ends, strict=True)],
            "thickness": 1,
            "width": 2,
        }
        bars = {"type": "bar", "orientation": "h", "name": label, "x": values, "error_x": errors}
        data.append(bars | {"marker": {"color": colour}, "hovertemplate": "%{x:.1f}%<extra></extra>"})
    labels = [name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…" for name in names]
    rows = {"tickvals": list(range(len(names))), "ticktext": labels, "range": [len(names) - 0.5, -0.5]}
    layout = {
        "height": 70 + len(names) * (12 + 9 * len(series)),
        "xaxis": {"title": {"text": "hit rate %"}, "rangemode": "tozero"},
        "yaxis": rows | {"showgrid": False, "zeroline": False, "ticklabelstandoff": 6},
    }
    return {"data": data, "layout": layout}
