"""Teams in one process. The conformance test holds their physics and scores to the official server's."""

import json

import pytest
from arena_support import Wild

from gunrack.arena.formats import DUEL, MELEE, TWIN_DUEL, find_format, parse_size
from gunrack.arena.match import Team, play_match
from gunrack.arena.teams import message_fault
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import BATCH_TYPE, BotIntent, GameSetup, TeamMessage

QUICK = GameSetup(number_of_rounds=1, max_inactivity_turns=0)


class Talker:
    name = "talker"

    def __init__(self, *messages, is_droid=False):
        self.messages, self.is_droid, self.ticks = list(messages), is_droid, []

    def start_game(self, start):
        self.start = start

    def answer(self, tick):
        self.ticks.append(tick)
        power = 0.15 * (tick.turn_number == 40)  # so that its energy passes 0 without resting there
        return BotIntent(
            radar_turn_rate=45, firepower=power, team_messages=self.messages if tick.turn_number == 3 else None
        )

    def heard(self, kind):
        return [event for tick in self.ticks for event in tick.events if event.type == kind]


def say(text="1", receiver=None, kind="Note"):
    return TeamMessage(message=text, message_type=kind, receiver_id=receiver)


def batch(count):
    return say(json.dumps({"messages": [{"message": "1", "messageType": "Note"}] * count}), kind=BATCH_TYPE)


def test_a_message_reaches_only_its_teammates_once_and_on_the_next_turn():
    sender, mate, droid, enemy = Talker(say("all"), say("one", 3)), Talker(), Talker(is_droid=True), Talker()
    play_match([Team("us", (sender, mate, droid)), enemy], QUICK, seed=1)
    heard = [
        [(event.turn_number, event.sender_id, event.message) for event in bot.heard("TeamMessageEvent")]
        for bot in (sender, mate, droid, enemy)
    ]
    assert heard == [[], [(4, 1, "all")], [(4, 1, "all"), (4, 1, "one")], []]
    assert (sender.start.teammate_ids, enemy.start.teammate_ids) == ([2, 3], [])
    assert [bot.ticks[0].bot_state.enemy_count for bot in (sender, enemy)] == [1, 3]
    assert mate.heard("ScannedBotEvent") and not droid.heard("ScannedBotEvent")


def test_every_tank_is_told_of_deaths_and_a_team_has_one_result():
    mate, droid, enemy = Talker(), Talker(is_droid=True), Talker()
    us, them = play_match([Team("us", (mate, droid)), enemy], QUICK, seed=2).players
    for bot in (mate, droid, enemy):  # all lose energy alike, and the droid has 20 more
        assert [event.victim_id for event in bot.heard("BotDeathEvent")] == [1, 3]
    assert (us.name, us.score, us.rounds_survived, us.rounds_last_standing) == ("us", 50 + 2 * 10, 1, 1)
    assert (them.score, them.rounds_survived) == (0, 0)


def test_a_hit_on_a_teammate_is_no_hit():
    seen = []
    result = play_match([Team("us", tuple(map(Wild, range(5)))), Wild(5)], GameSetup(), 1, seen.append)
    events = [event for message in seen for event in getattr(message, "events", ())]
    victims = [e.victim_id for e in events if e.type == "BulletHitBotEvent" and e.bullet.owner_id != 6]
    assert 0 < result.players[0].hits == victims.count(6) < len(victims)


@pytest.mark.parametrize(
    ("messages", "fault"),
    [
        ([say()] * 64, None),
        ([say()] * 65, "more than 64"),
        ([say("x" * 49152)], None),
        ([say("é" * 24577)], "more than 49152 bytes"),
        ([say("x" * 44000)] * 6, "more than 262144 bytes"),
        ([batch(127), say()], None),
        ([batch(128), say()], "more than 128"),
        ([batch(0)], "malformed"),
        ([say(kind=" ")], "blank"),
        ([say(receiver=3)], "not a teammate"),
    ],
)
def test_messages_have_the_limits_of_the_official_server(messages, fault):
    found = message_fault(messages, [2])
    assert fault in found if fault else found is None


def test_a_message_that_a_server_would_refuse_fails_in_process_too():
    with pytest.raises(GunrackError, match="talker sent a team message for bot 3"):
        play_match([Team("us", (Talker(say(receiver=3)), Talker())), Talker()], QUICK, seed=1)


def test_a_format_fields_only_what_it_takes():
    bot = Talker()
    pair = Team("pair", (bot, bot))
    assert find_format("Twin Duel").lineup([bot, pair]) == [Team("talker", (bot, bot)), pair]
    for format_, bots in ((DUEL, [bot] * 3), (DUEL, [bot, pair]), (MELEE, [bot] * 2), (TWIN_DUEL, [pair])):
        with pytest.raises(GunrackError, match=f"--game {format_.name} takes"):
            format_.lineup(bots)


@pytest.mark.parametrize("text", ["900x700", " 900 X 700 ", "900\N{MULTIPLICATION SIGN}700"])
def test_a_size_is_read_as_people_type_it(text):
    assert parse_size(text) == (900, 700)


def test_players_that_read_no_bullet_states_get_the_same_game_and_events():
    def heard(reads):
        players = [Wild(1), Wild(2)]
        for player in players:
            player.reads_bullet_states = reads
        play_match(players, GameSetup(number_of_rounds=2), seed=1)
        assert any(tick.bullet_states for tick in players[0].ticks) == reads
        return [(tick.bot_state, tick.events) for tick in players[0].ticks]

    assert heard(False) == heard(True)
