"""What the recorder writes, the reader gives back, from any prefix of the file."""

import gzip

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gunrack.royale.events import BulletFiredEvent, BulletState, ScannedBotEvent, Unknown
from gunrack.royale.messages import BotIntent, BotState, GameSetup, GameStartedEventForBot, TickEventForBot
from gunrack.royale.reader import Recording
from gunrack.royale.recorder import Recorder
from gunrack.royale.recording import Decision, Header, RecordedShot, Turn, turn_line

numbers, texts, ids = st.floats(allow_nan=False, allow_infinity=False), st.text(max_size=8), st.integers(1, 99)
angles, powers = st.floats(0, 360), st.floats(0.1, 3)
place = {"x": st.floats(18, 782), "y": st.floats(18, 582), "direction": angles}
tank = place | {"speed": st.floats(-8, 8), "energy": st.floats(-16, 500)}
rates = dict.fromkeys(("radar_sweep", "turn_rate", "gun_turn_rate", "radar_turn_rate"), st.floats(-45, 45))


def wire(model, **fields):
    return st.fixed_dictionaries(fields).map(model.model_validate)


bullets = wire(BulletState, bullet_id=ids, owner_id=ids, power=powers, color=st.none() | texts, **place)
events = st.one_of(
    wire(ScannedBotEvent, turn_number=st.just(1), scanned_by_bot_id=ids, scanned_bot_id=ids, **tank),
    wire(BulletFiredEvent, turn_number=st.just(1), bullet=bullets),
    st.just(Unknown(type="EventOfALaterServer")),
)
states = wire(
    BotState, gun_direction=angles, radar_direction=angles, gun_heat=st.floats(0, 3), enemy_count=ids, **tank, **rates
)
shots = st.none() | wire(RecordedShot, target=ids, gun=texts, power=powers, angle=numbers, confidence=numbers)
intents = wire(BotIntent, target_speed=numbers, firepower=powers, debug_graphics=st.none() | texts)
decisions = wire(Decision, intent=intents, sent=st.booleans(), fired=shots, aimed=shots, hold=st.none() | texts)
headers = wire(
    Header,
    name=texts,
    seed=st.integers(-(2**70), 2**70),
    settings=st.none() | st.dictionaries(texts, numbers | texts, max_size=2),
    start=st.just(GameStartedEventForBot(my_id=1, game_setup=GameSetup())),
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(headers, st.lists(st.tuples(states, st.lists(events, max_size=3), decisions), max_size=4), st.data())
def test_a_recording_reads_back_exactly_and_any_cut_loses_only_its_last_line(tmp_path_factory, header, turns, data):
    recorder, written = Recorder(path := tmp_path_factory.mktemp("trip") / "game.jsonl"), []
    recorder.write(header.to_json())
    for number, (state, its_events, decision) in enumerate(turns, 1):
        tick = TickEventForBot(round_number=1, turn_number=number, bot_state=state, bullet_states=[], events=its_events)
        recorder.write(turn_line(tick.to_json(), decision))
        written.append(Turn(tick=tick, **dict(decision)))
    recorder.close()
    assert (Recording(path).header, list(Recording(path))) == (header, written)

    whole = path.read_bytes()
    cut = data.draw(st.integers(whole.index(b"\n"), len(whole)))
    path.write_bytes(gzip.compress(whole[:cut]) if data.draw(st.booleans()) else whole[:cut])
    assert list(Recording(path)) == written[: whole[: cut + 1].count(b"\n") - 1]
