"""The study as one offline page."""

from collections.abc import Mapping
from typing import Any

from ..pages import Page, Section, charts
from ..range.clusters import show
from ..range.page import LEADERS, RATE_TERMS
from ..range.tables import Table
from . import tables
from .tables import Report, battle_name, best_first

VERDICT_TERMS = {
    "confidence": "A number that a gun gives with each aim, on a scale of its own. It is faithful if the gun hits more "
    "often when the number is higher.",
    "gate": "The bot's option to hold fire while a faithful gun is less confident than usual.",
    "complementary": "Two guns are so if each hits more than the other where it is the more confident of the two.",
    "composite": "Guns, its members, that vote on one aim with their confidences. With distributions, a member spreads "
    "its vote over all angles. With shares, it votes by its confidence's share of its own total.",
    "shuffle": "The same vote with each member's confidences dealt to other samples at random. If the composite is no "
    "better, the confidences add nothing.",
    "veto": "A composite has three rivals: its shuffle, its best member and the best gun. It is vetoed if it cannot be "
    "even 1 percentage point better than one of them, not vetoed if it clearly beats all, and otherwise undecided.",
}
FAITHFULNESS_TERMS = {
    "decile": "A tenth of a gun's samples, from the least confident (1) to the most (10). A faithful curve rises.",
    "rho": "The rank correlation of confidence and hit, from -1 to +1. Higher is better; 0 is no relation. Within "
    "battle and power, it leaves out what merely comes from easier targets and faster bullets.",
    "non-zero": "The samples for which the gun had any confidence.",
    "halves": "The hit rates of the less and the more confident half of the samples, and the gap in percentage points.",
    "plain p": "The textbook test's chance of so large an effect by luck. It takes overlapping samples as independent, "
    "so it is far too small: trust the intervals.",
}
SHARE_TERMS = {
    "share": "The confidence divided by all the weight that the gun had to give out, for guns that have such a total."
}
PAIR_TERMS = {
    "more confident": "Each gun's confidence is first divided by its spread in the training recordings.",
    "a cell": "The row's hit rate minus the column's, in percentage points, on the samples where the row's gun is the "
    "more confident. Blue favours the row. A star marks a complementary pair.",
    "McNemar p": "The plain p of a difference between two guns on the same samples.",
}
COMPOSITE_TERMS = {
    "oracle": "A hit whenever any member hits: more than any vote can reach. Scattered aims alone make it high, so "
    "beside it stands the oracle of aims taken from other samples.",
    "vs": "The composite's hit rate minus that rival's, in percentage points. Above 0 is better.",
}


def study_page(document: Report, run: Mapping[str, str]) -> Page:
    """`run` says what was run."""
    pooled, battles = document["pooled"], document["test"]
    page = Page("Confidence study", f"{pooled['samples']:,} held-out samples in {pooled['rounds']} rounds.")
    # Guns with a confidence come first, so that the decile curves get distinct colours.
    lines = charts.lines_for(
        sorted(best_first(pooled), key=lambda name: "rho" not in pooled["guns"][name]["confidence"])
    )
    page.text(
        "Does a gun hit more often when it says that it is confident, and can guns that vote with their confidences "
        "beat the best single gun? The training recordings set the votes' scales and choose the voters. "
        "Every figure comes from the other, held-out recordings."
    )
    page.terms({term: RATE_TERMS[term] for term in ("sample", "hit rate", "interval")} | VERDICT_TERMS)
    page.heading("Verdicts")
    page.bullets(document["verdicts"])
    page.heading("Hit rates")
    names = best_first(pooled)
    page.chart(
        charts.rate_bars(names, {"hit rate": [pooled["guns"][name] for name in names]}),
        "Hit rates, with their intervals",
    )
    _add_faithfulness(page, pooled, lines)
    _add_pairs(page, pooled)
    _add_composites(page, pooled)
    page.heading("Battle by battle")
    labels = [f"{number}. {battle_name(battle)}" for number, battle in enumerate(battles, 1)]
    for section, battle in zip(page.choice("Battle", labels).values(), battles, strict=True):
        _add_battle(section, battle, lines)
    page.heading("What was run")
    page.terms(run)
    sides = (("train", document["train"]["battles"]), ("test", battles))
    rows = [(battle_name(each), side, each["rounds"], f"{each['samples']:,}") for side, its in sides for each in its]
    page.table(("battle", "use", "rounds", "samples"), rows)
    page.bullets(document["notes"])
    return page


