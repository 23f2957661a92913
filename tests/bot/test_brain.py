import collections
import gc
import itertools
import math
import mmap
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from scripted import PLAIN_GUNS

from gunrack.arena.match import play_match
from gunrack.bot.brain import Brain
from gunrack.bot.gunner import Shot
from gunrack.bot.presets import load_settings
from gunrack.bot.radar import LONGEST_NEGLECT_TURNS
from gunrack.bot.settings import BotSettings
from gunrack.royale.events import BotHitWallEvent, BulletFiredEvent, ScannedBotEvent
from gunrack.royale.messages import BotIntent, GameSetup, GameStartedEventForBot, TickEventForBot
from gunrack.sparring.catalog import SPARRING


def orbit_settings(guns=PLAIN_GUNS, **sections):
    table = {"rack": {"guns": guns}, "movement": {"kind": "orbit"}, "policy": {"kind": "selector"}}
    return BotSettings.model_validate(table | sections)


@dataclass
class Moment:
    tick: TickEventForBot
    intent: BotIntent
    fired: Shot | None
    hold: str | None

    def events(self, kind):
        return [event for event in self.tick.events if type(event) is kind]


class Watched(Brain):
    def __init__(self, settings, teammate_ids=()):
        super().__init__(settings, seed=1)
        self.teammate_ids = list(teammate_ids)

    def start_game(self, start):
        super().start_game(start.model_copy(update={"teammate_ids": self.teammate_ids}))
        self.moments = []

    def answer(self, tick):
        if self.teammate_ids:  # the arena has no teams, and a server does not count teammates as enemies
            enemies = tick.bot_state.enemy_count - len(self.teammate_ids)
            tick = tick.model_copy(update={"bot_state": tick.bot_state.model_copy(update={"enemy_count": enemies})})
        intent = super().answer(tick)
        self.moments.append(Moment(tick, intent, self.gunner.fired, self.gunner.hold))
        return intent

    def rounds(self):
        return [list(group) for _, group in itertools.groupby(self.moments, lambda moment: moment.tick.round_number)]


def fight(brain, *opponents, rounds=3, seed=1, **setup):
    players = [brain, *(SPARRING[name](seed) for name in opponents)]
    return play_match(players, GameSetup(number_of_rounds=rounds, **setup), seed).players[0]


@pytest.fixture(scope="module", params=["linear", "rammer", "orbiter", "wall-hugger"])
def duel(request):
    brain = Watched(orbit_settings(("circular", "knn")))
    fight(brain, request.param, rounds=4)
    return brain


def test_the_radar_finds_its_target_within_one_sweep_and_never_slips(duel):
    for moments in duel.rounds():
        seen = [bool(moment.events(ScannedBotEvent)) for moment in moments if moment.tick.bot_state.energy > 0]
        assert seen.index(True) <= 9
        assert all(seen[seen.index(True) :])


def test_the_orbit_meets_no_wall(duel):
    assert not [moment.tick for moment in duel.moments if moment.events(BotHitWallEvent)]


def test_every_shot_leaves_at_the_angle_and_power_that_were_aimed(duel):
    shots = 0
    for moments in duel.rounds():
        for before, after in itertools.pairwise(moments):
            fired = after.events(BulletFiredEvent)
            assert len(fired) == (before.fired is not None)
            for event in fired:
                shots += 1
                assert event.bullet.power == before.fired.power
                assert (event.bullet.direction - before.fired.angle + 180) % 360 == pytest.approx(180)
    assert shots > 20


def test_a_cool_gun_seldom_waits(duel):
    holds = collections.Counter(moment.hold for moment in duel.moments)
    assert holds["turning"] + holds["unseen"] + holds["no-target"] < 0.25 * holds[None]


def test_no_gun_is_benched_and_no_trace_is_lost_in_a_duel(duel):
    (rack,) = duel.racks.values()
    assert (rack.benched, rack.trace_misses) == ({}, 0)
    assert rack.tally["interpolated_samples"].sum() == 0


@pytest.mark.parametrize(("opponent", "share"), [("sitting-duck", 99), ("linear", 90)])
def test_the_twelve_guns_rout_a_simple_bot(opponent, share):
    assert fight(Watched(orbit_settings()), opponent, rounds=10).share >= share


