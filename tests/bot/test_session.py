import json
from xml.etree import ElementTree

import pytest
from server_script import drain, feed, game_texts, small_brain

from gunrack.bot.report import gun_tallies
from gunrack.bot.session import Session
from gunrack.bot.settings import BotSettings
from gunrack.guns.racks import Racks
from gunrack.royale.reader import MESSAGE
from gunrack.royale.recording import Header, Turn
from gunrack.sparring.catalog import SPARRING
from gunrack.world.world import World

FAULTY_GUNS = """
import math
from gunrack.guns import Gun

class Raises(Gun):
    def aim(self, scene, aims):
        aims.angle[:] = 1 // max(60 - int(scene.turn), 0)

class NotANumber(Gun):
    def aim(self, scene, aims):
        aims.angle[:] = math.nan
"""


def lines_of(report):
    return [MESSAGE.validate_json(line) for line in report.recording.read_text().splitlines()]


def turns_of(report):
    return [line for line in lines_of(report) if isinstance(line, Turn)]


def changed(text, change):
    message = json.loads(text)
    change(message)
    return json.dumps(message, indent=1)


@pytest.mark.parametrize("opponents", [1, 3])
def test_replaying_a_recording_gives_the_live_counts(tmp_path, opponents):
    session = Session(small_brain(), record_dir=tmp_path)
    feed(session, game_texts(rounds=2, opponents=opponents))
    (report,) = session.reports
    header = lines_of(report)[0]
    settings = BotSettings.model_validate(header.settings)
    world = World(header.start, settings.rack.powers)
    racks = Racks(settings, world, header.seed)
    for turn in turns_of(report):
        world.observe(turn.tick)
        racks.learn()
        world.launch_waves(world.next_position(turn.intent.target_speed))
        racks.aim()
    assert report.guns["linear"].samples > 0
    assert gun_tallies(racks.values()) == report.guns
    assert (report.finished, report.rounds, report.score, report.faults) == (True, 2, 7, 0)


def test_a_recording_holds_each_tick_as_received_its_intent_and_the_reason_for_it(tmp_path):
    start, *ticks, round_end, game_end = game_texts()
    ticks = [changed(tick, lambda message: message.update(weather="fog")) for tick in ticks]
    session = Session(small_brain(), seed=5, record_dir=tmp_path)
    _, *intents = feed(session, [start, *ticks, round_end, game_end])
    header, *turns, round_line, game_line = map(json.loads, session.reports[0].recording.read_text().splitlines())
    assert (header["format"], header["seed"], header["start"]) == (1, 5, json.loads(start))
    assert [turn["tick"] for turn in turns] == [json.loads(tick) for tick in ticks]
    assert [turn["intent"] for turn in turns] == intents
    assert all(("fired" in turn) == (turn["intent"]["firepower"] > 0) != ("hold" in turn) for turn in turns)
    assert any("fired" in turn for turn in turns)
    assert [round_line, game_line] == [json.loads(round_end), json.loads(game_end)]


def test_a_bot_that_falls_behind_feeds_and_records_every_tick_and_answers_the_newest(tmp_path):
    start, *ticks, round_end, game_end = game_texts()
    prompt, behind = Session(small_brain()), Session(small_brain(), record_dir=tmp_path)
    intents = feed(prompt, game_texts())
    feed(behind, [start])
    for text in (*ticks, '{"type":"SkippedTurnEvent","turnNumber":9}', round_end, game_end):
        behind.receive(text)
    assert drain(behind) == intents[-1:]
    assert behind.reports[0].guns == prompt.reports[0].guns
    assert behind.reports[0].skipped == 1
    assert [turn.sent for turn in turns_of(behind.reports[0])] == [False] * (len(ticks) - 1) + [True]


def test_a_new_game_in_mid_round_starts_afresh_in_a_file_of_its_own(tmp_path):
    session = Session(small_brain(), record_dir=tmp_path)
    feed(session, game_texts()[:80])
    assert feed(session, game_texts()) == feed(Session(small_brain()), game_texts())
    cut_short, whole = session.reports
    assert (cut_short.finished, whole.finished) == (False, True)
    assert (len(turns_of(cut_short)), len(turns_of(whole))) == (79, 120)


