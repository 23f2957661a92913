"""Small float32 networks. A layer is one array: a row of weights for each input, then a row of biases.

They run fastest when a layer's outputs number a multiple of `LANES`.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ..royale.jit import jit, jit_vectorised
from ..world.records import Singles
from .lanes import LANES, larger, load, nonzero, spread, store, total


@jit
def add_inputs(inputs: Singles, layer: Singles, before: Singles, outputs: Singles, rectify: bool) -> None:
    """`outputs` are `before` plus each input times its row of `layer`, with a ReLU if `rectify`."""
    width = layer.shape[1]
    for unit in range(0, width, LANES):
        sums = load(before, unit)
        for first in range(0, len(layer), LANES):
            active = np.int64(nonzero(load(inputs[: len(layer)], first)))  # half are 0 after a ReLU
            while active:
                source = np.uint64(first + trailing_zeros(active))  # type: ignore[call-arg]
                sums += inputs[source] * load(layer[source], unit)
                active &= active - 1
        store(outputs[:width], unit, larger(sums, 0) if rectify else sums)


@jit
def dense(inputs: Singles, layer: Singles, outputs: Singles, rectify: bool) -> None:
    """One layer, with a ReLU if `rectify`. `inputs` and `outputs` may be longer than the layer needs."""
    add_inputs(inputs, layer[:-1], layer[-1], outputs, rectify)


@jit_vectorised
def descend(inputs: Singles, layer: Singles, errors: Singles, input_errors: Singles, rate: float) -> None:
    """One step of gradient descent on a layer, passing `errors` back through the ReLU that made `inputs`."""
    count, width = layer.shape[0] - 1, layer.shape[1]
    for source in range(count + 1):
        sums, step = spread(0), rate * (inputs[source] if source < count else 1)
        for unit in range(0, width if step else 0, LANES):
            weights, error = load(layer[source], unit), load(errors, unit)
            sums += weights * error
            store(layer[source], unit, weights - step * error)
        if source < count:
            input_errors[source] = total(sums)
