"""Small float32 networks. A layer is one array: a row of weights for each input, then a row of biases.

Loops run fastest when a layer's outputs number a multiple of 32.
"""

from typing import Any

import numpy as np

from ..royale.jit import jit_vectorised
from ..world.records import Singles


@jit_vectorised
def add_inputs(inputs: Singles, layer: Singles, first: Any, end: Any, outputs: Singles) -> None:
    """Add what the inputs from `first` to `end` bring to each output."""
    for source in range(first, end):
        value = inputs[source]
        if value != 0:
            for unit in range(layer.shape[1]):
                outputs[unit] += value * layer[source, unit]


@jit_vectorised
def dense(inputs: Singles, layer: Singles, outputs: Singles, rectify: bool | np.bool_) -> None:
    """One layer, with a ReLU if `rectify`. `inputs` and `outputs` may be longer than the layer needs.

    Kernels pass `np.bool_(True)`, since numba would compile this once more for each literal.
    """
    count, width = layer.shape[0] - 1, layer.shape[1]
    for unit in range(width):
        outputs[unit] = layer[count, unit]
    add_inputs(inputs, layer, np.int64(0), count, outputs)
    if rectify:
        for unit in range(width):
            outputs[unit] = max(outputs[unit], np.float32(0))


@jit_vectorised
def descend(inputs: Singles, layer: Singles, errors: Singles, input_errors: Singles, rate: float) -> None:
    """One step of gradient descent on a layer, passing `errors` back through the ReLU that made `inputs`."""
    count, width = layer.shape[0] - 1, layer.shape[1]
    for source in range(count):
        total, step = np.float32(0), np.float32(rate * inputs[source])
        if step != 0:
            for unit in range(width):
                total += layer[source, unit] * errors[unit]
                layer[source, unit] -= step * errors[unit]
        input_errors[source] = total
    for unit in range(width):
        layer[count, unit] -= np.float32(rate) * errors[unit]
