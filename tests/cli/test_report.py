import errno
import json
from pathlib import Path

import pytest
from ab_support import ended, experiment
from browser import NARROW, assert_fits, opened, wait_for_charts
from typer.testing import CliRunner

from gunrack.cli.main import app
from gunrack.lab.ab.paired import PairedResults
from gunrack.lab.league.schedule import LeagueSchedule
from gunrack.lab.runner.experiment import Experiment, Header, Options
from gunrack.lab.runner.results import End, append
from gunrack.royale.errors import GunrackError

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "ab.jsonl"
HOSTILE = "</script><img src=x onerror=alert(1)><a href='x'>a</a>"


def report(*arguments):
    return CliRunner().invoke(app, ["report", *map(str, arguments)], catch_exceptions=False).stdout


def stored(folder, plan, battles, value_of):
    options = Options(battles=battles, early_stop=True)
    schedule = (PairedResults if plan.command == "ab" else LeagueSchedule)(plan, options)
    header = Header(
        command_line=f"gunrack {plan.command} x y --set orbit.distance=321", options=options, experiment=plan
    )
    append(path := folder / "results.jsonl", header)
    while battle := schedule.next_battle():
        schedule.add(battle := ended(battle, value_of(battle)))
        append(path, battle)
    append(path, End(turns=0, turns_per_s=0, interrupted=False))
    return path


def test_the_page_is_written_though_standard_output_is_closed(tmp_path, monkeypatch):
    def closed(*_):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr("gunrack.cli.report.print_json", closed)
    CliRunner().invoke(app, ["report", str(RELEASED), "--json", "--html", str(tmp_path / "ab.html")])
    assert "Is B better than A?" in (tmp_path / "ab.html").read_text(encoding="utf-8")


def ab_page(folder, battles, lead):
    plan = experiment([HOSTILE, "rammer"], rounds=17, seed=4242)
    path = stored(folder, plan, battles, lambda battle: 40 + (battle.bots[0] == "B") * (lead + battle.number % 2))
    report(path, "--html", folder / "ab.html")
    return folder / "ab.html"


@pytest.mark.parametrize("metric", ["share", "hit-rate"])
def test_the_results_of_0_1_0_are_reported_whole(metric, tmp_path):
    battles = [line for line in map(json.loads, RELEASED.read_text().splitlines()) if "scores" in line]
    a, b = ([one["scores"][metric.replace("-", "_")] for one in battles if one["arm"] == arm] for arm in "AB")
    found = json.loads(report(RELEASED, "--json", f"--metric={metric}", "--html", tmp_path / "old.html"))
    assert found["battles"] * len(found["opponents"]) == len(a) == len(b)
    assert found["difference"] == pytest.approx((sum(b) - sum(a)) / len(a))
    assert (found["turns"], found["interrupted"]) == (sum(one["turns"] for one in battles), False)
    assert f"B minus A in {metric}" in (tmp_path / "old.html").read_text(encoding="utf-8")


def test_two_copies_of_a_bot_are_told_apart_by_their_folders(tmp_path):
    bots = {"A": {"name": "Mine", "folder": "/old/Mine"}, "B": {"name": "Mine", "folder": "/bots/Mine"}}
    assert "A: /old/Mine  |  B: /bots/Mine" in report(stored(tmp_path, experiment(bots=bots), 1, lambda _: 50))


def test_an_ab_page_says_what_was_run_and_draws_the_interval_of_a_run_that_stops_at_seven(tmp_path):
    with opened(ab_page(tmp_path, 30, lead=30), width=NARROW, dark=True) as page:
        assert_fits(page)
        text = page.inner_text("body")
        assert all(
            fact in text for fact in ("B is better", "after 7 battles", "orbit.distance=321", "17", "4242", HOSTILE)
        )
        assert "band" not in text
        assert page.locator(".chart").first.locator(".js-line").last.bounding_box()["height"] > 20
        assert page.locator("img, a").count() == 0


@pytest.mark.parametrize(("battles", "banded"), [(3, False), (12, True)])
def test_an_ab_page_speaks_of_a_band_only_if_it_draws_one(tmp_path, battles, banded):
    with opened(ab_page(tmp_path, battles, lead=0)) as page:
        wait_for_charts(page)
        drawn = any(fill.bounding_box()["width"] > 50 for fill in page.locator(".js-fill").all())
        assert ("band" in page.inner_text("body"), drawn) == (banded, banded)


@pytest.mark.parametrize("plan", [experiment(), Experiment(command="league", contenders=["a", "b"], rounds=1)])
def test_a_run_of_void_battles_draws_no_result(tmp_path, plan):
    with pytest.raises(GunrackError, match="no battle could be scored: crash"):
        report(stored(tmp_path, plan, 5, lambda _: None), "--html", tmp_path / "void.html")
    page = (tmp_path / "void.html").read_text(encoding="utf-8")
    assert ("No result" in page, ": crash" in page, "<figure" in page) == (True, True, False)


def test_a_leagues_page_has_the_ranking_the_matrix_and_the_worst_opponents_on_a_phone(tmp_path):
    names = [HOSTILE, *(f"bot {letter}" for letter in "bcdefgh")]
    plan = Experiment(command="league", contenders=names, rounds=35)
    path = stored(
        tmp_path, plan, 2, lambda battle: 50 + 5 * (names.index(battle.bots[1]) - names.index(battle.bots[0]))
    )
    report(path, "--html", tmp_path / "league.html")
    with opened(tmp_path / "league.html", width=NARROW, dark=True) as page:
        assert_fits(page)
        ranking, worst = (table.locator("tbody tr") for table in page.locator("table").all())
        assert ranking.last.locator("td, th").all_inner_texts()[:2] == ["8 bot h", "30.00"]  # 15, 20 ... 45
        assert worst.nth(3).locator("td, th").all_inner_texts()[::2][:2] == ["bot b", "45.0"]
        cells = [cell for cell in page.locator(".heatmap-label text").all_text_contents() if cell]
        assert (len(cells), min(cells), max(cells)) == (8 * 7, "15.0", "85.0")
        assert page.locator("img, a").count() == 0
        ink = "text => getComputedStyle(text).fill"
        assert page.locator(".heatmap-label text").last.evaluate(ink) == page.locator(".ytick text").last.evaluate(ink)
        scroller = page.locator(".chart").last.locator("..")
        for _ in range(5):
            if not scroller.evaluate("box => box === document.activeElement"):
                page.keyboard.press("Tab")
        page.keyboard.press("ArrowRight")
        page.wait_for_function("() => document.activeElement.scrollLeft > 0")
