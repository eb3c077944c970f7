"""The one compiled loop that runs policies on models and on the simulated plants."""

from dataclasses import dataclass
from functools import cache

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from ..demonstration import Demonstration
from ..kernels import ACT, OBSERVE, STEP, Array, Kernel
from ..policies.base import Policy
from .base import Model


@dataclass(frozen=True, eq=False)
class Runs:
    """Runs of several policies. Samples after a run's end are zero.

    Attributes:
        values: (runs, samples, signals), after steps 0, `stride`, 2·`stride` and so on.
        actions: (runs, samples, channels), at the same steps.
        lengths: How many steps each run lasted.
    """

    values: Array
    actions: Array
    lengths: NDArray[np.int64]
    stride: int = 1

    @property
    def samples(self) -> NDArray[np.int64]:
        """How many samples each run has."""
        return -(-self.lengths // self.stride)


def roll_out(model: Model, policy: Policy, population: Array, noise: Array, stride: int = 1) -> Runs:
    """Run each row of `population`, as `policy`'s parameters, once for each row of `noise`.

    Args:
        noise: (repeats, steps, states), uniform on [0, 1). Sharing it makes policies fair to compare.
        stride: Keep every so many steps.
    """
    plant = model.plant
    count, samples = len(population) * len(noise), -(-noise.shape[1] // stride)
    values = np.zeros((count, samples, len(plant.signals)))
    actions = np.zeros((count, samples, plant.action_bounds.shape[1]))
    lengths = np.zeros(count, dtype=np.int64)
    _compiled_loop()(
        *(plant.observe, policy.kernel, model.kernel),
        *(plant.geometry, policy.layout, model.constants, plant.start),
        *(policy.packed(population), noise, stride, values, actions, lengths),
    )
    return Runs(values, actions, lengths, stride)


def demonstrate(model: Model, policy: Policy, noise: Array) -> Demonstration:
    """One whole run, under (1, steps, states) `noise`."""
    runs, plant = roll_out(model, policy, policy.parameters[None], noise), model.plant
    values, actions = (array[0, : runs.lengths[0]].copy() for array in (runs.values, runs.actions))
    return Demonstration(plant.signals, values, plant.start.copy(), actions, plant.dt)


def _loop(
    observe: Kernel,
    act: Kernel,
    step: Kernel,
    geometry: Array,
    layout: Array,
    constants: Array,
    start: Array,
    population: Array,
    noise: Array,
    stride: int,
    values: Array,
    actions: Array,
    lengths: NDArray[np.int64],
) -> None:
    state, after, draw = np.empty(len(start)), np.empty(len(start)), np.empty(noise.shape[2])
    signals, action = np.empty(values.shape[2]), np.empty(actions.shape[2])
    for run in range(len(lengths)):
        parameters, repeat = population[run // len(noise)], run % len(noise)
        state[:] = start
        observe(geometry, state, signals)
        sample = 0
        for t in range(noise.shape[1]):
            for i in range(len(draw)):
                draw[i] = noise[repeat, t, i]
            act(parameters, layout, signals, t, action)
            step(constants, state, action, draw, after)
            for i in range(len(state)):
                state[i] = after[i]
            ended = observe(geometry, state, signals)
            lengths[run] = t + 1
            if t == sample * stride:
                for i in range(len(signals)):
                    values[run, sample, i] = signals[i]
                for i in range(len(action)):
                    actions[run, sample, i] = action[i]
                sample += 1
            if ended:
                break


@cache
def _compiled_loop() -> Kernel:
    # Kernels are typed by signature, not by identity, so one cached loop serves them all.
    kernels = (types.FunctionType(signature) for signature in (OBSERVE, ACT, STEP))
    vector, matrix, cube = (types.Array(types.float64, n, "C") for n in (1, 2, 3))
    signature = types.void(*kernels, *[vector] * 4, matrix, cube, types.int64, cube, cube, types.int64[::1])
    return numba.njit(signature, cache=True, nogil=True)(_loop)
