"""The study as one offline page."""

import itertools
from typing import Any

from ..pages import PALETTE, Page
from ..range.clusters import show
from . import tables
from .tables import Report, Table, battle_name, best_first

Figure = dict[str, Any]
DASHES = ("solid", "dash", "dot")


def study_page(document: Report) -> Page:
    pooled, battles = document["pooled"], document["test"]
    page = Page(
        "Confidence study",
        f"{pooled['samples']:,} held-out samples in {pooled['rounds']} rounds. "
        "Intervals are 95%, clustered by round; a plain or McNemar p takes overlapping samples as independent.",
    )
    # Guns with a confidence come first, so that the decile curves get distinct colours.
    order = sorted(best_first(pooled), key=lambda name: "rho" not in pooled["guns"][name]["confidence"])
    styles = ({"color": colour, "dash": dash} for dash in itertools.cycle(DASHES) for colour in PALETTE)
    lines = dict(zip(order, styles, strict=False))
    page.heading("Verdicts")
    page.bullets(document["verdicts"])
    page.heading("Hit rates")
    page.chart(_hit_rates(pooled))
    _add_faithfulness(page, pooled, lines)
    _add_pairs(page, pooled)
    if pooled["composites"]:
        page.heading("Composites against their controls")
        page.chart(_composites(pooled))
        _add_tables(page, tables.composite_table(pooled), tables.control_table(pooled))
    for battle in battles:
        _add_battle(page, battle, lines)
    page.heading("Recordings")
    sides = (("train", document["train"]["battles"]), ("test", battles))
    rows = [(battle_name(each), side, each["rounds"], f"{each['samples']:,}") for side, its in sides for each in its]
    page.table(("battle", "use", "rounds", "samples"), rows)
    page.bullets(document["notes"])
    return page


def _add_tables(page: Page, *all_tables: Table) -> None:
    for table in all_tables:
        if table.rows:
            page.table(*table)


def _add_faithfulness(page: Page, pooled: Report, lines: dict[str, Any]) -> None:
    for signal, heading in (
        ("confidence", "Is each confidence faithful?"),
        ("share", "As a share of the gun's weight"),
    ):
        reports = {name: pooled["guns"][name].get(signal, {}) for name in lines}
        curves = [
            _curve(name, [at["decile"] for at in deciles], [at["hit_rate"] for at in deciles], lines[name])
            for name, report in reports.items()
            if (deciles := report.get("deciles"))
        ]
        if curves:
            page.heading(heading)
            page.chart(_figure(curves, f"decile of {signal} (ties stay together)", "hit rate %", dtick=1))
            page.table(*tables.faithfulness_table(pooled, signal))


def _add_pairs(page: Page, pooled: Report) -> None:
    if not (pairs := pooled["pairs"]):
        return
    names = [name for name in best_first(pooled) if any(name in pair["guns"] for pair in pairs)]
    cells = {
        (each["more_confident"], other): (each["difference"]["value"], " ★" * pair["complementary"])
        for pair in pairs
        for each, other in zip(pair["slices"], reversed(pair["guns"]), strict=True)
    }
    grid = [[cells.get((row, column), (None, "")) for column in names] for row in names]
    matrix = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": [[lead for lead, _ in row] for row in grid],
        "text": [["" if lead is None else show(lead, spec="+.1f") + star for lead, star in row] for row in grid],
        "texttemplate": "%{text}",
        "hovertemplate": "%{y} minus %{x}: %{text}<extra></extra>",
        "colorscale": [[0, "#f59e6b"], [0.5, "#f8fafc"], [1, "#6b9df5"]],
        "zmid": 0,
        "xgap": 2,
        "ygap": 2,
    }
    page.heading("Are any two guns complementary?")
    page.text(
        "A cell is the row's hit rate minus the column's, on the samples where the row's gun is the more confident. "
        "A star marks a pair in which each gun wins its own slice."
    )
    axis = {"type": "category", "showgrid": False}
    layout = {"height": 120 + 42 * len(names), "xaxis": axis, "yaxis": axis | {"autorange": "reversed"}}
    page.chart({"data": [matrix], "layout": layout})
    _add_tables(page, tables.pair_table([pair for pair in pairs if pair["complementary"]]))


def _add_battle(page: Page, battle: Report, lines: dict[str, Any]) -> None:
    by_round, leaders = battle["by_round"], best_first(battle)[:6]
    page.heading(battle_name(battle))
    page.text("Learning by round. The six best guns are drawn; click a name to add or remove one.")
    curves = [
        _curve(name, by_round["round"], by_round["hit_rate"][name], lines[name])
        | {"visible": name in leaders or "legendonly"}
        for name in best_first(battle)
    ]
    page.chart(_figure(curves, "round", "hit rate %"))
    if clauses := [
        _curve(name, by_round["round"], size, lines[name]) for name, size in by_round["clause_size"].items()
    ]:
        page.chart(_figure(clauses, "round", "literals in a Tsetlin clause", height=280))
    _add_tables(page, tables.verdict_table(battle), tables.power_table(battle), tables.composite_table(battle))
    pairs = [" with ".join(pair["guns"]) for pair in battle["pairs"] if pair["complementary"]]
    page.text(f"Complementary here: {'; '.join(pairs) or 'no pair'}.")


def _hit_rates(pooled: Report) -> Figure:
    names = best_first(pooled)
    bars = _bars("hit rate", names, [pooled["guns"][name] for name in names], PALETTE[0])
    return _figure([bars], "", "hit rate %", legend=False, type="category")


def _composites(pooled: Report) -> Figure:
    names, arms = list(pooled["composites"]), list(pooled["composites"].values())
    series = {
        "composite": (arms, PALETTE[0]),
        "its shuffle": ([arm["against"]["shuffle"] for arm in arms], "#a9c3f7"),
        "best member": ([arm["against"]["best_member"] for arm in arms], PALETTE[1]),
        "best gun": ([arm["against"]["best_gun"] for arm in arms], PALETTE[2]),
        "oracle": ([arm["oracle"] for arm in arms], "#64748b"),
        "oracle of other samples": ([arm["oracle_of_other_samples"] for arm in arms], "#cbd5e1"),
    }
    return _figure([_bars(label, names, *each) for label, each in series.items()], "", "hit rate %", type="category")


def _bars(label: str, names: list[str], rates: list[Report], colour: str) -> Figure:
    heights = [rate["hit_rate"] for rate in rates]
    intervals = [rate["interval"] or [rate["hit_rate"]] * 2 for rate in rates]
    errors = {
        "array": [high - height for height, (_, high) in zip(heights, intervals, strict=True)],
        "arrayminus": [height - low for height, (low, _) in zip(heights, intervals, strict=True)],
        "color": "#1e293b",
        "thickness": 1,
    }
    return {"type": "bar", "name": label, "x": names, "y": heights, "error_y": errors, "marker": {"color": colour}}


def _curve(name: str, x: list[Any], y: list[Any], line: dict[str, str]) -> Figure:
    return {"type": "scatter", "mode": "lines+markers", "name": name, "x": x, "y": y, "line": line}


def _figure(data: list[Figure], x: str, y: str, height: int = 420, legend: bool = True, **x_axis: Any) -> Figure:
    y_axis = {"title": {"text": y}, "rangemode": "tozero", "hoverformat": ".1f"}
    layout = {"height": height, "showlegend": legend, "xaxis": {"title": {"text": x}, **x_axis}, "yaxis": y_axis}
    return {"data": data, "layout": layout}
