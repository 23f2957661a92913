import itertools

import numpy as np
import pytest
from duels import champion, turns_of

from gunrack.movement.surf.cover import cover, shadow_worth
from gunrack.royale.rules import bullet_speed
from gunrack.sparring.catalog import SPARRING
from gunrack.world.shadows import new_bullet, shadow

POWER = 0.1


def last_aims(count):
    """Yields the champion in turns whose aim is fired in the next."""
    brain = champion(
        "surf.shield=false",
        "firepower.kind=fixed",
        f"firepower.fixed={POWER}",
        "surf.planned_shots=1",
        "surf.shadow_worth=20",
    )
    aims = (brain for _ in turns_of([brain, SPARRING["orbiter"](1)], rounds=5) if _is_last_aim(brain))
    return itertools.islice(aims, count)


def _is_last_aim(brain):
    if brain.plan.exposure is None or not brain.gunner.aimed or brain.gunner.aimed.power != POWER:
        return False
    field = brain.plan.exposure[0][0]
    return field["shots"] and field["shot_wait"] == 1 and field["threats"]


def test_a_planned_shot_saves_what_the_worlds_own_shadow_of_it_covers():
    savings = []
    for brain in last_aims(60):
        fields, threats, _, path = brain.plan.exposure
        world, angle, speed = brain.world, brain.gunner.aimed.angle, bullet_speed(POWER)
        [saved] = shadow_worth(brain.plan.exposure, 1, speed, np.array([angle]))
        bullet, covered = new_bullet(path[1].x, path[1].y, angle, speed, world.turn + 2), 0.0
        for threat in threats[: fields[0]["threats"]]:
            wave = world.duel.incoming.shots[threat["slot"]]
            low, high = shadow(bullet, wave)
            if threat["touch"] > 6:  # a nearer wave may touch us before the shot meets it
                low, high = max(low, threat["met_low"]), min(high, threat["met_high"])
                covered += threat["weight"] * brain.dangers.between(wave, low, high) if low < high else 0.0
        if threats[0]["touch"] > 6:
            savings.append(saved)
            assert saved == pytest.approx(covered, rel=0.01, abs=1e-5)
    assert np.count_nonzero(savings) > 5


def test_the_search_finds_most_of_the_cover_that_any_angle_gives():
    found = best = 0.0
    for brain in last_aims(60):
        fields, threats, sums, path = brain.plan.exposure
        angles = brain.world.me.gun_direction + np.linspace(-20, 20, 801)
        best += shadow_worth(brain.plan.exposure, 1, bullet_speed(POWER), angles).max()
        free = fields.copy()
        free["shot_worth"] = 0
        found += cover(free[0], threats[: free[0]["threats"]], sums, path)
    assert 0.6 * best < found <= 1.02 * best
