import json
import math
import re
import shutil
import webbrowser
from pathlib import Path

import pytest
from recorded import QUITTER, RAMFIRE, example_rounds, play_recorded, save
from viewed import events_in, game_in, layers

from gunrack.arena.match import Team, play_match
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.cli.view import view
from gunrack.royale.errors import GunrackError
from gunrack.royale.geometry import relative_angle
from gunrack.royale.messages import GameSetup
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING


def viewed(file, **options):
    view(file, html=(page := file.with_name(f"{file.name}.html")), **options)
    return page


def alone(file, folder):
    """Away from the observer's file."""
    (folder / "alone").mkdir()
    return Path(shutil.copy(file, folder / "alone"))


def test_every_bullet_is_played_where_the_server_had_it(tmp_path):
    view(RAMFIRE, html=tmp_path / "page.html")
    rounds, compared = layers(tmp_path / "page.html", "recorded"), 0
    for tick in Recording(RAMFIRE):
        for state in getattr(tick, "bullet_states", ()):
            bullet = rounds[tick.round_number - 1]["bullets"][str(state.bullet_id)]
            flown, heading = (
                (tick.turn_number - bullet["fired"] + 1) * bullet["speed"],
                math.radians(bullet["direction"]),
            )
            played = bullet["x"] + flown * math.cos(heading), bullet["y"] + flown * math.sin(heading)
            assert math.dist(played, (state.x, state.y)) < 0.05
            assert tick.turn_number <= bullet.get("end", math.inf)
            compared += 1
    assert compared > 1000


def test_the_firing_guns_dot_lies_on_its_own_bullet_whatever_the_power(tmp_path):
    settings = load_settings(overrides=["rack.guns=[head-on,knn]", "policy.gun=knn", "movement.kind=orbit"])
    report, _ = play_recorded(Brain(settings, 1), 1, [SPARRING["oscillator"](1)], tmp_path, rounds=2)
    page = viewed(report.recording)
    shots = [
        (recorded["bullets"][id_], shot)
        for recorded, aims in zip(layers(page, "recorded"), layers(page, "aims"), strict=True)
        for id_, shot in aims["shots"].items()
    ]
    assert len(shots) == sum(event[3] == game_in(page)["me"] for event in events_in(page, "shot")) > 10
    assert {bullet["power"] for bullet, _ in shots} - set(settings.rack.powers)
    assert max(abs(relative_angle(shot["angles"][1] - bullet["direction"])) for bullet, shot in shots) < 0.001


def test_without_the_observer_a_hit_is_traced_back_to_its_shot(tmp_path):
    report, _ = play_recorded(SPARRING["oscillator"](1), 1, [SPARRING["linear"](1)], tmp_path, rounds=2)
    options = {"guns": ["head-on"]}
    both, own = viewed(report.recording, **options), viewed(alone(report.recording, tmp_path), **options)
    assert (game_in(both)["seesAll"], game_in(own)["seesAll"]) == (True, False)
    assert events_in(own, "hit", "death") == events_in(both, "hit", "death")
    traced = [
        (bullet, true["bullets"][id_])
        for guessed, true in zip(layers(own, "recorded"), layers(both, "recorded"), strict=True)
        for id_, bullet in guessed["bullets"].items()
        if bullet.get("traced")
    ]
    assert traced
    for bullet, true in traced:
        assert [bullet[key] for key in ("fired", "x", "y")] == pytest.approx(
            [true[key] for key in ("fired", "x", "y")], abs=0.02
        )


def test_the_observers_file_of_another_game_from_the_same_seed_is_not_taken(tmp_path):
    report, observed = play_recorded(SPARRING["circler"](1), 1, [SPARRING["linear"](1)], tmp_path)
    play_recorded(SPARRING["circler"](1), 1, [SPARRING["sitting-duck"](1)], tmp_path / "other")[1].replace(observed)
    assert not game_in(viewed(report.recording, guns=["head-on"]))["seesAll"]


