"""An A/B's page: the verdict, what was run, the difference as it converges, and each opponent's interval."""

from typing import Any

from ..pages import GREY, PALETTE, Page
from ..runner.charts import dots_with_intervals
from ..runner.results import Results
from ..runner.words import what_was_run
from .metrics import METRICS
from .paired import PairedResults
from .report import Comparison, Report, arm_names, conclusion, differing_settings, interval, paired_results, table
from .sequential import FEWEST_SAMPLES


def ab_page(results: Results, found: Report) -> Page:
    a, b = arm_names(results)
    page = Page("Is B better than A?", f"A is {a}. B is {b}.")
    for line in conclusion(found, results.resumable):
        page.text(line)
    for note in ["The run was interrupted."] * results.end.interrupted + found.notes:
        page.warning(note)
    if found.battles:
        page.terms(_terms(found))
        _add_findings(page, found, paired_results(results))
    page.heading("What was run")
    page.terms(what_was_run(results) | _limits(results))
    if changes := differing_settings(results):
        page.table(["setting that differs", "A", "B"], changes)
    return page


def _terms(found: Report) -> dict[str, str]:
    metric = METRICS[found.metric]
    return {
        "Arm": "One of the two bots compared. Both fight the same opponents from the same starting positions.",
        metric.name.capitalize(): metric.explained(),
        "B minus A": f"In percentage points. B is better if this is {'above' if metric.better > 0 else 'below'} 0.",
        "95% interval": "Where the true difference lies, in 19 runs of 20. A verdict needs all of it on one side of 0.",
    }


def _add_findings(page: Page, found: Report, paired: PairedResults) -> None:
    bounded = found.battles >= FEWEST_SAMPLES
    page.heading("The difference as it converges")
    if found.battles > FEWEST_SAMPLES:
        page.text(
            f"The line is the mean so far. The band is its 95% interval, from battle {FEWEST_SAMPLES} on. "
            "It holds at every battle at once, so a verdict stands wherever the run was stopped."
        )
    elif bounded:
        page.text(f"The line is the mean so far. The bar is its 95% interval, which needs {FEWEST_SAMPLES} battles.")
    else:
        page.text(f"The line is the mean so far. It has no interval, as that needs {FEWEST_SAMPLES} battles.")
    page.chart(_convergence(paired))
    page.heading("By opponent")
    if bounded:
        page.text("A bar is a 95% interval, and its dot is grey if it includes 0. Among many, one may miss by chance.")
    rows: list[Comparison] = [*found.opponents, found]
    page.chart(
        dots_with_intervals(
            [*(one.name for one in found.opponents), "all"],
            [row.difference for row in rows],
            [row.interval for row in rows] if bounded else None,
            [GREY if row.verdict == "undecided" else PALETTE[0] for row in rows],
            _difference_axis(found.metric),
        )
    )
    page.table(*table(found))
    page.terms(
        {
            "share": METRICS["share"].explained(),
            "alive": "The percentage of rounds that it survived. More is better.",
            "hits": METRICS["hit-rate"].explained(),
            "taken": METRICS["hits-taken"].explained(),
        }
    )


def _limits(results: Results) -> dict[str, str]:
    options = results.header.options
    if results.header.format == 1:
        return {"Metric": options.metric}
    stop = ", stopping at a verdict" * options.early_stop
    return {"Metric": options.metric, "Battles": f"up to {options.battles} of each arm against each opponent{stop}"}


def _convergence(paired: PairedResults) -> dict[str, Any]:
    played, bounded, last = paired.history[1:], paired.history[FEWEST_SAMPLES:], paired.estimate
    line = {"line": {"color": PALETTE[0]}, "mode": "lines+markers" if last.samples <= 30 else "lines"}
    traces = [line | {"x": [one.samples for one in played], "y": [one.mean for one in played], "name": "mean"}]
    if bounded:
        edge = {"x": [one.samples for one in bounded], "mode": "lines", "line": {"width": 1, "color": PALETTE[0]}}
        lows, highs = zip(*map(interval, bounded), strict=True)
        traces += [
            edge | {"y": lows, "name": "low"},
            edge | {"y": highs, "name": "high", "fill": "tonexty", "fillcolor": f"{PALETTE[0]}33"},
            edge
            | {
                "x": [last.samples] * 2,
                "y": interval(last),
                "name": "interval",
                "line": {"width": 3, "color": PALETTE[0]},
            },
        ]
    battles = {"title": {"text": "battles of each arm against each opponent"}, "range": [0, last.samples * 1.04]}
    return {
        "data": traces,
        "layout": {
            "showlegend": False,
            "xaxis": battles | ({"dtick": 1} if last.samples <= 12 else {}),
            "yaxis": _difference_axis(paired.metric.name),
        },
    }


def _difference_axis(metric: str) -> dict[str, Any]:
    return {"title": {"text": f"B minus A in {metric}, points"}, "rangemode": "tozero"}
