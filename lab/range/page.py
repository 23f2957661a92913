"""The range as one offline page: how often each gun hits, and how it misses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...guns.catalog import BUILT_IN
from ..pages import GREY, PALETTE, Page, Section, charts
from . import tables
from .clusters import show, show_margin, show_rate
from .jobs import Finished, TargetResult
from .scorer import FACTORS, FIRING, WIDEST_FACTOR, Scorer
from .scores import Scores

MOST_TARGETS = 12
"""That get a view of their own."""
LEADERS = 5
INTERVAL = (
    "[a, b] and ± give the range that holds the true value 95 times in 100. Neighbouring ticks are nearly the same, "
    "so the width comes from how much whole rounds differ. One round alone gives no interval."
)
RATE_TERMS = {
    "sample": "One virtual bullet: on every tick, each gun aims once for each bullet power.",
    "hit rate": "The percentage of samples that would have hit. Higher is better.",
    "firing ticks": "The ticks on which the recorded shooter really fired. A wave surfer dodges only real bullets, "
    "so against one this is the hit rate that counts.",
    "difference": "A gun's hit rate minus the baseline's on the very same samples, in percentage points. Above 0 is "
    "better. It is often far more exact than either rate, since an easy round is easy for both.",
    "interval": INTERVAL,
}
FACTOR_TERMS = {
    "guess factor": "An angle from the line of sight, as a share of the furthest that the target could get before the "
    "bullet arrives. +1 is full speed the way it was going, 0 is straight at it, and -1 is full speed back.",
    "movement profile": "How often the target ended up at each guess factor. A peak is the place to aim at.",
}
ERROR_TERMS = {
    "mean error": "The aim minus where the target went. Above 0 the gun leads too far, and below 0 too little. "
    "Nearer 0 is better.",
    "mean size": "The same without its sign, in guess factors. Lower is better.",
}
SPLITS = {
    "lateral_speed": ("lateral speed", "px a turn", "How fast the target crossed the line of sight."),
    "distance": ("distance", "px", "From the shooter to the target."),
    "wall_room": ("room to the wall", "px", "How far the target could go on, across the line of sight, before a wall."),
    "power": ("bullet power", "energy", "A stronger bullet is slower, which gives the target more time."),
}


def range_page(finished: Finished[Scorer], run: Mapping[str, str], baseline: str | None = None) -> Page:
    """`run` says what was run."""
    pooled, targets = Scores(finished.outcomes), _by_target(finished.outcomes)
    page = Page("Gun range", tables.OPEN_LOOP.replace("`", ""))
    for gun, cause in pooled.benched.items():
        page.warning(f"{gun} was benched, and is not ranked: {cause}")
    lines = charts.lines_for(pooled.ranking())
    if len(targets) > 1:
        views = {"all targets": pooled} | {name: Scores(results) for name, results in targets[:MOST_TARGETS]}
        for name, section in page.choice("Target", views).items():
            _add_scores(section, views[name], baseline, lines)
        if len(targets) > MOST_TARGETS:
            page.text(f"Only the {MOST_TARGETS} targets with the most ticks can be chosen; all count in the total.")
    else:
        _add_scores(page, pooled, baseline, lines)
    page.heading("What was run")
    page.terms(run)
    rows = [(f"{each.target} in {each.path}", len(each.kept.by_round), f"{each.ticks:,}") for each in finished.outcomes]
    page.table(("target", "rounds", "ticks"), rows)
    page.bullets(finished.notes)
    return page


def _by_target(results: Sequence[TargetResult[Scorer]]) -> list[tuple[str, list[TargetResult[Scorer]]]]:
    """Most ticks first. An opponent that a bot's own recording only numbers may be another bot in the next file."""
    named = defaultdict(list)
    for result in results:
        named[result.target + f" in {result.path.name}" * result.target.startswith("opponent ")].append(result)
    return sorted(named.items(), key=lambda item: -sum(result.ticks for result in item[1]))


def _add_scores(page: Section, scores: Scores, baseline: str | None, lines: dict[str, Any]) -> None:
    figures = scores.figures(None)
    guns = {name: figures[name] for name in scores.ranking() if name in lines}
    if not guns:
        page.text("No gun has a sample here.")
        return
    for slip in tables.slips(guns):
        page.warning(slip)
    _add_rates(page, scores, guns, baseline if baseline in guns else next(iter(guns)))
    _add_profile(page, scores.aims(next(iter(guns))).sum(axis=0))
    _add_aims(page, scores, guns)
    # A user's own gun is what they came to see.
    shown = {*list(guns)[:LEADERS], *(name for name in guns if name not in BUILT_IN)}
    _add_splits(page, guns, {name: lines[name] for name in guns}, shown)
    _add_rounds(page, scores, {name: lines[name] for name in guns}, shown)


