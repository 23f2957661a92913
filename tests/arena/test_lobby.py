"""The server's protocol, on a clock that the tests move."""

import pytest
from arena_support import Table

TIMEOUT_S = 0.03


def answer(*bots, **fields):
    for bot in bots:
        bot.say("BotIntent", **fields)


def play_out_round(*bots):
    """With no inactivity allowed, a tank that wastes energy on shots dies first."""
    ended = len(bots[0].got("RoundEndedEventForBot"))
    while bots[0].inbox[-1]["type"] == "TickEventForBot":
        answer(bots[0])
        answer(bots[1], firepower=40 if bots[1].tick["botState"]["energy"] > 99 else 0)
    assert len(bots[0].got("RoundEndedEventForBot")) == ended + 1


SHORT_ROUNDS = {"max_inactivity_turns": 0, "gun_cooling_rate": 3, "turn_timeout": 10_000_000}


@pytest.mark.parametrize(
    ("role", "secret", "admitted"),
    [
        ("Bot", "bot", True),
        ("Bot", "boss", False),
        ("Bot", None, False),
        ("Bot", "bøt", False),
        ("Controller", "boss", True),
        ("Controller", "bot", False),
        ("Observer", "boss", True),
        ("Observer", None, False),
    ],
)
def test_each_role_needs_its_own_secret(role, secret, admitted):
    peer = Table(bot_secret="bot", controller_secret="boss").join(role, secret=secret)
    assert peer.refusal == (None if admitted else "Invalid secret")


def test_a_bots_secret_is_not_shown_to_observers():
    table = Table(bot_secret="hush")
    table.join("Bot", secret="hush", name="Ann")
    [update] = table.join("Observer").got("BotListUpdate")
    assert [bot["name"] for bot in update["bots"]] == ["Ann"]
    assert "hush" not in str(update)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sessionId": "another"}, "session id"),
        ({"name": None}, "name"),
        ({"description": "x" * 20_000}, "handshake may have"),
    ],
)
def test_a_handshake_is_refused_with_its_cause(fields, cause):
    assert cause in Table().join("Bot", **fields).refusal


def test_a_client_that_never_shakes_hands_is_dropped():
    table = Table()
    silent, bot = table.connect(), table.join("Bot")
    table.clock.advance(31)
    assert (silent.refusal, bot.refusal) == ("no handshake", None)


@pytest.mark.parametrize("role", ["Bot", "Observer", None])
def test_only_a_controller_may_stop_a_game(role):
    table = Table()
    controller, *_ = table.start()
    other = table.join(role) if role else table.connect()
    other.say("StopGame")
    assert "may not send StopGame" in other.refusal
    assert not controller.got("GameAbortedEvent")
    controller.say("StopGame")
    assert controller.got("GameAbortedEvent")


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"garbage",
        b"\xff\xfe",
        b"[]",
        b'{"type": 7}',
        b"[" * 100_000,
        b'{"type": "BotIntent", "turnRate": NaN}',
        b'{"type": "BotIntent", "turnRate": -Infinity}',
        b'{"type": "BotIntent", "turnRate": 1e999}',
        b'{"type": "BotIntent", "turnRate": "nan"}',
        b'{"type": "BotIntent", "turnRate": 1' + b"0" * 400 + b"}",
        b'{"type": "BotIntent", "bulletColor": "<script>"}',
    ],
    ids=lambda text: repr(text[-24:]),
)
def test_garbage_drops_its_sender_and_the_other_plays_on(text):
    table = Table()
    controller, good, bad = table.start()
    table.lobby.receive(bad, text)
    answer(good, good, good)
    assert bad.refusal
    assert (good.refusal, controller.refusal, good.turn) == (None, None, (1, 4))


def test_unknown_messages_unknown_fields_and_nulls_are_passed_over():
    _, one, other = Table().start()
    one.say("MessageOfTheFuture", anything=[1])
    answer(one, other, targetSpeed=8, turnRate=None, fireAssist=None, novelty={})
    assert (one.refusal, one.tick["botState"]["speed"]) == (None, 1)


def test_ids_follow_the_order_of_the_addresses():
    table = Table()
    bots = [table.join("Bot") for _ in range(3)]
    table.invite(table.join("Controller"), [bots[2], bots[0], bots[2], bots[1]])
    assert [bot.got("GameStartedEventForBot")[0]["myId"] for bot in bots] == [2, 3, 1]


