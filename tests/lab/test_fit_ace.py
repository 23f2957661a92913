import numpy as np
import pytest
from recorded import RAMFIRE, example_rounds, save

from gunrack.cli.fit import Fitted, fit
from gunrack.guns.ace.gun import Ace, AceSettings
from gunrack.guns.ace.model import ACE
from gunrack.guns.ace.stack import STACKED
from gunrack.guns.settings import GunnerySettings, RackSettings
from gunrack.lab.fit.ace_dataset import prepare
from gunrack.lab.fit.ace_trace import read_traces
from gunrack.lab.fit.fitting import Fitting, Split
from gunrack.lab.range.replay import Replay
from gunrack.royale.errors import GunrackError
from gunrack.royale.reader import Recording
from gunrack.royale.seeds import generator


@pytest.fixture
def battle(tmp_path):
    return save(tmp_path / "short.battle", example_rounds(1, 3))


def test_a_tape_shows_a_gun_exactly_what_a_rack_does(battle):
    trace = read_traces(Recording(battle))[0]
    taped = Ace(AceSettings(), trace.game(generator(0, "ace")))
    replay = Replay(Recording(battle), GunnerySettings(rack=RackSettings(guns=("ace",), virtual=False)), targets=[1])
    live, ticks = replay.racks[1].guns[0], (step for step in replay if step.aimed)
    for _ in zip(trace.play(taped), ticks, strict=True):
        assert (taped.stack.ballots == live.stack.ballots).all()
    assert len(trace.shots) > 5


def test_the_stack_that_is_fitted_is_the_one_that_runs(battle):
    pytest.importorskip("jax")
    from gunrack.lab.fit.ace_stack import stack_logits

    trace = read_traces(Recording(battle))[0]
    gun = Ace(AceSettings(), trace.game())
    for _, scene in trace.play(gun):
        slot = int(scene.slot)
    gun.consult(scene, slot, np.array([11.0, 19.0]))
    fitted = stack_logits(ACE.load(), gun.opinions[:2], gun.stack.contexts[:2])
    assert 2 * gun.stack.ballots[:2, STACKED] - 2 == pytest.approx(np.array(fitted), abs=1e-3)


def test_a_short_fit_gives_a_model_whose_prior_has_learned_its_battle(battle, tmp_path, monkeypatch):
    pytest.importorskip("jax")
    from gunrack.lab.fit import ace_dataset
    from gunrack.lab.fit.ace import fit_ace
    from gunrack.lab.fit.network import forward

    traces = read_traces(Recording(battle))
    monkeypatch.setattr(ace_dataset.fit_prior, "__defaults__", (ace_dataset.PRIOR._replace(steps_a_shot=3),))
    ACE.save(fit_ace(Split(traces), Fitting(np.random.default_rng(0))), tmp_path / "fitted.npz")
    model = ACE.load(tmp_path / "fitted.npz")
    samples = prepare(traces[0], model, np.random.default_rng(1)).virtual
    aims = forward([model[f"prior_{index}"] for index in range(3)], samples.inputs).argmax(1)
    assert samples.labels[np.arange(len(aims)), aims].mean() > samples.labels.mean(0).max() + 0.1


def test_a_fit_refuses_a_bad_destination_and_recordings_with_no_target(battle, tmp_path):
    pytest.importorskip("jax")
    with pytest.raises(GunrackError, match="--out must name"):
        fit(Fitted.ACE, [RAMFIRE], tmp_path / "absent" / "ace.npz")
    with pytest.raises(GunrackError, match="record longer battles"):
        fit(Fitted.ACE, [battle], tmp_path / "ace.npz", list(Recording(battle).names.values()))
    assert not (tmp_path / "ace.npz").exists()
