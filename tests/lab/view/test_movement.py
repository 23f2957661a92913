import json
import math
import re

import numpy as np
import pytest
from browser import opened
from playwright.sync_api import expect
from recorded import play_recorded, save
from viewed import events_in, game_in, layers

from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.cli.view import view
from gunrack.royale.geometry import relative_angle
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING

QUICK = ["rack.guns=[head-on,linear]", "policy.gun=linear"]
PLUGINS = """
from pathlib import Path

from gunrack.guns import Gun
from gunrack.movement.movement import Movement
from gunrack.movement.plan import Plan

class Spinner(Movement):
    def plan(self, world):
        Path(__file__).with_name("ran").touch()
        return Plan(5, 4)

class Wide(Gun):
    def aim(self, scene, aims):
        Path(__file__).with_name("ran").touch()
        aims.angle[:] = scene.bearing + 1
"""


def play(folder, opponent, *overrides, rounds=1):
    brain = Brain(load_settings(overrides=[*QUICK, *overrides]), 1)
    return play_recorded(brain, 1, [SPARRING[opponent](1)], folder, rounds)[0].recording


def warnings_in(page):
    return re.findall(r'class="warning">(.*?)</p>', page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def surfed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("surfed")
    view(file := play(folder, "surfer", "surf.shield=false", rounds=2), html=folder / "page.html")
    return file, folder / "page.html"


def test_the_true_bullets_ride_the_waves_that_the_bot_guessed_and_never_cross_a_shadow(surfed):
    page, me, compared, shadows = surfed[1], game_in(surfed[1])["me"], 0, 0
    assert not warnings_in(page)
    for recorded, movement in zip(layers(page, "recorded"), layers(page, "movement"), strict=True):
        bullets = {bullet["fired"]: bullet for bullet in recorded["bullets"].values() if bullet["owner"] != me}
        for _, fired, expected, x, y, speed, _, _, _, its_shadows in movement["waves"]:
            if not expected:
                bullet, compared = bullets[fired], compared + 1
                assert (x, y, speed) == pytest.approx((bullet["x"], bullet["y"], bullet["speed"]), abs=0.02)
                for low, high in its_shadows:
                    shadows += 1
                    if 0.02 < relative_angle(bullet["direction"] - low) < high - low - 0.02:
                        assert bullet["fate"] != "wall"
    assert min(compared, shadows) > 20


def test_the_bot_drives_along_the_path_that_is_drawn(surfed):
    page, gaps = surfed[1], []
    for recorded, movement in zip(layers(page, "recorded"), layers(page, "movement"), strict=True):
        track = recorded["tracks"][str(game_in(page)["me"])]
        for turn, points in movement["paths"]:
            if len(points) > 2 and (then := track.get(str(turn + movement["turnsPerPoint"]))):
                gaps.append(math.dist(points[1], then[:2]))
    assert len(gaps) > 20
    assert np.median(gaps) < 1


def test_each_hit_on_the_bot_shows_what_the_bot_expected(surfed):
    path = surfed[1]
    hits = [event for event in events_in(path, "hit") if event[3] == game_in(path)["me"]]
    assert hits
    with opened(path) as page:
        expect(page.locator("#status")).to_contain_text("the shield is down")
        for count in range(1, len(hits) + 1):
            page.click("#next")
            expect(page.locator("#place")).to_have_text(f"{count} of {len(hits)}")
            expect(page.locator("#story")).to_contain_text(f"in turn {hits[count - 1][1]}, for")
            expect(page.locator("#story")).to_contain_text(re.compile(r"most expected it at .* risk .* at [\d.]+%"))
            expect(page.locator("#angles .danger")).to_have_count(1)
        page.keyboard.press("Shift+ArrowLeft")
        page.keyboard.press("Escape")
        red_pixels = """() => {
            const {data} = field.getContext("2d").getImageData(0, 0, field.width, field.height);
            const isRed = (at) => data[at] > 200 && data[at + 1] < 90 && data[at + 2] < 95 && data[at + 3] > 100;
            return data.filter((_, at) => at % 4 === 0 && isRed(at)).length;
        }"""
        assert page.evaluate(red_pixels) > 300
        page.get_by_role("button", name="enemy waves").click()
        assert page.evaluate(red_pixels) == 0


def test_the_shields_state_and_its_shots_are_shown(tmp_path):
    view(file := play(tmp_path, "orbiter"), html=(path := tmp_path / "page.html"))
    parry = next(line for line in Recording(file) if getattr(line, "fired", None) and line.fired.gun == "shield")
    with opened(path, fragment=f"#round=1&turn={parry.tick.turn_number}") as page:
        expect(page.locator("#status")).to_contain_text("the shield is up")
        page.select_option("#kind", "shots")
        page.click("#next")
        expect(page.locator("#story")).to_contain_text("The shield fired it")


def test_other_settings_or_other_code_than_played_are_said_to_differ(surfed, tmp_path):
    view(surfed[0], html=(page := tmp_path / "page.html"), overrides=["movement.kind=orbit"])
    assert "the bot moves differently" in warnings_in(page)[0]
    lines = [json.loads(line) for line in surfed[0].read_text().splitlines()]
    lines[60]["intent"]["turnRate"] += 1
    view(save(tmp_path / "edited.jsonl", map(json.dumps, lines)), html=page)
    assert re.search(r"moves differently in 1 of [\d,]+ turns, first in round 1, turn 60\.", warnings_in(page)[0])


def test_a_file_that_the_recording_names_is_run_only_if_the_user_names_it(tmp_path):
    (source := tmp_path / "mine.py").write_text(PLUGINS)
    movement, gun, page = f"movement.kind={source}:Spinner", f"{source}:Wide", tmp_path / "page.html"
    file = play(tmp_path, "linear", movement, f"rack.guns=[{json.dumps(gun)}]", "policy.gun=Wide")
    (tmp_path / "ran").unlink()
    view(file, html=page)
    assert not (tmp_path / "ran").exists()
    assert f"only if you give --set {movement}" in warnings_in(page)[0]
    view(file, html=page, overrides=[movement], guns=[gun])
    assert (tmp_path / "ran").exists()
    assert not warnings_in(page)
