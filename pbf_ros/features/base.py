"""Groups of features, and a task's whole set of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..demonstration import Demonstration
from ..dynamics.rollout import Runs
from ..kernels import Array
from ..plant import Plant
from ..preference.smooth import Landscape


class Group(ABC):
    """Some features of each step.

    Attributes:
        size: How many.
        steps: The steps [first, last) in which they count.
    """

    size: int
    steps: tuple[int, int]

    @abstractmethod
    def totals(self, values: Array, shares: Array, dt: float) -> Array:
        """(runs, size): Σ share · features, from (runs, samples, signals) taken `dt` seconds apart."""

    def landscape(self, runs: Runs, columns: slice, dt: float, rng: np.random.Generator) -> Landscape | None:
        """Where the features sit in state space, and where `runs` go. None if they have no place."""
        return None


class FeatureSet:
    """A demonstration's features: each group's mean over its steps. Those after an early end count 0."""

    def __init__(self, groups: Sequence[Group], plant: Plant, horizon: int) -> None:
        self.groups, self.plant, self.horizon = tuple(groups), plant, horizon
        ends = np.cumsum([0, *(group.size for group in groups)]).tolist()
        self.columns = [slice(*pair) for pair in pairwise(ends)]
        self.size: int = ends[-1]

    def of(self, demonstration: Demonstration, first: int = 0, last: int | None = None) -> Array:
        """(size,): the features of a demonstration, or what its steps [first, last) add to them."""
        counted = np.zeros((1, len(demonstration)))
        counted[:, first:last] = 1
        return self._totals(demonstration.values[None], counted, 1)[0]

    def of_runs(self, runs: Runs, steps: int) -> Array:
        """(runs, size). A run cut at `steps`, short of the horizon, goes on as in its second half."""
        samples = runs.values.shape[1]
        counted = np.clip(runs.lengths[:, None] - runs.stride * np.arange(samples), 0, runs.stride).astype(
            float
        )
        counted[runs.lengths == steps, samples // 2 :] += (self.horizon - steps) / (samples - samples // 2)
        return self._totals(runs.values, counted, runs.stride)

    def of_states(self, states: Array) -> Array:
        """(states, size): the features of staying in each state throughout."""
        values = self.plant.signals_of(states)[:, None]
        return np.hstack(
            [group.totals(values, np.ones((len(states), 1)), self.plant.dt) for group in self.groups]
        )

    def landscapes(self, runs: Runs, rng: np.random.Generator) -> list[Landscape]:
        dt = self.plant.dt * runs.stride
        found = (
            group.landscape(runs, at, dt, rng) for group, at in zip(self.groups, self.columns, strict=True)
        )
        return [landscape for landscape in found if landscape is not None]

    def _totals(self, values: Array, counted: Array, stride: int) -> Array:
        step = stride * np.arange(values.shape[1])
        parts = []
        for group in self.groups:
            first, last = group.steps
            shares = counted * (((first <= step) & (step < last)) / (last - first))
            parts.append(group.totals(values, shares, self.plant.dt * stride))
        return np.hstack(parts)