def _add_rates(page: Section, scores: Scores, guns: tables.Guns, baseline: str) -> None:
    page.heading("Hit rates")
    page.terms(RATE_TERMS)
    series = {"every tick": list(guns.values()), "firing ticks": [gun["firing"] for gun in guns.values()]}
    page.chart(charts.rate_bars(list(guns), series), "Hit rates, with their intervals")
    columns = ("gun", "hit rate %", "difference", "on firing ticks %", "difference there", "samples", "firing samples")
    for chosen, section in page.choice("Baseline", dict.fromkeys((baseline, *guns))).items():
        rows = [
            (
                name,
                show_rate(gun),
                show_margin(scores.difference(name, chosen)),
                show_rate(gun["firing"]),
                show_margin(scores.difference(name, chosen, FIRING)),
                f"{gun['samples']:,}",
                f"{gun['firing']['samples']:,}",
            )
            for name, gun in guns.items()
        ]
        section.table(columns, rows)


def _add_profile(page: Section, samples: np.ndarray) -> None:
    page.heading("Where the target went")
    page.terms(FACTOR_TERMS)
    bars = {"type": "bar", "x": FACTORS.round(2).tolist(), "y": (100 * samples / samples.sum()).round(2).tolist()}
    page.chart(charts.figure([bars], "actual guess factor", "% of samples", height=240), "Movement profile")


def _add_aims(page: Section, scores: Scores, guns: tables.Guns) -> None:
    page.heading("Aimed against actual")
    page.text(
        "Each square shows where a gun aimed against where the target went, in guess factors; stronger colour is more "
        "samples. A perfect gun lies along the dotted line. A flat band at 0 does not lead at all, as when a lead is "
        "left in radians. A band that falls from left to right has its sign flipped. "
        "Aims beyond the edge are drawn on it."
    )
    grid, edges = page.grid(230), [-WIDEST_FACTOR, WIDEST_FACTOR]
    for name, gun in guns.items():
        shares = 100 * scores.aims(name) / gun["samples"]
        heat = {
            "type": "heatmap",
            **dict.fromkeys("xy", FACTORS.round(2).tolist()),
            "z": np.sqrt(shares).round(2).tolist(),  # or one peak hides all the rest
            "zmin": 0,
            "zmax": float(np.sqrt(np.quantile(shares[shares > 0], 0.97))),
            "colorscale": [[0, "rgba(59,130,246,0)"], [1, PALETTE[0]]],
            "showscale": False,
            "hovertemplate": "actual %{x}, aimed %{y}<extra></extra>",
        }
        perfect = {"x": edges, "y": edges, "mode": "lines", "line": {"color": GREY, "dash": "dot"}, "hoverinfo": "skip"}
        figure = charts.figure([heat, perfect], "actual", "aimed", height=240, legend=False, dtick=0.5, tickangle=0)
        grid.chart(figure, f"{name}: {show(gun['hit_rate'])}%")
    page.terms(ERROR_TERMS)
    rows = [
        (
            name,
            show_margin(error["degrees"]),
            show_margin(error["guess_factor"], "+.2f"),
            show_margin(error["size"], ".2f"),
        )
        for name, gun in guns.items()
        if (error := gun["error"])
    ]
    page.table(("gun", "mean error, degrees", "mean error, guess factors", "mean size"), rows)


def _add_splits(page: Section, guns: tables.Guns, lines: dict[str, Any], shown: set[str]) -> None:
    page.heading("Where each gun hits")
    page.text("Hit rates by the situation at the moment of aiming. Tick a gun to draw it.")
    page.terms({name: f"{meaning} In {unit}." for name, unit, meaning in SPLITS.values()})
    grid, split_tables = page.grid(440), {split: tables.split_table(guns, split) for split in SPLITS}
    for split, (name, unit, _) in SPLITS.items():
        bands = split_tables[split].columns[1:]
        curves = [
            charts.curve(gun, bands, [guns[gun][f"by_{split}"][band]["hit_rate"] for band in bands], line, gun in shown)
            for gun, line in lines.items()
        ]
        grid.chart(charts.figure(curves, f"{name}, {unit}", "hit rate %", height=280, type="category"), f"By {name}")
    sections = page.choice("Hit rate % with intervals, by", [name for name, *_ in SPLITS.values()])
    for section, table in zip(sections.values(), split_tables.values(), strict=True):
        section.table(*table)


def _add_rounds(page: Section, scores: Scores, lines: dict[str, Any], shown: set[str]) -> None:
    numbers, which = np.unique([number for _, number in scores.rounds], return_inverse=True)
    curves = []
    for gun, line in lines.items():
        hits, samples = (np.bincount(which, sums) for sums in scores.by_round(gun))
        rates = (100 * hits[samples > 0] / samples[samples > 0]).round(1)
        curves.append(charts.curve(gun, numbers[samples > 0].tolist(), rates.tolist(), line, gun in shown))
    page.heading("Round by round")
    page.text("A gun that learns climbs. If the first rounds are not typical, leave them out with --from-round.")
    page.chart(charts.figure(curves, "round", "hit rate %", height=280, **charts.whole_ticks(len(numbers))), "By round")
