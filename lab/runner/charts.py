"""The chart that the pages of an A/B and of a league share."""

from collections.abc import Sequence
from typing import Any

from ..pages import GREY
from .intervals import Interval
from .words import short

LONGEST_LABEL = 18
"""Leaves a phone room for the chart itself."""


def dots_with_intervals(
    names: Sequence[str],
    values: Sequence[float],
    intervals: Sequence[Interval] | None,
    colours: Sequence[str],
    axis: dict[str, Any],
) -> dict[str, Any]:
    """A row for each name, from the top."""
    places = list(range(len(names)))
    dots: dict[str, Any] = {
        "x": values,
        "y": places,
        "mode": "markers",
        "text": names,
        "hovertemplate": "%{text}: %{x:.2f}<extra></extra>",
        "marker": {"size": 9, "color": colours},
    }
    if intervals:
        dots["error_x"] = {
            "array": [high - value for value, (_, high) in zip(values, intervals, strict=True)],
            "arrayminus": [value - low for value, (low, _) in zip(values, intervals, strict=True)],
            "color": GREY,
        }
    rows = label_axis(names) | {"range": [len(names) - 0.5, -0.5]}
    return {"data": [dots], "layout": {"height": 70 + 30 * len(names), "xaxis": axis, "yaxis": rows}}


def label_axis(names: Sequence[str]) -> dict[str, Any]:
    """By place, since two long names may be shortened to the same."""
    labels = [short(name, LONGEST_LABEL) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": labels, "zeroline": False}
