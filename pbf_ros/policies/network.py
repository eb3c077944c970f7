"""A neural network with one hidden layer."""

from typing import ClassVar

import numpy as np
from numba import uint64

from ..kernels import Array, compiled, flat
from ..plant import Plant
from .shaped import ShapedPolicy

#: The output's scale. Raising it makes the same parameters a stiffer controller.
GAIN = 4.0
#: The scale of the hidden units' biases.
BIAS = 0.2
#: The processor works on this many hidden units at once, so the kernel gets a multiple of it.
LANES = 4


@compiled
def _act(parameters: Array, layout: Array, signals: Array, step: int, action: Array) -> None:
    """parameters: rows over the hidden units, as `NetworkPolicy.packed` lays them out.

    layout: inputs, row length, outputs, discrete; action lows; action highs.
    """
    inputs, width, outputs = uint64(layout[0]), uint64(layout[1]), uint64(layout[2])
    row = width  # Unsigned indices need no check for a negative one, which would keep loops scalar.
    for unit in range(width):
        parameters[unit] = parameters[row + unit]
    for i in range(inputs):
        row, signal = row + width, signals[i]
        for unit in range(width):
            parameters[unit] += parameters[row + unit] * signal
    top = -np.inf
    for output in range(outputs):
        row, total = row + width, 0.0
        for unit in range(width):
            total += parameters[row + unit] * max(parameters[unit], 0.0)
        if not layout[3]:
            low, high = layout[4 + output], layout[4 + len(action) + output]
            action[output] = low + (high - low) * min(max(0.5 + 0.5 * total, 0.0), 1.0)
        elif total > top:
            top, action[0] = total, output


class NetworkPolicy(ShapedPolicy):
    """States, scaled to [−1, 1], through `hidden` ReLU units to each channel or to each choice's score.

    The parameters are [weights, bias] for each hidden unit, and then the same for each output.
    """

    kind = "network"
    kernel = staticmethod(_act)
    settings: ClassVar = {"hidden": (8, 1, 256)}

    def build(self, plant: Plant) -> tuple[Array, Array]:
        inputs, hidden, outputs = len(plant.states), self.shape["hidden"], len(plant.actions)
        layout = flat([inputs, LANES * (hidden // LANES + 1), outputs, plant.discrete], plant.action_bounds)
        return np.zeros(hidden * (inputs + 1) + outputs * (hidden + 1)), layout

    def packed(self, population: Array) -> Array:
        """Rows: room for the units' values, their biases, weights for each input and for each output.

        The states' scales are multiplied in. One more unit is always 1, and carries the outputs' biases.
        """
        (inputs, width, outputs), hidden = self.layout[:3].astype(int), self.shape["hidden"]
        count, split, (low, high) = len(population), hidden * (inputs + 1), self.plant.state_bounds
        first = population[:, :split].reshape(count, hidden, inputs + 1)
        second = population[:, split:].reshape(count, outputs, hidden + 1)
        weights = first[..., :-1] * (2 / (high - low))
        rows = np.zeros((count, 2 + inputs + outputs, width))
        rows[:, 1, :hidden] = BIAS * first[..., -1] - (weights * ((low + high) / 2)).sum(axis=-1)
        rows[:, 1, hidden] = 1
        rows[:, 2:-outputs, :hidden] = weights.transpose(0, 2, 1)
        rows[:, -outputs:, : hidden + 1] = GAIN / np.sqrt(hidden) * second
        return rows.reshape(count, -1)
