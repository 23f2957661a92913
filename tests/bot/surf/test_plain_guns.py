import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.bot.surf.danger import fitted_network
from gunrack.bot.surf.foresight import DISCOUNT, time_shots
from gunrack.bot.surf.lookout import Lookout
from gunrack.bot.surf.paths import FIELD
from gunrack.bot.surf.plain_guns import CIRCULAR, HEAD_ON, HEAD_ON_BEFORE_MOVING, LINEAR, PLAIN_GUNS, SIDEWAYS_LEAD
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING


@pytest.mark.parametrize(
    ("enemy", "guns"),
    [
        (Turret, [HEAD_ON, HEAD_ON_BEFORE_MOVING]),
        (lambda: SPARRING["oscillator"](1), [SIDEWAYS_LEAD, LINEAR, CIRCULAR]),
        (lambda: Turret(scatter=25), [PLAIN_GUNS]),
    ],
    ids=["head-on", "linear", "scattered"],
)
def test_the_bullets_that_show_reveal_the_kind_of_gun(enemy, guns):
    lookout, orbiter = Lookout(GameSetup(), 1, 2, fitted_network()), champion("movement.kind=orbit", *CHEAP_GUN)
    before = lookout.belief[guns].sum()
    for _, tick in turns_of([orbiter, enemy()], rounds=6):
        if orbiter.tracker.target:
            lookout.observe(tick, orbiter.tracker.target)
    assert 1 - lookout.belief[guns].sum() < (1 - before) / 2


def timed(delays, first, period):
    fields = np.zeros(1, FIELD)
    time_shots(fields[0], np.array(delays, float), first, period)
    chances = fields["aim_chances"][0]
    return {int(turn): chances[turn] / DISCOUNT**turn for turn in np.flatnonzero(chances)}


def test_a_prompt_gun_is_expected_once_a_period():
    assert timed([1, 0, 0], 5, 17) == pytest.approx({5: 1, 22: 1, 39: 1, 56: 1})


def test_a_gun_that_waits_at_times_is_expected_over_a_widening_spread():
    assert timed([1, 0, 1], 10, 40) == pytest.approx({10: 0.5, 12: 0.5, 50: 0.25, 52: 0.5, 54: 0.25})


def test_a_shot_that_is_overdue_is_expected_only_at_the_delays_that_remain():
    assert timed([8, 0, 0, 1], -1, 100) == pytest.approx({2: 1})
