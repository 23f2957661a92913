import math

import numpy as np
import pytest
from duels import Turret, champion

from gunrack.arena.match import play_match
from gunrack.guns.melee.forecast import MIXED, VOTES, Network, new_forecast, run_network
from gunrack.guns.melee.gun import MELEE_GUN
from gunrack.lab.fit.melee import aim_losses, bullet_losses, covered, logits_of, melee_figures
from gunrack.lab.fit.melee_examples import NOWHERE, Examples, read_aims, read_bullets
from gunrack.learn.factors import WIDE_BINS
from gunrack.movement.danger.melee import MELEE_DANGER
from gunrack.royale.errors import GunrackError
from gunrack.royale.messages import GameSetup
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING

pytest.importorskip("jax")


def recorded(folder, players, rounds):
    with (folder / "melee.battle").open("w") as file:
        setup = GameSetup(number_of_rounds=rounds, arena_width=1000, arena_height=1000)
        play_match(players, setup, 77, lambda message: file.write(message.to_json() + "\n"))
    return Recording(folder / "melee.battle")


@pytest.fixture(scope="module")
def melee(tmp_path_factory):
    players = [champion("firepower.kind=fixed"), *(SPARRING[name](3) for name in ("veteran", "skirmisher") * 2)]
    return recorded(tmp_path_factory.mktemp("melee"), players, rounds=3)


def together(by_tank):
    return Examples(*map(np.concatenate, zip(*by_tank.values(), strict=True)))


def test_the_fit_sees_the_logits_that_the_bot_does():
    rng, forecast = np.random.default_rng(1), new_forecast(MELEE_GUN, "")
    curves = rng.integers(256, size=forecast.curves.shape)
    forecast.inputs[:], forecast.curves[:] = rng.normal(size=len(forecast.inputs)) / 2, curves / 255
    run_network(forecast)
    [logits] = logits_of(Network(**MELEE_GUN.load()), forecast.inputs[None], curves[None])
    assert forecast.logits == pytest.approx(logits, abs=1e-3)


def test_with_flat_logits_a_bullet_is_as_likely_to_go_elsewhere_as_into_any_bin():
    flat, factors = np.zeros((2, WIDE_BINS)), np.array([NOWHERE, (0.0, 0.025)])
    assert bullet_losses(flat, factors).tolist() == pytest.approx([math.log(2), math.log(2 * WIDE_BINS)], abs=1e-4)
    assert aim_losses(flat, factors).tolist() == pytest.approx([WIDE_BINS / 8 * math.log(2)] * 2, abs=1e-4)


def test_tanks_that_stand_are_hit_at_guess_factor_0_and_so_are_fired_at(tmp_path):
    recording = recorded(tmp_path, [Turret(power=1.0), Turret(power=1.0), Turret(power=1.0)], rounds=2)
    aims, bullets = (together(read(recording, [1, 2, 3])).factors for read in (read_aims, read_bullets))
    assert np.mean((aims[:, 0] < 0) & (aims[:, 1] > 0)) > 0.9 < len(aims) / 20
    at_us = bullets[abs(bullets.mean(1)) < 0.3]
    assert len(at_us) > 20
    assert np.median(abs(at_us.mean(1))) < 1e-3


def test_a_duel_is_refused(tmp_path):
    with pytest.raises(GunrackError, match="recording of a melee"):
        read_aims(recorded(tmp_path, [Turret(), Turret()], rounds=1), [1])


def test_the_shipped_gun_hits_more_often_than_its_neighbours_votes_alone(melee):
    examples = together(read_aims(melee, list(melee.names)))
    by_votes = covered(examples.factors)[np.arange(len(examples.inputs)), examples.curves[:, VOTES].argmax(1)]
    assert melee_figures(True, MELEE_GUN.load(), examples)["hit rate %"].mean() > 1.1 * 100 * by_votes.mean() > 5


def test_the_shipped_danger_network_foretells_bullets_better_than_the_mix_that_it_corrects(melee):
    examples = together(read_bullets(melee, list(melee.names)))
    chances = np.exp(examples.curves[:, MIXED] / 255 * 8 - 4) / WIDE_BINS
    logits = np.log(chances * WIDE_BINS / np.maximum(1 - chances.sum(1, keepdims=True), 0.03))
    mixed = float(bullet_losses(logits, examples.factors).mean())
    assert melee_figures(False, MELEE_DANGER.load(), examples)["log loss"].mean() < mixed - 0.04
