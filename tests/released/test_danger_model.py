"""A user's fitted danger model keeps loading, and a file that cannot be right is refused."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from duels import CHEAP_GUN, Turret, champion, turns_of

from gunrack.bot.presets import load_settings
from gunrack.guns.ace.model import ACE
from gunrack.movement.danger.estimators import CURVES
from gunrack.movement.danger.model import BINS
from gunrack.movement.danger.network import CONTEXT, DANGER, INPUTS, Network, blend
from gunrack.royale.errors import GunrackError

OLD = Path(__file__).with_name("0.1.0") / "danger.npz"


def first_chances(*overrides):
    """Of the first wave, which nothing that the model chose can have changed."""
    brain = champion("surf.shield=false", *CHEAP_GUN, *overrides)
    for _ in itertools.islice(turns_of([brain, Turret()]), 100):
        if brain.world.duel and (waves := brain.world.duel.waves):
            return brain.dangers[2].chances[waves[0].slot]


def test_a_model_from_0_1_0_judges_the_waves():
    """It is that release's shipped one, rounded."""
    old, shipped = first_chances(f"surf.model={OLD}"), first_chances()
    assert old.sum() == pytest.approx(1, abs=1e-3) and not np.array_equal(old, shipped)
    assert np.corrcoef(old, shipped)[0, 1] > 0.8


def test_a_model_from_0_1_0_says_what_it_did_whatever_the_newer_inputs_are():
    rng, old, chances = np.random.default_rng(0), np.load(OLD), np.zeros(BINS, "f4")
    context, curves = rng.normal(0, 0.3, INPUTS).astype("f4"), rng.random((CURVES, BINS), "f4")
    blend(Network(**DANGER.load(OLD)), context, curves, chances)

    def layer(name, inputs):
        return inputs @ old[name][:-1].astype(float) + old[name][-1]

    records = context[17:CONTEXT].reshape(2, -1)[:, [*range(29), -1]]
    steering = layer("context_out", layer("context_in", np.append(context[:17], records)).clip(0))
    hidden = (layer("blend_in", curves[:29].T * (1 + steering[:29])) + steering[58:]).clip(0)
    logits = layer("blend_out", layer("blend_middle", hidden).clip(0))[:, 0] + steering[29:58] @ curves[:29]
    assert chances == pytest.approx(np.exp(logits) / np.exp(logits).sum(), abs=1e-4)


def renamed(arrays, layer):
    arrays["features"] = arrays["features"][::-1]


def narrowed(arrays, layer):
    arrays[layer] = arrays[layer][1:]


def altered(arrays, layer):
    arrays[layer].flat[3] += 0.01


def not_a_number_in_a_file_without_a_digest(arrays, layer):
    arrays[layer].flat[3] = np.nan
    del arrays["digest"]


def emptied(arrays, layer):
    del arrays[layer]


@pytest.mark.parametrize(("kind", "key"), [(DANGER, "surf.model"), (ACE, "guns.ace.model")], ids=["danger", "ace"])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (renamed, "fitted on other features"),
        (narrowed, "fitted on other features"),
        (altered, "its numbers are damaged"),
        (not_a_number_in_a_file_without_a_digest, "its numbers are damaged"),
        (emptied, "not a file from"),
    ],
)
def test_a_wrong_file_is_refused_with_the_command_that_refits_it(tmp_path, kind, key, damage, cause):
    kind.save(kind.load(), whole := tmp_path / "whole.npz")
    load_settings("champion", [f"{key}={whole}"])
    arrays = dict(np.load(whole))
    damage(arrays, next(iter(kind.shapes)))
    np.savez(tmp_path / "wrong.npz", **arrays)
    with pytest.raises(GunrackError, match=f"wrong.npz: {cause}.*`gunrack fit {kind.name}`"):
        load_settings("champion", [f"{key}={tmp_path / 'wrong.npz'}"])


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_file_that_was_cut_short_is_refused(tmp_path, share):
    data = DANGER.shipped.read_bytes()
    (file := tmp_path / "cut.npz").write_bytes(data[: int(share * len(data))])
    with pytest.raises(GunrackError, match="`gunrack fit danger`"):
        load_settings("champion", [f"surf.model={file}"])


def test_a_flipped_bit_is_refused_or_changes_no_number(tmp_path):
    data, rng, refused = DANGER.shipped.read_bytes(), np.random.default_rng(0), 0
    for place in rng.integers(-600, 600, 200):  # the archive's headers, and the first array
        garbled = bytearray(data)
        garbled[place] ^= 1 << rng.integers(8)
        (file := tmp_path / f"{place}.npz").write_bytes(garbled)
        try:
            assert all((array == DANGER.load()[name]).all() for name, array in DANGER.load(file).items())
        except GunrackError:
            refused += 1
    assert refused > 50