def test_a_game_that_cannot_be_played_is_refused_and_the_running_one_goes_on():
    table = Table()
    _, one, other = table.start()
    second = table.join("Controller")
    table.invite(second, [one, other], arena_width=10)
    answer(one, other)
    assert "arena width" in second.refusal
    assert one.turn == (1, 2)


@pytest.mark.parametrize(("ready", "outcome"), [(2, "GameStartedEventForObserver"), (1, "GameAbortedEvent")])
def test_at_the_ready_timeout_the_game_starts_if_enough_are_ready(ready, outcome):
    table = Table()
    controller, bots = table.join("Controller"), [table.join("Bot") for _ in range(3)]
    table.invite(controller, bots, ready_timeout=1_000_000)
    for bot in bots[-ready:]:
        bot.say("BotReady")
    table.clock.advance(0.99)
    assert not controller.got(outcome)
    table.clock.advance(0.02)
    assert controller.got(outcome)
    assert not bots[0].got("TickEventForBot")
    assert ready == 1 or [tank["id"] for tank in controller.tick["botStates"]] == [2, 3]


def test_a_late_bot_skips_the_turn_and_repeats_its_last_intent():
    table = Table()
    _, prompt, late = table.start()
    answer(prompt, late, targetSpeed=8)
    answer(prompt)
    table.clock.advance(TIMEOUT_S * 0.9)
    assert late.turn == (1, 2)
    table.clock.advance(TIMEOUT_S * 0.2)
    assert (late.turn, late.tick["botState"]["speed"]) == ((1, 3), 2)
    assert [event["turnNumber"] for event in late.got("SkippedTurnEvent")] == [2]
    assert not prompt.got("SkippedTurnEvent")
    assert list(table.lobby.skipped_turns().values()) == [0, 1]


def test_a_second_intent_overwrites_only_its_own_fields():
    _, one, other = Table().start()
    answer(one, targetSpeed=8, turnRate=1)
    answer(one, turnRate=2, targetSpeed=None)
    answer(other)
    assert (one.tick["botState"]["speed"], one.tick["botState"]["turnRate"]) == (1, 2)


def test_a_bot_that_leaves_plays_on_and_the_game_ends_when_all_have_left():
    table = Table()
    controller, stayer, leaver = table.start()
    answer(leaver, targetSpeed=8)
    table.lobby.disconnect(leaver)
    answer(stayer, stayer, stayer)
    assert [tank["speed"] for tank in controller.tick["botStates"]] == [0, 3]
    table.lobby.disconnect(stayer)
    assert controller.inbox[-1]["type"] == "GameAbortedEvent"


def test_a_pause_of_minutes_skips_no_turn():
    table = Table()
    controller, one, other = table.start()
    controller.say("PauseGame")
    answer(one)
    table.clock.advance(600)
    assert one.turn == (1, 1)
    controller.say("ResumeGame")
    table.clock.advance(TIMEOUT_S / 2)
    answer(other)
    assert one.turn == (1, 2)
    assert not other.got("SkippedTurnEvent")
    assert controller.got("GamePausedEventForObserver") and controller.got("GameResumedEventForObserver")


def test_debug_mode_pauses_after_a_turn_and_next_turn_plays_one():
    table = Table()
    controller, one, other = table.start()
    controller.say("EnableDebugMode")
    answer(one, other, one, other)
    assert (one.turn, controller.inbox[-1]["pauseCause"]) == ((1, 2), "debug_step")
    controller.say("NextTurn")
    table.clock.advance(10)
    assert one.turn == (1, 3)


def test_turns_per_second_pace_the_game_and_zero_pauses_it():
    table = Table(tps=10)
    controller, one, other = table.start()

    def turns_in(seconds):
        before = one.turn[1]
        for _ in range(seconds * 100):
            answer(one, other)
            table.clock.advance(0.01)
        return one.turn[1] - before

    assert turns_in(3) == pytest.approx(30, abs=1)
    controller.say("ChangeTps", tps=0)
    assert turns_in(1) == 0
    controller.say("ChangeTps", tps=50)
    assert turns_in(1) == pytest.approx(50, abs=1)
    assert [event["tps"] for event in controller.got("TpsChangedEvent")] == [0, 50]
    assert not one.got("SkippedTurnEvent")


def test_an_answer_to_a_rounds_last_tick_is_awaited_and_thrown_away():
    table = Table()
    _, winner, loser = table.start(**SHORT_ROUNDS)
    play_out_round(winner, loser)
    table.clock.advance(0.1)
    assert winner.turn[0] == 1
    answer(winner, loser, targetSpeed=8)
    table.clock.advance(0.001)
    assert winner.turn == (2, 1)
    answer(loser, winner)
    assert winner.tick["botState"]["speed"] == 0


