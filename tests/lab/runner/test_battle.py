import gzip
import json
from dataclasses import replace

import pytest
from ab_support import CHEAP, USER_GUN, experiment, task

from gunrack.lab.roster import SparringBot, find_bot
from gunrack.lab.runner.battle import fight, start_bots


def test_the_arms_share_seeds_and_other_battles_do_not():
    def seeds(arm, number=0, against="linear", seed=0):
        battle = experiment(seed=seed).battle((arm, against), number, against)
        return battle.seed, battle.bot_seed

    assert seeds("A") == seeds("B")
    assert len({seeds("A"), seeds("A", number=1), seeds("A", against="rammer"), seeds("A", seed=1)}) == 4


def test_reseeding_keeps_the_starting_positions_and_changes_the_battle():
    a, b = (task(arm, a="only:linear", reseed=True) for arm in "AB")
    assert a.battle.seed == b.battle.seed
    assert fight(a).battle.scores != fight(b).battle.scores


def test_an_arm_carries_one_gun_and_plays_as_with_all():
    lean = task(rounds=2)
    whole = replace(lean, bots=(find_bot("only:linear", CHEAP), lean.bots[1]))
    assert [len(one.bots[0].settings.rack.guns) for one in (lean, whole)] == [1, 2]
    assert fight(lean).battle.scores == fight(whole).battle.scores is not None


def test_a_benched_gun_voids_its_battle(tmp_path):
    (gun := tmp_path / "gun.py").write_text(USER_GUN.replace("self.settings.degrees", "1 / 0"))
    battle = fight(task(b=f"only:{gun}:Askew")).battle
    assert battle.scores is None
    assert '"askew" was benched: ZeroDivisionError' in battle.void


def test_a_crashed_bot_voids_its_battle():
    whole = task()
    battle = fight(replace(whole, bots=(whole.bots[0], SparringBot("missing")))).battle
    assert (battle.scores, battle.void) == (None, "a bot crashed: KeyError('missing')")


def test_in_a_twin_duel_a_lone_bot_is_two_tanks_with_seeds_of_their_own():
    twins = task(against=["sitting-duck"], game="twinduel", size=(800, 800), rounds=2)
    first = twins.battle.bot_seed
    assert [tank.seed for tank in start_bots(twins)[0].members] == [first, first + 1]
    ours, ducks = fight(twins).battle.scores
    assert (ours.last_standing, ducks.last_standing, ducks.hit_rate, ours.hits_taken) == (100, 0, 0, 0)


def test_a_melee_is_scored_for_every_bot_and_its_recording_ends_with_those_scores():
    melee = task(against=["linear", "rammer", "circler"], game="melee", size=(900, 700))
    battle, recording = fight(replace(melee, record=True))
    messages = [json.loads(line) for line in gzip.decompress(recording).splitlines()]
    assert (messages[0]["gameSetup"]["arenaWidth"], messages[0]["gameSetup"]["arenaHeight"]) == (900, 700)
    assert {one["id"]: one["totalScore"] for one in messages[-1]["results"]} == {
        id_: scores.score for id_, scores in enumerate(battle.scores, start=1)
    }
    assert sum(scores.share for scores in battle.scores) == pytest.approx(100)
    assert battle.scores == fight(melee).battle.scores
