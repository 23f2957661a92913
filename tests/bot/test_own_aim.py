"""Under `only:GUN` every real shot is that gun's own aim; elsewhere, shots at bullets are counted apart."""

import pytest
from duels import Turret, champion, turns_of

from gunrack.arena.match import play_match
from gunrack.bot.brain import Brain
from gunrack.bot.presets import load_settings
from gunrack.royale.events import BulletFiredEvent, BulletHitBotEvent
from gunrack.royale.geometry import relative_angle
from gunrack.royale.messages import GameSetup
from gunrack.sparring.catalog import SPARRING

SHIELDED, MIRRORED, SHADED = "oscillator", "mirror", "orbiter"
"""An opponent against which the bot would otherwise shield, aim by its own path, or bend its shots."""


def departures(opponent, *overrides):
    """For each bullet that left: the gun that it is booked to, and its degrees from what `ace` aimed at that power."""
    brain, aims, found = Brain(load_settings("only:ace", ["rack.guns=[ace]", *overrides]), 1), {}, []
    booked = None
    for _, tick in turns_of([brain, SPARRING[opponent](1)], rounds=2):
        for event in tick.events:
            if type(event) is BulletFiredEvent:
                found.append((booked.gun, abs(relative_angle(event.bullet.direction - aims[tick.turn_number - 2]))))
        booked = brain.gunner.fired
        if brain.gunner.aimed:
            aims[tick.turn_number] = float(brain.racks[2].aims[0, -1].angle)
    return found


@pytest.mark.parametrize("opponent", [SHIELDED, MIRRORED, SHADED])
def test_under_only_every_bullet_flies_where_the_gun_aimed(opponent):
    own = departures(opponent)
    assert len(own) > 20 and all(gun == "ace" and degrees < 1e-5 for gun, degrees in own)
    assert any(degrees > 1 for _, degrees in departures(opponent, "policy.own_aim=false"))


def test_shots_at_bullets_are_counted_apart_from_shots_at_tanks():
    """No firepower but the shield's is 0.1 here, so the engine's events tell the two apart."""
    settings = "firepower.kind=fixed", "rack.guns=[linear]", "policy.gun=linear"
    brain, booked, parries, others, stray_hits = champion(*settings), None, set(), 0, 0
    for _, tick in turns_of([brain, Turret("orbiter")], rounds=2):
        for event in tick.events:
            if type(event) is BulletFiredEvent and event.bullet.power == 0.1:
                parries.add((tick.round_number, event.bullet.bullet_id))
                assert booked.gun == "shield"
            elif type(event) is BulletFiredEvent:
                others += 1
            elif type(event) is BulletHitBotEvent:
                stray_hits += (tick.round_number, event.bullet.bullet_id) in parries
        booked = brain.gunner.fired
    assert (brain.shield_shots, brain.shield_hits) == (len(parries), stray_hits) and len(parries) > 20
    ours, _ = play_match([champion(*settings), Turret("orbiter")], GameSetup(number_of_rounds=2), 1).players
    assert (ours.shots, ours.shield_shots) == (others, len(parries))
