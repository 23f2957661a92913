import csv
import json
import re

import pytest
from browser import NARROW, assert_fits, opened
from playwright.sync_api import expect
from recorded import EXAMPLES, example_rounds, play_recorded, save, scripted_lines, shoot
from scripted import Tank, drive
from viewed import events_in, game_in

from gunrack.arena.match import play_match
from gunrack.arena.teams import Team
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.cli.view import view
from gunrack.royale.events import BulletFiredEvent, BulletHitBotEvent
from gunrack.royale.messages import GameSetup
from gunrack.royale.reader import Recording
from gunrack.royale.recording import Turn
from gunrack.sparring.catalog import SPARRING

MARKUP = "</script><img src=x onerror=alert(1)>"
CORNERS = EXAMPLES / "test" / "drussgt-vs-corners.battle.gz"


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    """Three rounds of 50 turns."""
    folder = tmp_path_factory.mktemp("scripted")
    tracks = {MARKUP: drive(Tank(100, 100, 0, 8), [(8, 0)] * 49), "still": [Tank(400, 500)] * 50}
    view(save(folder / "a.battle", scripted_lines(tracks, rounds=3)), html=folder / "page.html")
    return folder / "page.html"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The page of a gated bot's own recording beside the observer's, and the recorded turns."""
    folder = tmp_path_factory.mktemp("my battles")
    overrides = ["rack.guns=[head-on,linear,knn]", "policy.gun=knn", "gate.enabled=true", "movement.kind=orbit"]
    report, _ = play_recorded(Brain(load_settings(overrides=overrides), 1), 1, [SPARRING["orbiter"](1)], folder, 2)
    view(report.recording, html=folder / "page.html")
    return folder / "page.html", [line for line in Recording(report.recording) if type(line) is Turn]


def colour_at(page, x, y):
    return page.evaluate(
        """([x, y]) => {
            const field = document.getElementById("field");
            const scale = field.width / 800;
            return [...field.getContext("2d").getImageData(x * scale, (600 - y) * scale, 1, 1).data];
        }""",
        [x, y],
    )


def expect_place(page, round_number, turn):
    expect(page.locator("#player")).to_have_attribute("data-round", str(round_number))
    expect(page.locator("#turn")).to_have_text(re.compile(f"^turn {turn} of"))


def table(page, selector):
    return page.eval_on_selector_all(
        f"{selector} tr", "rows => rows.map(row => [...row.cells].map(c => c.textContent))"
    )


def test_the_controls_step_across_rounds_and_play_again_from_the_end(scripted):
    with opened(scripted) as page:
        expect_place(page, 1, 1)
        expect(page.locator("#tanks td").first).to_have_text(MARKUP)
        page.fill("#scrub", "25")
        expect_place(page, 1, 26)
        assert colour_at(page, 300 - 8, 100 - 8) == [0x3B, 0x82, 0xF6, 255]
        assert colour_at(page, 100 - 8, 100 + 8)[3] == 0
        page.fill("#scrub", "49")
        page.click("#forward")
        expect_place(page, 2, 1)
        page.click("#back")
        expect_place(page, 1, 50)
        page.select_option("#speed", "1000")
        page.click("#play")
        expect_place(page, 3, 50)
        expect(page.locator("#play")).to_have_text("Play")
        page.select_option("#speed", "3")
        page.click("#play")
        expect(page.locator("#player")).to_have_attribute("data-round", "1")
        expect(page.locator("#play")).to_have_text("Pause")


@pytest.mark.parametrize("focused", ["#round", "#speed", "#scrub", "#forward"])
def test_the_keys_work_wherever_the_focus_is(scripted, focused):
    with opened(scripted, fragment="#round=2&turn=5") as page:
        expect_place(page, 2, 5)
        page.select_option("#speed", "3")
        page.focus(focused)
        for key in ("ArrowRight", "Shift+ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        expect_place(page, 2, 15)
        expect(page.locator("#speed")).to_have_value("3")
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text("Pause")


def test_a_reload_and_a_link_keep_the_place(scripted):
    with opened(scripted) as page:
        page.get_by_role("link", name="Round 3").click()
        expect_place(page, 3, 1)
        page.fill("#scrub", "19")
        page.locator("#tanks button").nth(1).click()
        page.wait_for_function("() => location.hash === '#round=3&turn=20&tank=2'")
        page.reload()
        expect_place(page, 3, 20)
        expect(page.locator("#tanks [aria-pressed=true]")).to_have_text("still")


def test_the_keyboard_finds_every_hit_on_the_bot_and_shows_its_bullet(own):
    path, turns = own
    me = game_in(path)["me"]
    hits = [
        (turn.tick.round_number, event)
        for turn in turns
        for event in turn.tick.events
        if type(event) is BulletHitBotEvent and event.victim_id == me
    ]
    assert {number for number, _ in hits} == {1, 2}
    with opened(path, NARROW, dark=True) as page:
        expect(page.locator("#kind option").first).to_have_text(f"hits taken ({len(hits)})")
        expect(page.locator("[data-kind='hits taken'] path")).to_have_count(sum(number == 1 for number, _ in hits))
        for number, hit in hits:
            page.keyboard.press("n")
            expect_place(page, number, hit.turn_number)
            expect(page.locator("#headline")).to_have_text("A bullet of orbiter")
            expect(page.locator("#story")).to_contain_text(
                f"in turn {hit.turn_number}, for {round(hit.damage, 1):g} energy"
            )
        page.keyboard.press("p")
        expect(page.locator("#place")).to_have_text(f"{len(hits) - 1} of {len(hits)}")
        assert_fits(page)
        page.keyboard.press("Escape")
        expect(page.locator("#explanation")).to_be_hidden()


def test_a_bots_own_page_shows_its_aims_confidence_decisions_and_hit_rates(own):
    path, turns = own
    last_round = [turn for turn in turns if turn.tick.round_number == 2]
    held = next(index for index, turn in enumerate(last_round) if turn.hold == "gate" and turn.aimed)
    with opened(path, fragment=f"#round=2&turn={held + 1}") as page:
        expect(page.locator("#status")).to_contain_text("held by the gate")
        expect(page.locator("#status")).to_contain_text(f"confidence {last_round[held - 1].aimed.confidence:.3g}")
        head_on, _, knn = table(page, "#guns")
        assert head_on[:3] == ["head-on", "0.0°", ""]
        assert 0 < float(knn[2]) <= 1
        assert 0 < float(knn[3]) < 100
        expect(page.locator("#guns .firing td").first).to_have_text("knn")
        gate_row = page.locator(".table tr", has_text="held by the gate").locator("td").last
        expect(gate_row).to_have_text(str(sum(turn.hold == "gate" for turn in turns)))

        page.locator("#guns button").first.press("Enter")
        expect(page.locator("#guns [aria-pressed=true]")).to_have_text(["head-on", "knn"])
        expect(page.locator("#rates path[style*='--gun'] title")).to_have_text(["head-on", "knn"])
        chart, cursor = (page.locator(each).bounding_box() for each in ("#rates", "#rate-lanes .cursor i"))
        share = (len(turns) - len(last_round) + held + 1) / len(turns)
        assert cursor["x"] == pytest.approx(chart["x"] + share * chart["width"], abs=3)
        page.locator("#rates").click(position={"x": 5, "y": 5})
        expect(page.locator("#player")).to_have_attribute("data-round", "1")


def test_which_guns_would_have_hit_with_a_real_shot_is_what_the_range_counts(tmp_path):
    file, guns = save(tmp_path / "a.battle", example_rounds(3, 6, CORNERS)), ["head-on", "linear", "knn"]
    view(file, html=tmp_path / "page.html", guns=guns)
    shoot(file, *guns, target="DrussGT", rows=tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open() as rows:
        hit = {
            (int(r["round"]), int(r["tick"]) + 2, float(r["power"]), r["gun"]): r["hit"] for r in csv.DictReader(rows)
        }
    recording = Recording(file)
    shots = [
        (tick.round_number, tick.turn_number, event.bullet.power)
        for tick in recording
        for event in getattr(tick, "events", ())
        if type(event) is BulletFiredEvent and recording.names[event.bullet.owner_id] == "Corners"
    ]
    outcomes = []
    with opened(tmp_path / "page.html") as page:
        page.get_by_role("button", name="Corners").click()
        page.select_option("#kind", "shots")
        for shot in shots:
            page.keyboard.press("n")
            expect_place(page, *shot[:2])
            if (*shot, "knn") in hit:
                outcomes += [(row[3] == "hit", hit[*shot, row[0]] == "1") for row in table(page, "#guns")]
    assert set(outcomes) == {(True, True), (False, False)}


def test_a_twin_duel_shows_its_teams_deaths_winners_and_score(tmp_path):
    teams = [
        Team(name, (SPARRING[bot](1), SPARRING[bot](2)))
        for name, bot in (("Reds", "linear"), ("Ducks", "sitting-duck"))
    ]
    lines = []
    play_match(teams, GameSetup(number_of_rounds=2), 1, lambda message: lines.append(message.to_json()))
    view(save(tmp_path / "a.battle", lines), html=(path := tmp_path / "page.html"), guns=["head-on"])
    colours = {tank["name"]: tank["colour"] for tank in game_in(path)["tanks"]}
    assert colours["linear"] == colours["linear (2)"] != colours["sitting-duck"] == colours["sitting-duck (2)"]
    with opened(path, NARROW) as page:
        expect(page.locator("h1")).to_have_text("Reds vs Ducks")
        assert [row[1] for row in table(page, "#rounds tbody")] == ["Reds", "Reds"]
        best = json.loads(lines[-1])["results"][0]
        assert table(page, ".table tbody")[2][:2] == ["Reds", f"{best['totalScore']:,}"]
        page.select_option("#kind", "deaths")
        page.click("#next")
        expect_place(page, *events_in(path, "death")[0][:2])
        assert [row[1] for row in table(page, "#tanks")].count("dead") == 1
        assert_fits(page)


def test_a_tank_that_is_not_scanned_is_not_called_dead(tmp_path):
    report, observed = play_recorded(SPARRING["linear"](1), 1, [SPARRING["circler"](1)], tmp_path)
    observed.unlink()
    lines = [json.loads(line) for line in report.recording.read_text().splitlines()]
    for line in (*lines[1:21], *lines[41:51]):
        line["tick"]["events"] = []
    view(save(report.recording, map(json.dumps, lines)), html=tmp_path / "page.html", guns=["head-on"])
    with opened(tmp_path / "page.html") as page:
        for turn, state in ((20, "not seen yet"), (40, ""), (47, "unseen for 7")):
            expect_place(page, 1, r"\d+")
            page.fill("#scrub", str(turn - 1))
            assert table(page, "#tanks")[1][1] == state