def test_a_bot_that_leaves_last_ticks_unanswered_holds_up_only_one_round():
    table = Table()
    _, winner, loser = table.start(**SHORT_ROUNDS)
    for number, wait_s in ((2, 0.51), (3, 0.011)):
        play_out_round(winner, loser)
        table.clock.advance(wait_s)
        assert winner.turn == (number, 1)
    assert not winner.got("SkippedTurnEvent")


def test_a_new_game_replaces_one_in_mid_round():
    table = Table()
    controller, one, other = table.start()
    answer(one, other)
    table.invite(controller, [other, one])
    answer(one, targetSpeed=8)  # to the old game's tick
    table.clock.advance(1)
    assert one.turn == (1, 2)
    one.say("BotReady")
    other.say("BotReady")
    assert one.turn == (1, 1)
    assert [start["myId"] for start in one.got("GameStartedEventForBot")] == [1, 2]


def test_observers_see_colours_until_changed_printing_once_and_drawings_when_enabled():
    controller, one, other = Table().start()
    answer(one, other, bodyColor="#123456", stdOut="hello", debugGraphics="<svg/>")
    first = controller.tick["botStates"][0]
    controller.say("BotPolicyUpdate", botId=1, debuggingEnabled=True)
    answer(one, other)
    second = controller.tick["botStates"][0]
    assert (first["bodyColor"], first["stdOut"], first.get("debugGraphics")) == ("#123456", "hello", None)
    assert (second["bodyColor"], second.get("stdOut"), second["debugGraphics"]) == ("#123456", None, "<svg/>")
    assert [bot.tick["botState"]["isDebuggingEnabled"] for bot in (one, other)] == [True, False]


def test_an_answer_that_came_while_the_server_was_held_up_is_not_late():
    table = Table()
    _, one, other = table.start()
    table.clock.now += 60
    answer(one, other)
    assert (other.turn, other.got("SkippedTurnEvent")) == ((1, 2), [])


def test_a_bot_that_times_out_turn_after_turn_is_named_once(caplog):
    table = Table()
    _, one, _ = table.start()
    for _ in range(30):
        answer(one)
        table.clock.advance(0.03)
    assert caplog.messages == ["Bot (bot 2) keeps answering too late: 10 turns skipped"]


def start_teams(table, **mate):
    controller = table.join("Controller")
    bots = [table.join("Bot", teamId=7), table.join("Bot", teamId=7, **mate), table.join("Bot", name="Lone")]
    table.invite(controller, bots)
    for bot in bots:
        bot.say("BotReady")
    return bots


def test_teammates_know_each_other_and_get_each_others_messages():
    leader, droid, lone = start_teams(Table(), isDroid=True, teamMessageBatchVersion=1)
    [start] = leader.got("GameStartedEventForBot")
    assert (start["teammateIds"], [bot["name"] for bot in start["botNames"]]) == ([2], ["Bot 1 (1)", "Bot 1 (2)"])
    batch = '{"messages": [{"message": "1", "messageType": "int"}]}'
    answer(leader, turnRate=1)
    answer(leader, teamMessages=[{"message": batch, "messageType": "team-message-batch-v1", "receiverId": None}])
    answer(droid, lone)
    assert [(event["senderId"], event["message"]) for event in droid.tick["events"]] == [(1, batch)]
    assert (droid.tick["botState"]["energy"], lone.tick["events"]) == (120, [])


@pytest.mark.parametrize(
    ("message", "cause"),
    [({"receiverId": 3}, "not a teammate"), ({"messageType": "team-message-batch-v1"}, "does not support")],
)
def test_a_team_message_that_breaks_the_rules_drops_its_sender(message, cause):
    leader, _, _ = start_teams(Table())
    answer(leader, teamMessages=[{"message": "1", "messageType": "int"} | message])
    assert cause in leader.refusal


def test_a_bot_that_has_long_been_silent_holds_up_no_turn_until_it_answers_again():
    table = Table()
    _, one, silent = table.start(turn_timeout=10_000_000)
    for _ in range(10):
        answer(one)
        table.clock.advance(10)
    answer(one)
    assert one.turn == (1, 12)
    answer(silent)
    answer(one)
    assert one.turn == (1, 13)
    answer(one)
    assert one.turn == (1, 13)
