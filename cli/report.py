"""`gunrack report`, which is also how `ab` and `league` end."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..royale.errors import GunrackError
from .common import JsonOption, check_page, note, print_json, print_table, printable
from .running import HtmlOption, MetricName

if TYPE_CHECKING:
    from ..lab.ab.report import Report
    from ..lab.league.standings import League
    from ..lab.runner.results import Results


def report(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="The file of an A/B or a league, of any release.")],
    metric: Annotated[
        MetricName | None,
        typer.Option(
            "--metric",
            metavar="|".join(MetricName),
            case_sensitive=False,
            help="Judge an A/B by this, not by the run's own.",
        ),
    ] = None,
    html: HtmlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print and draw a stored A/B or league, without playing."""
    from ..lab.runner.results import read_results

    check_page(html, [results], "results")
    stored = read_results(results)
    if metric and stored.header.experiment.command != "ab":
        raise GunrackError(f"--metric is for an A/B, and {results} is a league")
    if metric:
        stored.header.options = stored.header.options.model_copy(update={"metric": metric.value, "early_stop": False})
    elif stored.header.format == 1:
        note("results of this age do not say which metric was asked for: showing share, which --metric changes")
    show(stored, as_json, html)


def show(stored: "Results", as_json: bool, html: Path | None) -> None:
    found: Report | League
    if stored.header.experiment.command == "ab":
        from ..lab.ab import report as ab

        found = ab.report(ab.paired_results(stored))
    else:
        from ..lab.league.standings import league

        found = league(stored.header.experiment, stored.battles)
    if html:  # first, or a pipe that closes early would cost the page
        _write_page(html, stored, found)
    end = stored.end
    if as_json:
        print_json(found.model_dump(mode="json") | end.model_dump(exclude={"type"}) | {"results": str(stored.path)})
    else:
        print_findings(stored, found)
        print(printable(f"{end.turns:,} turns at {end.turns_per_s:,.0f} a second. Results are in {stored.path}"))
    if (
        not found.battles
        and not end.interrupted
        and (void := next((one.void for one in stored.battles if one.void), None))
    ):
        raise GunrackError(f"no battle could be scored: {void}")


def print_findings(stored: "Results", found: "Report | League") -> None:
    from ..lab.ab import report as ab
    from ..lab.league import report as league
    from ..lab.runner.words import counted

    if isinstance(found, ab.Report):
        if found.battles:
            print_table(*ab.table(found), "A: {}  |  B: {}".format(*ab.arm_names(stored)))
        lines = ab.conclusion(found, stored.resumable)
    else:
        if found.standings:
            print_table(
                *league.ranking(found.standings),
                f"{found.game}, {counted(stored.header.experiment.rounds, 'round')} a battle",
            )
        if 0 < len(found.standings) <= league.MOST_COLUMNS:
            print_table(*league.pairings(found), "APS in each pairing")
        lines = league.conclusion(found)
    for line in (*found.notes, *lines):
        print(printable(line))


def _write_page(path: Path, stored: "Results", found: "Report | League") -> None:
    from ..lab.ab.page import ab_page
    from ..lab.league.page import league_page
    from ..lab.league.standings import League

    (league_page(stored, found) if isinstance(found, League) else ab_page(stored, found)).write(path)
