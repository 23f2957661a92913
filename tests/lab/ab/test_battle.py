from dataclasses import replace

from ab_support import CHEAP, USER_GUN, experiment

from gunrack.lab.ab.battle import fight
from gunrack.lab.roster import SparringBot, find_bot


def test_the_arms_share_seeds_and_other_battles_do_not():
    plan = experiment(against=["linear", "rammer"])
    a, b = (plan.fixture("linear", 0, arm) for arm in "AB")
    assert (a.seed, a.bot_seeds) == (b.seed, b.bot_seeds)
    others = (
        plan.fixture("linear", 1, "A"),
        plan.fixture("rammer", 0, "A"),
        experiment(seed=1).fixture("linear", 0, "A"),
    )
    assert len({a.seed, *(other.seed for other in others)}) == 4


def test_reseeding_keeps_the_starting_positions_and_changes_the_battle():
    plan = experiment(a="only:linear", reseed=True)
    a, b = (plan.fixture("linear", 0, arm) for arm in "AB")
    assert a.seed == b.seed
    assert fight(a).scores != fight(b).scores


def test_an_arm_carries_one_gun_and_plays_as_with_all():
    fixture = experiment(rounds=2).fixture("linear", 0, "B")
    whole = replace(fixture, bots=(find_bot("only:linear", CHEAP), fixture.bots[1]))
    assert [len(one.bots[0].settings.rack.guns) for one in (fixture, whole)] == [1, 2]
    assert fight(fixture).scores == fight(whole).scores is not None


def test_a_benched_gun_voids_its_battle(tmp_path):
    (gun := tmp_path / "gun.py").write_text(USER_GUN.replace("self.settings.degrees", "1 / 0"))
    outcome = fight(experiment(b=f"only:{gun}:Askew").fixture("linear", 0, "B"))
    assert outcome.scores is None
    assert 'gun "askew" was benched: ZeroDivisionError' in outcome.void


def test_a_crashed_bot_voids_its_battle():
    fixture = experiment().fixture("linear", 0, "A")
    outcome = fight(replace(fixture, bots=(fixture.bots[0], SparringBot("missing"))))
    assert (outcome.scores, outcome.void) == (None, "a bot crashed: KeyError('missing')")
