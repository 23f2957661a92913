import json

import pytest
from duels import champion
from hypothesis import given, settings
from hypothesis import strategies as st

from gunrack.arena.formats import TWIN_DUEL
from gunrack.arena.match import play_match
from gunrack.arena.teams import Team
from gunrack.royale.events import BulletHitBotEvent, TeamMessageEvent
from gunrack.sparring.catalog import SPARRING
from gunrack.world.reports import GREETING_TURNS, REPORT_TYPE, read_report


class Member:
    """A champion whose team messages go through `post` on their way in."""

    def __init__(self, seed, post=lambda event: [event], is_droid=False):
        self.brain, self.post, self.is_droid, self.name = champion(seed=seed), post, is_droid, "member"
        self.start_game = self.brain.start_game
        self.sent, self.friendly_hits, self.shots, self.ages = [], 0, 0, []

    def answer(self, tick):
        events = [each for e in tick.events for each in (self.post(e) if type(e) is TeamMessageEvent else [e])]
        intent, world = self.brain.answer(tick.model_copy(update={"events": events})), self.brain.world
        self.sent += [(tick.turn_number, message.message) for message in intent.team_messages or ()]
        self.friendly_hits += sum(type(e) is BulletHitBotEvent and e.victim_id in world.teammate_ids for e in events)
        self.shots += world.fired is not None
        if world.teammates and len(world.enemies) == 2 and tick.turn_number > 30:
            self.ages += [tick.turn_number - enemy.turn for enemy in world.enemies.values()]
        return intent


def twin_duel(one, other, rounds=3):
    foes = Team("foes", (SPARRING["skirmisher"](1), SPARRING["skirmisher"](2)))
    return play_match([Team("us", (one, other)), foes], TWIN_DUEL.setup(number_of_rounds=rounds), 1).players[0]


def test_teammates_know_both_enemies_in_every_turn_and_keep_out_of_each_others_fire():
    members = Member(1), Member(2)
    assert twin_duel(*members, rounds=5).rounds_last_standing == 5
    for member in members:
        assert member.ages.count(0) > 0.98 * len(member.ages) > 500
        assert member.friendly_hits <= 0.01 * member.shots
        assert max(len(text) for _, text in member.sent) < 4096


def test_a_droid_fights_on_its_teammates_scans():
    droid = Member(2, is_droid=True)
    assert twin_duel(Member(1), droid).rounds_last_standing == 3
    assert droid.shots > 20


def late():
    held = []

    def post(event):
        held.append(event)
        return held[-4:-3]

    return post


@pytest.mark.parametrize(
    "post",
    [
        late,
        lambda: lambda event: [event] * (event.turn_number % 3 == 0),
        lambda: lambda event: [event.model_copy(update={"message": '{"x": NaN}'}), event, event],
    ],
    ids=["late", "lost", "foreign and repeated"],
)
def test_a_team_wins_in_spite_of_its_post(post):
    assert twin_duel(Member(1, post()), Member(2, post()), rounds=2).rounds_last_standing == 2


def test_a_stranger_is_only_greeted_and_not_shot():
    member = Member(1)
    assert twin_duel(member, SPARRING["skirmisher"](3)).rounds_last_standing >= 2
    assert max(turn for turn, _ in member.sent) == GREETING_TURNS
    assert member.friendly_hits <= 0.03 * member.shots


NUMBERS = st.floats() | st.integers()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(NUMBERS, min_size=5, max_size=5))
def test_a_report_is_read_only_if_its_numbers_could_come_from_a_game(numbers):
    text = json.dumps({"round": 1, "turn": 4, "has_radar": True, "me": [2, *numbers]})
    report = read_report(TeamMessageEvent(turn_number=5, message=text, message_type=REPORT_TYPE, sender_id=2), 1, 5)
    x, y, direction, speed, energy = numbers
    possible = (
        0 <= x <= 10_000 and 0 <= y <= 10_000 and abs(direction) <= 360 and abs(speed) <= 8 and abs(energy) <= 1e6
    )
    assert (report is not None) == possible