def test_deaths_that_an_old_server_keeps_quiet_are_worked_out(tmp_path):
    opponents = [SPARRING[name](1) for name in ("sitting-duck", "rammer", "linear")]
    settings = load_settings(overrides=["rack.guns=[linear]", "policy.gun=linear"])
    report, observed = play_recorded(Brain(settings, 1), 1, opponents, tmp_path)
    lines = [json.loads(line) for line in report.recording.read_text().splitlines()]
    for tick in (line["tick"] for line in lines if "tick" in line):
        tick["events"] = [event for event in tick["events"] if event["type"] != "BotDeathEvent"]
    quiet = save(alone(report.recording, tmp_path), map(json.dumps, lines))
    last_turn = max(line["tick"]["turnNumber"] for line in lines if "tick" in line)
    true = [event for event in events_in(viewed(observed), "death") if event[1] <= last_turn]
    assert len(true) >= 2
    assert events_in(viewed(quiet), "death") == true


def test_a_skipped_turn_is_an_event_beside_the_observers_too(tmp_path):
    report, _ = play_recorded(SPARRING["circler"](1), 1, [SPARRING["linear"](1)], tmp_path)
    lines = report.recording.read_text().splitlines()
    save(report.recording, [*lines[:8], '{"type":"SkippedTurnEvent","turnNumber":7}', *lines[8:]])
    page = viewed(report.recording, guns=["head-on"])
    assert events_in(page, "skipped") == [(1, 7, "skipped", game_in(page)["me"], None, None)]


def test_without_html_the_page_goes_to_a_browser(tmp_path, monkeypatch, capsys):
    opened_urls = []
    monkeypatch.setattr(webbrowser, "open", opened_urls.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    view(save(tmp_path / "a.battle", example_rounds(1, 1)))
    printed = capsys.readouterr()
    assert opened_urls == [Path(printed.out.strip()).as_uri()]
    assert len(layers(Path(printed.out.strip()), "recorded")) == 1
    assert "before the game's end" in " ".join(printed.err.split())


def test_what_cannot_be_played_is_refused_with_the_cause(tmp_path):
    lines = example_rounds(1, 1)
    file, other, page = save(tmp_path / "a.battle", lines), save(tmp_path / "b.jsonl", lines), tmp_path / "page.html"
    with pytest.raises(GunrackError, match="must end in"):
        view(file, html=other)
    assert other.read_text().splitlines() == lines
    with pytest.raises(GunrackError, match="no tick"):
        view(save(file, lines[:1]), html=page)
    with pytest.raises(GunrackError, match="absent"):
        view(tmp_path / "absent.jsonl", html=page)
    assert not page.exists()


def test_a_gun_that_fails_is_named_on_the_page_and_fails_the_command(tmp_path):
    (tmp_path / "gun.py").write_text(QUITTER)
    with pytest.raises(GunrackError, match='"Quitter" failed: AssertionError: tired'):
        viewed(save(tmp_path / "a", example_rounds(1, 1)), guns=[f"{tmp_path / 'gun.py'}:Quitter"])
    assert "Quitter was benched" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_two_teams_of_one_name_are_told_apart_as_winners_and_in_the_score(tmp_path):
    teams = [Team("Twins", (SPARRING[bot](1), SPARRING[bot](2))) for bot in ("sitting-duck", "linear")]
    lines = []
    play_match(teams, GameSetup(number_of_rounds=2), 1, lambda message: lines.append(message.to_json()))
    page = viewed(save(tmp_path / "a.battle", lines)).read_text(encoding="utf-8")
    assert re.findall(r"Round \d</a></td><td>(.*?)</td>", page) == ["Twins (2)"] * 2
    assert re.findall(r">(Twins[^<]*)</t[dh]>", page.partition("Final score")[2]) == ["Twins (2)", "Twins"]
