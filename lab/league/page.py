"""A league's page: the ranking, the matrix of pairings, and each bot's worst opponents."""

from typing import Any

from ..pages import PALETTE, Page
from ..runner.charts import dots_with_intervals, label_axis
from ..runner.results import Results
from ..runner.words import counted, short, what_was_run
from .report import conclusion, matrix, ranking, span
from .standings import League

WORST_SHOWN = 3
CELL_WIDTH, CELL_HEIGHT = 44, 30
LOST, EVEN, WON = "rgba(249,115,22,0.6)", "rgba(125,140,163,0.08)", "rgba(59,130,246,0.6)"


def league_page(results: Results, found: League) -> Page:
    experiment = results.header.experiment
    meeting = "each against a panel" if experiment.opponents else "all against all"
    page = Page("League", f"{experiment.game}, {meeting}: {counted(found.battles, 'scored battle')}.")
    for line in conclusion(found):
        page.text(line)
    for note in ["The run was interrupted."] * results.end.interrupted + found.notes:
        page.warning(note)
    if found.standings:
        _add_ranking(page, found)
        _add_pairings(page, found, results)
    page.heading("What was run")
    bots = {"Bots": ", ".join(experiment.contenders), "Battles of a pairing": results.header.options.battles}
    page.terms(what_was_run(results) | bots)
    return page


def _add_ranking(page: Page, found: League) -> None:
    standings = found.standings
    melee = " In a melee of ten, an average bot has 10." * (found.game == "melee")
    page.heading("Ranking")
    page.terms(
        {
            "APS": f"Average percentage score: the bot's part of all the points in a battle. More is better.{melee}",
            "95% interval": "Where its true APS against these opponents lies, in 19 leagues of 20. The bars show it.",
        }
    )
    page.chart(
        dots_with_intervals(
            [one.name for one in standings],
            [one.aps for one in standings],
            [one.interval for one in standings],
            [PALETTE[0]] * len(standings),
            {"title": {"text": "APS, percent"}, "zeroline": False},
        )
    )
    page.table(*ranking(standings))
    page.terms(
        {
            "survival": "The percentage of rounds in which it, or its team, was the last one standing. More is better.",
            "won": "The opponents that it outscored on average, of those that it met. More is better.",
            "score": "Its points in an average battle. More is better.",
        }
    )


def _add_pairings(page: Page, found: League, results: Results) -> None:
    opponents, _ = matrix(found)
    page.heading("Pairings")
    page.text(
        "Each cell is the row's part of the points that it and the column scored in their battles, in percent. "
        "Above 50, in blue, the row won the pairing. Below 50, in orange, it lost."
    )
    page.chart(_heatmap(found), min_width=150 + CELL_WIDTH * len(opponents))
    page.heading("Each bot's worst opponents")
    page.text(
        "These are where it has most to gain. The line is that of its worst battle with them in the results. "
        f"For built-in bots, gunrack replay {results.path} LINE plays that battle again, to watch."
    )
    rows = [
        [
            short(one.name) * (place == 0),
            short(pairing.opponent),
            f"{pairing.aps:.1f}",
            span(pairing.interval),
            pairing.worst_line,
        ]
        for one in found.standings
        for place, pairing in enumerate([each for each in found.pairings if each.bot == one.name][:WORST_SHOWN])
    ]
    page.table(["bot", "opponent", "APS", "95% interval", "line"], rows)


def _heatmap(found: League) -> dict[str, Any]:
    opponents, cells = matrix(found)
    names = [one.name for one in found.standings]
    return {
        "data": [
            {
                "type": "heatmap",
                "z": cells,
                "text": [["" if aps is None else f"{aps:.1f}" for aps in row] for row in cells],
                "texttemplate": "%{text}",
                "customdata": [[f"{name} against {opponent}" for opponent in opponents] for name in names],
                "hovertemplate": "%{customdata}: %{z:.1f}<extra></extra>",
                "hoverongaps": False,
                "colorscale": [[0, LOST], [0.5, EVEN], [1, WON]],
                "zmin": 0,
                "zmax": 100,
                "showscale": False,
                "xgap": 2,
                "ygap": 2,
            }
        ],
        "layout": {
            "height": 110 + CELL_HEIGHT * len(names),
            "xaxis": label_axis(opponents) | {"side": "top", "showgrid": False},
            "yaxis": label_axis(names) | {"autorange": "reversed", "showgrid": False},
        },
    }
