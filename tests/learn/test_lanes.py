import numpy as np
import pytest

from gunrack.learn import lanes
from gunrack.learn.dense import dense
from gunrack.royale.jit import jit


@jit
def exp_and_log(values, exps, logs):
    for first in range(0, len(values), lanes.LANES):
        lanes.store(exps, first, lanes.exp(lanes.load(values, first)))
        lanes.store(logs, first, lanes.log(lanes.load(exps, first)))


def test_exp_and_log_are_right_to_a_few_parts_in_a_million():
    values = np.linspace(-80, 80, 10_001, dtype=np.float32)
    exp_and_log(values, exps := np.zeros_like(values), logs := np.zeros_like(values))
    assert exps == pytest.approx(np.exp(values.astype(float)), rel=5e-6, abs=0)
    assert logs == pytest.approx(np.log(exps.astype(float)), rel=3e-7, abs=3e-7)


@pytest.mark.parametrize(("inputs", "outputs"), [(1, 1), (31, 12), (32, 32), (70, 45), (96, 96)])
def test_a_layer_of_any_size_is_its_matrix_product_and_writes_no_further(inputs, outputs):
    rng = np.random.default_rng(0)
    layer, values = rng.normal(size=(inputs + 1, outputs)).astype("f4"), rng.normal(size=128).clip(0).astype("f4")
    dense(values, layer, result := np.full(128, 7, "f4"), True)
    assert result[:outputs] == pytest.approx((values[:inputs] @ layer[:-1] + layer[-1]).clip(0), abs=1e-4)
    assert (result[outputs:] == 7).all()
