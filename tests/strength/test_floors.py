"""Floors under the bot's strength. Each lies between what several seeds give and what a damaged part gives."""

import numpy as np
import pytest
from duels import champion, turns_of
from recorded import EXAMPLES, example_rounds, save

from gunrack.arena.match import play_match
from gunrack.bot.sketch import sketch
from gunrack.cli.fit import Fitted, fit
from gunrack.guns import DISTRIBUTION_BIN_DEGREES, DISTRIBUTION_BINS
from gunrack.guns.settings import GunnerySettings, RackSettings
from gunrack.lab.range import dangers
from gunrack.lab.range.replay import Replay
from gunrack.royale.messages import GameSetup
from gunrack.royale.reader import Recording
from gunrack.sparring.catalog import SPARRING

HELD_OUT = EXAMPLES / "test" / "drussgt-vs-corners.battle.gz"
LIGHT_SHOTS = "firepower.kind=fixed", "firepower.fixed=0.5"


def danger_bits(recording, model="blend", target=None):
    models = dangers.find_models([str(model)])
    jobs, notes = dangers.plan([recording], models, target)
    return dangers.report(models, dangers.judge(jobs), notes)["dangers"][str(model)]["bits"]


def learners_duel(path, seed, rounds):
    """Two guns that learn, which no plain gun's rule foretells."""
    lines, players = [], [SPARRING[name](seed) for name in ("orbiter", "surfer")]
    play_match(players, GameSetup(number_of_rounds=rounds), seed, lambda message: lines.append(message.to_json()))
    return save(path, lines)


def ace_bits(path):
    """How much more of its distribution `ace` puts where DrussGT really went than a flat one would, in bits."""
    recording = Recording(path)
    [target] = recording.tanks_named("DrussGT")
    settings = GunnerySettings(rack=RackSettings(guns=("ace",), powers=(2.0,)))
    replay, aimed, bits = Replay(recording, settings, targets=[target], distributions=True), {}, []
    rack = replay.racks[target]
    for step in replay:
        for wave in rack.passed if step.observed else ():
            went = int((wave.low + wave.high) / 2 / DISTRIBUTION_BIN_DEGREES + DISTRIBUTION_BINS / 2)
            if 0 <= went < DISTRIBUTION_BINS:
                bits.append(np.log2(0.01 + 0.99 * aimed[wave.slot][went] / aimed[wave.slot].mean()))
        if step.aimed:
            aimed[rack.scene.slot] = rack.distributions[0, 0].copy()
    return np.mean(bits)


def against_ace(overrides, seed):
    """Yields the champion and an orbiting `ace` after every turn."""
    ours = champion("surf.shield=false", *LIGHT_SHOTS, *overrides, seed=seed)
    theirs = champion("movement.kind=orbit", *LIGHT_SHOTS, seed=seed)
    for _ in turns_of([ours, theirs], rounds=100, seed=seed):
        yield ours, theirs


def hits_taken(seed=1, shots=2000):
    """In percent."""
    fired = hits = 0
    for ours, theirs in against_ace([], seed):
        fired += bool(theirs.world.fired)
        hits += sum(hit.victim_id == ours.world.my_id for hit in ours.world.hits)
        if fired == shots:
            return 100 * hits / shots


def shadow_gain(*overrides, seed=1, shots=300):
    """The hits, in percent of one, that the shadows of an average shot take off the path that was being driven."""
    gains, before, path = [], {}, ()
    for ours, _ in against_ace(overrides, seed):
        world = ours.world
        waves = {wave.turn: wave for wave in world.duel.waves} if world.duel else {}
        if world.fired and before and waves and not world.duel.incoming.revealed:
            kept = [turn for turn in before if turn in waves and turn + 2 < world.turn]
            gains.append(sum(before[turn] - ours.dangers.along(waves[turn], path[1:]) for turn in kept))
            if len(gains) == shots:
                return 100 * np.mean(gains)
        path = sketch(ours).path if ours.gunner.fired else ()
        before = {turn: ours.dangers.along(wave, path) for turn, wave in waves.items()} if len(path) > 1 else {}


@pytest.fixture(scope="module")
def learners(tmp_path_factory):
    return learners_duel(tmp_path_factory.mktemp("duel") / "learners.battle", 1, 4)


def test_the_shipped_danger_model_foretells_the_held_out_battle():
    assert danger_bits(HELD_OUT, target="DrussGT") > 1.6  # 2.0; with its weights scrambled, 0.5


def test_the_shipped_danger_model_foretells_guns_that_learn(learners):
    assert danger_bits(learners) > 1.2  # 1.4 to 1.6; with 30% of noise in its weights, 0.9


def test_the_shipped_ace_foretells_the_held_out_battle(tmp_path):
    moving = save(tmp_path / "moving.battle", example_rounds(3, 99, HELD_OUT))  # DrussGT stands still at first
    assert ace_bits(moving) > 0.88  # 0.97; with 50% of noise in its prior, 0.78


def test_ace_seldom_hits_the_surfer():
    assert hits_taken() < 14.7  # 11.9 to 13.4; without shadows 15, and without the flattener 16


def test_a_bent_shot_shades_the_path():
    """At the usual worth few shots bend, and the gain is lost in the noise."""
    assert shadow_gain("surf.shadow_worth=20") > 0.7  # 1.0 to 1.4; unbent, 0.4


def test_a_fit_of_danger_to_one_short_battle_does_not_overfit(learners, tmp_path):
    pytest.importorskip("jax")
    fit(Fitted.DANGER, [learners_duel(tmp_path / "train.battle", 2, 4)], tmp_path / "fitted.npz")
    assert danger_bits(learners, tmp_path / "fitted.npz") > danger_bits(learners) - 0.05
    assert danger_bits(HELD_OUT, tmp_path / "fitted.npz", target="DrussGT") > 1.6
