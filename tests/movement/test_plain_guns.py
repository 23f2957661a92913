import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.movement.danger.dangers import Dangers
from gunrack.movement.danger.plain_guns import (
    CIRCULAR,
    FIRST_BELIEF,
    HEAD_ON,
    HEAD_ON_BEFORE_MOVING,
    LINEAR,
    PLAIN_GUNS,
    SIDEWAYS_LEAD,
)
from gunrack.movement.settings import SurfSettings
from gunrack.movement.surf.foresight import DISCOUNT, time_shots
from gunrack.movement.surf.paths import FIELD
from gunrack.sparring.catalog import SPARRING
from gunrack.world.plugin import Bench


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
    orbiter, dangers = champion("movement.kind=orbit", *CHEAP_GUN), None
    for _ in turns_of([orbiter, enemy()], rounds=6):
        dangers = Dangers(SurfSettings(), orbiter.world, Bench()) if dangers is None else dangers
        dangers.observe(learning=True)
    assert 1 - dangers[2].model.belief[guns].sum() < (1 - np.take(FIRST_BELIEF, guns).sum()) / 2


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