def _add_tables(page: Section, *all_tables: Table) -> None:
    for table in all_tables:
        if table.rows:
            page.table(*table)


def _add_faithfulness(page: Page, pooled: Report, lines: dict[str, Any]) -> None:
    for signal, heading, terms in (
        ("confidence", "Is each confidence faithful?", FAITHFULNESS_TERMS),
        ("share", "As a share of the gun's weight", SHARE_TERMS),
    ):
        reports = {name: pooled["guns"][name].get(signal, {}) for name in lines}
        curves = [
            charts.curve(name, [at["decile"] for at in deciles], [at["hit_rate"] for at in deciles], lines[name])
            for name, report in reports.items()
            if (deciles := report.get("deciles"))
        ]
        if curves:
            page.heading(heading)
            page.terms(terms)
            figure = charts.figure(
                curves, f"decile of {signal} (ties stay together)", "hit rate %", dtick=1, tickangle=0
            )
            page.chart(figure, f"Hit rate by {signal}")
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
        "colorscale": [[0, "#f09a5e"], [0.5, "#e6eaf0"], [1, "#6b9df5"]],
        "textfont": {"color": "#111", "size": 11},
        "showscale": False,
        "zmid": 0,
        "xgap": 2,
        "ygap": 2,
    }
    page.heading("Are any two guns complementary?")
    page.terms(PAIR_TERMS)
    axis = {"type": "category", "showgrid": False}
    layout = {"height": 120 + 42 * len(names), "xaxis": axis, "yaxis": axis | {"autorange": "reversed"}}
    page.chart({"data": [matrix], "layout": layout}, "Row minus column", min_width=110 + 56 * len(names))
    _add_tables(page, tables.pair_table([pair for pair in pairs if pair["complementary"]]))


def _add_composites(page: Page, pooled: Report) -> None:
    if not (composites := pooled["composites"]):
        return
    series = {
        "composite": list(composites.values()),
        "its shuffle": [composite["against"]["shuffle"] for composite in composites.values()],
        "best member": [composite["against"]["best_member"] for composite in composites.values()],
        "best gun": [composite["against"]["best_gun"] for composite in composites.values()],
        "oracle": [composite["oracle"] for composite in composites.values()],
        "oracle of other samples": [composite["oracle_of_other_samples"] for composite in composites.values()],
    }
    page.heading("Does a vote beat the best gun?")
    page.terms(COMPOSITE_TERMS)
    page.chart(charts.rate_bars(list(composites), series), "Each composite beside its rivals")
    _add_tables(page, tables.composite_table(pooled), tables.control_table(pooled))


def _add_battle(page: Section, battle: Report, lines: dict[str, Any]) -> None:
    by_round, names = battle["by_round"], best_first(battle)
    rounds, ticks = by_round["round"], charts.whole_ticks(len(by_round["round"]))
    curves = [
        charts.curve(name, rounds, by_round["hit_rate"][name], lines[name], name in names[:LEADERS]) for name in names
    ]
    page.chart(charts.figure(curves, "round", "hit rate %", **ticks), "Learning by round. Tick a gun to draw it")
    if clauses := [charts.curve(name, rounds, size, lines[name]) for name, size in by_round["clause_size"].items()]:
        caption = (
            "How many conditions a Tsetlin gun's rules have on average. Short rules are general, long ones specific"
        )
        page.chart(charts.figure(clauses, "round", "conditions in a rule", height=240, **ticks), caption)
    _add_tables(page, tables.verdict_table(battle), tables.power_table(battle), tables.composite_table(battle))
    pairs = [" with ".join(pair["guns"]) for pair in battle["pairs"] if pair["complementary"]]
    page.text(f"Complementary here: {'; '.join(pairs) or 'no pair is shown to be'}.")