def test_learning_lasts_across_rounds_and_ends_with_the_game():
    brain = Watched(orbit_settings(("knn",)))
    fight(brain, "circler")
    first_game, rounds = [moment.intent for moment in brain.moments], brain.rounds()
    first_shots = [next(moment.fired for moment in moments if moment.fired) for moments in rounds]
    assert [shot.confidence > 0 for shot in first_shots[1:]] == [True, True]
    assert brain.racks[2].tally["samples"][0, 0] > max(map(len, rounds))
    fight(brain, "circler")
    assert [moment.intent for moment in brain.moments] == first_game


@pytest.mark.parametrize(("gun", "gated"), [("pattern", False), ("knn", True), ("decay-gf", True), ("accel", False)])
def test_lean_settings_play_the_same_game(gun, gated):
    settings = orbit_settings(policy={"kind": "only", "gun": gun}, gate={"enabled": gated})
    full, lean = Watched(settings), Watched(settings.lean())
    assert fight(full, "orbiter", rounds=2) == fight(lean, "orbiter", rounds=2)
    assert full.moments == lean.moments
    assert lean.racks[2].names == [gun]
    assert any(moment.hold == "gate" for moment in lean.moments) == gated


def test_the_bot_fights_on_when_the_gun_that_fires_is_benched(tmp_path):
    (tmp_path / "bad.py").write_text(
        "from gunrack.guns import Gun\n"
        "class Bad(Gun):\n"
        "    def aim(self, scene, aims):\n"
        "        aims.angle[:] = scene.bearing if scene.turn < 50 else float('nan')\n"
    )
    brain = Watched(orbit_settings((f"{tmp_path / 'bad.py'}:Bad", "linear"), policy={"kind": "only", "gun": "Bad"}))
    assert fight(brain, "sitting-duck", rounds=1).rounds_survived == 1
    fired = [moment.fired.gun for moment in brain.moments if moment.fired]
    assert [gun for gun, _ in itertools.groupby(fired)] == ["Bad", "linear"]
    assert all(math.isfinite(moment.intent.gun_turn_rate) for moment in brain.moments)


@pytest.fixture(scope="module")
def melee():
    brain = Watched(orbit_settings(("circular", "knn", "pattern")))
    opponents = "circler", "wall-hugger", "oscillator", "sitting-duck"
    fight(brain, *opponents, rounds=5, arena_width=1000, arena_height=1000)
    return brain


def test_in_melee_each_opponent_has_a_rack_that_learns(melee):
    assert sorted(melee.racks) == [2, 3, 4, 5]
    for rack in melee.racks.values():
        assert (rack.benched, rack.trace_misses) == ({}, 0)
        assert rack.tally["interpolated_samples"].min() > 20


def test_in_melee_the_radar_keeps_sweeping_every_opponent(melee):
    gaps = []
    for moments in melee.rounds():
        last_seen = {}
        for scan in (scan for moment in moments for scan in moment.events(ScannedBotEvent)):
            gaps.append(scan.turn_number - last_seen.get(scan.scanned_bot_id, 0))
            last_seen[scan.scanned_bot_id] = scan.turn_number
    assert sorted(gaps)[-len(gaps) // 100] <= LONGEST_NEGLECT_TURNS + 9
    assert max(gaps) < 3 * LONGEST_NEGLECT_TURNS


def test_in_melee_a_cool_gun_seldom_waits(melee):
    holds = collections.Counter(moment.hold for moment in melee.moments if moment.tick.bot_state.enemy_count > 1)
    assert holds["turning"] + holds["unseen"] + holds["no-target"] < holds[None]


def test_a_teammate_has_no_rack_and_is_never_shot_at():
    brain = Watched(orbit_settings(("circular",)), teammate_ids=[2])
    setup = GameSetup(number_of_rounds=6, max_inactivity_turns=50)
    result = play_match([brain, SPARRING["sitting-duck"](0), SPARRING["sitting-duck"](0)], setup, seed=3)
    assert list(brain.racks) == [3]
    assert {moment.fired.target for moment in brain.moments if moment.fired} == {3}
    assert result.players[1].hits_taken == 0
    assert any(moment.hold == "teammate" for moment in brain.moments)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's memory from /proc")
def test_nine_racks_for_a_melee_take_little_memory_until_they_are_used():
    def resident_mb():
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6

    brain, start = Brain(load_settings("default"), 1), GameStartedEventForBot(my_id=1, game_setup=GameSetup())
    np.ones(30_000_000, np.uint8)  # once it has freed so large an array, the allocator clears all that it hands out
    before = resident_mb()
    for _ in range(3):
        brain.start_game(start)
        gc.collect()
    assert resident_mb() - before < 100
