import base64
import json
import math
import re
import webbrowser
import zlib
from pathlib import Path

import pytest
from browser import opened
from playwright.sync_api import expect
from recorded import RAMFIRE, example_rounds, play_recorded, save, scripted_lines
from scripted import Tank, drive

from gunrack.bot.brain import Brain
from gunrack.bot.settings import BotSettings
from gunrack.cli.view import view
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording
from gunrack.royale.recording import Turn
from gunrack.sparring.catalog import SPARRING

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The page of a gated bot's own recording, and the recorded turns."""
    folder = tmp_path_factory.mktemp("my battles")
    table = {
        "rack": {"guns": ["head-on", "linear", "knn"]},
        "policy": {"kind": "only", "gun": "knn"},
        "gate": {"enabled": True},
        "movement": {"kind": "orbit"},
    }
    play_recorded(Brain(BotSettings.model_validate(table), 1), 1, [SPARRING["orbiter"](1)], folder, rounds=2)
    (file,) = folder.glob("*.jsonl")
    view(file, html=folder / "page.html")
    return folder / "page.html", [line for line in Recording(file) if type(line) is Turn]


def reels(page):
    game = json.loads(re.search(r'id="game">(.*?)</script>', page.read_text(encoding="utf-8"))[1])
    return [json.loads(zlib.decompress(base64.b64decode(reel["content"]))) for reel in game["reels"]]


def colour_at(page, x, y):
    return page.evaluate(
        """([x, y]) => {
            const field = document.getElementById("field");
            const scale = field.width / 800;
            return [...field.getContext("2d").getImageData(x * scale, (600 - y) * scale, 1, 1).data];
        }""",
        [x, y],
    )


def test_every_bullet_is_played_where_the_server_had_it(tmp_path):
    view(RAMFIRE, html=tmp_path / "page.html")
    played = []
    for reel in reels(tmp_path / "page.html"):
        for index in range(len(reel["frames"])):
            for bullet in (bullet for bullet in reel["bullets"] if bullet["first"] <= index <= bullet["last"]):
                flown, heading = (index - bullet["first"]) * bullet["speed"], math.radians(bullet["direction"])
                played += [bullet["x"] + flown * math.cos(heading), bullet["y"] + flown * math.sin(heading)]
    bullets = [
        b for m in Recording(RAMFIRE) for b in sorted(getattr(m, "bullet_states", []), key=lambda b: b.bullet_id)
    ]
    assert len(played) > 1000
    assert played == pytest.approx([value for bullet in bullets for value in (bullet.x, bullet.y)], abs=0.2)


def test_the_controls_play_step_scrub_and_choose_a_round(tmp_path):
    tracks = {MARKUP: drive(Tank(100, 100, 0, 8), [(8, 0)] * 49), "still": [Tank(400, 500)] * 50}
    view(save(tmp_path / "a.battle", scripted_lines(tracks, rounds=3)), html=tmp_path / "page.html")
    with opened(tmp_path / "page.html") as page:
        turn = page.locator("#turn")
        expect(turn).to_have_text("turn 1 of 50")
        expect(page.locator("#tanks td").first).to_have_text(MARKUP)
        page.fill("#scrub", "25")
        expect(turn).to_have_text("turn 26 of 50")
        assert colour_at(page, 300 - 8, 100 + 8) == [0x3B, 0x82, 0xF6, 255]
        assert colour_at(page, 100 - 8, 100 + 8)[3] == 0
        page.click("#forward")
        page.keyboard.press("ArrowRight")
        page.click("#back")
        expect(turn).to_have_text("turn 27 of 50")
        page.select_option("#round", label="Round 2")
        expect(turn).to_have_text("turn 1 of 50")
        page.select_option("#speed", "1000")
        page.click("#play")
        expect(page.locator("#player")).to_have_attribute("data-round", "3", timeout=60_000)
        expect(page.locator("#play")).to_have_text("Play", timeout=60_000)
        expect(turn).to_have_text("turn 50 of 50")


def test_a_bots_own_page_shows_its_aims_confidence_decisions_and_hit_rates(own):
    path, turns = own
    last_round = [turn for turn in turns if turn.tick.round_number == 2]
    held = next(index for index, turn in enumerate(last_round) if turn.hold == "gate" and turn.aimed)
    with opened(path) as page:
        expect(page.locator("#player")).to_have_attribute("data-round", "1")
        page.select_option("#round", label="Round 2")
        expect(page.locator("#player")).to_have_attribute("data-round", "2")
        page.fill("#scrub", str(held))
        expect(page.locator("#decision")).to_contain_text("held by the gate")
        expect(page.locator("#decision")).to_contain_text(f"confidence {last_round[held - 1].aimed.confidence:.3g}")
        head_on, _, knn = (row.locator("td").all_inner_texts() for row in page.locator("#guns tr").all())
        assert head_on[:3] == ["head-on", "0.0°", ""]
        assert 0 < float(knn[2]) <= 1
        assert 0 < float(knn[3]) < 100
        expect(page.locator("#guns .firing td").first).to_have_text("knn")
        expect(page.locator(".key label")).to_have_text(["head-on", "linear", "knn"])
        gate_row = page.locator(".table tr", has_text="held by the gate").locator("td").last
        expect(gate_row).to_have_text(str(sum(turn.hold == "gate" for turn in turns)))


def test_the_page_holds_every_recorded_shot_beside_the_replayed_confidence(own):
    frames = [frame for reel in reels(own[0]) for frame in reel["frames"]]
    assert [frame["turn"] for frame in frames] == [turn.tick.turn_number for turn in own[1]]
    shots = [(frame, turn.aimed) for frame, turn in zip(frames, own[1], strict=True) if turn.aimed]
    assert len(shots) > 50
    for frame, shot in shots:
        assert frame["shot"][2] == pytest.approx(shot.angle, abs=0.01)
    confidences = [(frame["confidences"][2], shot.confidence) for frame, shot in shots]
    assert sum(shown == pytest.approx(real, rel=0.25) for shown, real in confidences) > 0.9 * len(shots)


def test_without_html_the_page_goes_to_a_browser(tmp_path, monkeypatch, capsys):
    opened_urls = []
    monkeypatch.setattr(webbrowser, "open", opened_urls.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    view(save(tmp_path / "a.battle", example_rounds(1, 1)))
    printed = capsys.readouterr()
    assert opened_urls == [Path(printed.out.strip()).as_uri()]
    assert len(reels(Path(printed.out.strip()))) == 1
    assert "before the game's end" in " ".join(printed.err.split())


def test_what_cannot_be_played_is_refused_with_the_cause(tmp_path):
    lines = example_rounds(1, 1)
    file, page = save(tmp_path / "a.battle", lines), tmp_path / "page.html"
    with pytest.raises(GunrackError, match="must end in"):
        view(file, html=file)
    assert file.read_text().splitlines() == lines
    with pytest.raises(GunrackError, match="observer's"):
        view(file, html=page, guns=["knn"])
    with pytest.raises(GunrackError, match="no tick"):
        view(save(file, lines[:1]), html=page)
    with pytest.raises(GunrackError, match="absent"):
        view(tmp_path / "absent.jsonl", html=page)
    assert not page.exists()