def test_unknown_and_malformed_messages_change_nothing(caplog):
    start, *rest = game_texts()
    noise = ['{"type":"TeamMessageEvent"}', "{", "[]", '{"type":"TickEventForBot"}', "[" * 10_000]
    noisy = [rest[0], *noise, start, *(text for real in rest for text in (real, *noise))]
    assert feed(Session(small_brain()), noisy) == feed(Session(small_brain()), game_texts())
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda tick: tick.update(turnNumber=2**31 - 1),
        lambda tick: tick["botState"].update(gunHeat=1e300),
        lambda tick: tick["events"][0].update(x=-1e9),
        lambda tick: tick["events"][0].update(scannedBotId=2**63),
    ],
)
def test_a_tick_that_no_game_could_bring_is_ignored(change, caplog):
    texts = game_texts()
    spoiled = [*texts[:20], changed(texts[20], change), *texts[20:]]
    assert feed(Session(small_brain()), spoiled) == feed(Session(small_brain()), texts)
    assert "ignoring a" in caplog.text


def test_a_bot_plays_on_after_dying_in_melee_with_no_more_ticks_that_round():
    texts = game_texts(rounds=2, opponents=3)
    round_end = next(index for index, text in enumerate(texts) if "RoundEnded" in text)
    session = Session(small_brain())
    replies = feed(session, texts[:60] + texts[round_end:])
    assert (session.reports[0].finished, session.reports[0].faults) == (True, 0)
    assert any(reply["firepower"] for reply in replies[60:])


def test_faulty_guns_are_benched_and_counted_while_the_bot_fights_on(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY_GUNS)
    guns = f"rack.guns=[linear, {tmp_path}/faulty.py:Raises, {tmp_path}/faulty.py:NotANumber]"
    session = Session(small_brain(guns), record_dir=tmp_path)
    feed(session, game_texts())
    assert session.reports[0].faults == 2
    assert {turn.fired.gun for turn in turns_of(session.reports[0])[70:] if turn.fired} == {"linear"}


def test_a_turn_on_which_the_brain_raises_is_answered_and_counted(caplog):
    player = SPARRING["linear"](0)
    answer = player.answer
    player.answer = lambda tick: 1 / 0 if tick.turn_number in (5, 6) else answer(tick)
    session = Session(player)
    assert len(feed(session, game_texts())) == 121
    assert session.reports[0].faults == 2
    assert caplog.text.count("ZeroDivisionError") == 1


def test_a_sparring_bots_recording_has_no_settings(tmp_path):
    session = Session(SPARRING["linear"](0), record_dir=tmp_path)
    feed(session, game_texts())
    header = lines_of(session.reports[0])[0]
    assert isinstance(header, Header)
    assert (header.name, header.settings) == ("linear", None)


def test_a_folder_that_cannot_be_written_costs_the_recording_and_not_the_game(tmp_path, caplog):
    (tmp_path / "file").touch()
    session = Session(small_brain(), record_dir=tmp_path / "file")
    assert len(feed(session, game_texts())) == 121
    assert (session.reports[0].finished, session.reports[0].recording) == (True, None)
    assert "recording stopped" in caplog.text


@pytest.mark.parametrize("movement", ["surf", "orbit"])
def test_the_bot_paints_only_while_debugging_is_on_and_plays_the_same(tmp_path, movement):
    start, *ticks, _, game_end = game_texts()
    watched = [changed(tick, lambda message: message["botState"].update(isDebuggingEnabled=True)) for tick in ticks]
    (tmp_path / "odd.py").write_text(
        "from gunrack.guns.head_on import HeadOn\nclass Odd(HeadOn):\n    name = '<a & b>'"
    )
    settings = f"movement.kind={movement}", f"rack.guns=[linear, {tmp_path}/odd.py:Odd]"
    plain = feed(Session(small_brain(*settings)), [start, *ticks])[1:]
    session = Session(small_brain(*settings), record_dir=tmp_path)
    painted = feed(session, [start, *watched, game_end])[1:]
    pictures = [ElementTree.fromstring(intent.pop("debugGraphics")) for intent in painted]
    assert painted == plain
    assert [label.text for label in pictures[-1].findall(".//{*}text")] == ["linear", "<a & b>"]
    assert any(picture.findall(".//{*}circle") for picture in pictures)
    assert any(picture.findall(".//{*}polyline") for picture in pictures) == (movement == "surf")
    assert "svg" not in session.reports[0].recording.read_text()
