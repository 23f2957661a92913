"""The range for danger as one offline page: how well each model foretells, and where it is wrong."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...movement.danger.model import BINS, FACTORS, SPAN
from ..pages import GREY, Page, Section, charts
from .dangers import MEANING, Judged, Scores, bits_table
from .page import FACTOR_TERMS, MOST_TARGETS

TERMS = {
    "bits a shot": MEANING,
    "difference": "A model's bits minus the baseline's on the very same shots. Use this to compare two models.",
    "ruled out": "Bullets to which the model gave under a hundredth of a flat guess's chance.",
    "interval": "[a, b] and ± hold the true value 95 times in 100. The width comes from how much rounds differ.",
    "guess factor": FACTOR_TERMS["guess factor"],
}


def danger_page(
    names: Sequence[str], results: Sequence[Judged], baseline: str | None, run: Mapping[str, str], notes: list[str]
) -> Page:
    """`run` says what was run."""
    page, pooled = Page("Danger range", "How well each model foretold where the enemy fired."), Scores(names, results)
    for name, cause in pooled.benched.items():
        page.warning(f"{name} was benched, and is not ranked: {cause}")
    most_shot_at = sorted(results, key=lambda result: -len(result.factors))[:MOST_TARGETS]
    views = {f"{each.target} in {each.source.path}": Scores(names, [each]) for each in most_shot_at if each.factors}
    if len(views) > 1:
        views = {"all targets": pooled} | views
        for label, section in page.choice("Shots at", views).items():
            _add_scores(section, views[label], baseline)
    else:
        _add_scores(page, pooled, baseline)
    page.terms(TERMS)
    page.heading("What was run")
    page.terms(run)
    rows = [(f"{each.target} in {each.source.path}", each.fired, len(each.factors)) for each in results]
    page.table(("target", "fired at it", "scored"), rows)
    page.bullets(notes)
    return page


def _add_scores(section: Section, scores: Scores, baseline: str | None) -> None:
    section.table(*bits_table(scores.figures(baseline), baseline))
    if not (ranking := scores.ranking()):
        return
    lines, results = charts.lines_for(scores.names), scores.results
    fired = np.histogram([factor for each in results for factor in each.factors], BINS, (-SPAN, SPAN))[0]
    expected = dict(zip(scores.names, np.sum([each.expected for each in results if each.factors], axis=0), strict=True))
    bars = {"type": "bar", "name": "bullets", "x": FACTORS, "y": 100 * fired / scores.shots, "marker": {"color": GREY}}
    curves = [
        charts.curve(name, FACTORS.tolist(), 100 * expected[name] / scores.shots, lines[name]) | {"mode": "lines"}
        for name in ranking
    ]
    section.heading("Where the bullets went")
    section.chart(
        charts.figure([bars, *curves], "guess factor", "% of shots"),
        "The lines are where each model expected them, on average. A bar far above a line is an aim that it missed.",
    )
    if len(shot_at := [each for each in results if each.factors]) > 1:
        return  # their later rounds would be those of the longest game alone
    numbers = np.array(shot_at[0].rounds)
    rounds = np.unique(numbers).tolist()
    curves = [
        charts.curve(name, rounds, [scores.bits[name][numbers == each].mean() for each in rounds], lines[name])
        for name in ranking
    ]
    section.heading("Round by round")
    section.chart(
        charts.figure(curves, "round", "bits a shot", **charts.whole_ticks(len(rounds))),
        "A change that all models share is the enemy's. One that learns gains on the others.",
    )
