"""What policies would do, according to the model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..dynamics.base import Model
from ..dynamics.continuous import UncertainModel
from ..dynamics.rollout import Runs, roll_out
from ..features.base import FeatureSet
from ..kernels import Array
from ..policies.base import Policy

#: The most samples of a run that its features are computed from.
SAMPLES = 100
#: A fitted model's noise is raised by this factor, or the search would settle on the edge of what the
#: model allows, where its errors decide.
NOISE_MARGIN = 1.75


@dataclass(frozen=True, eq=False)
class Trial:
    """A policy's (repeats, d) features on a model, and the states and actions of its first run."""

    policy: Policy
    outcomes: Array
    model: Model
    path: Array
    actions: Array

    @property
    def mean(self) -> Array:
        return self.outcomes.mean(axis=0)

    @cached_property
    def allowed(self) -> bool:
        """Whether it is safe."""
        halfway = (self.path[1:] + self.path[:-1]) / 2
        return bool(self.model.plant.allowed(np.vstack([self.path[1:], halfway])).all())

    @cached_property
    def trusted(self) -> bool:
        """Whether the model knows where it goes."""
        return self.model.trusted(self.path[:-1], self.actions)


class Evaluator:
    """Runs policies on a model, all under the same noise.

    Args:
        steps: How far each run goes. Short of the horizon, its features are extrapolated.
        repeats: Runs of each policy, if the model is noisy.
    """

    def __init__(
        self, model: Model, features: FeatureSet, steps: int, repeats: int, rng: np.random.Generator
    ) -> None:
        self.model, self.features, self.steps = model, features, steps
        noise = rng.random((repeats if model.noisy else 1, steps, len(model.plant.states)))
        self._noise = 0.5 + NOISE_MARGIN * (noise - 0.5) if isinstance(model, UncertainModel) else noise
        # An odd stride does not lock onto a controller that alternates between two actions.
        self._stride = -(-steps // SAMPLES) | 1

    def runs(self, policy: Policy, population: Array) -> Runs:
        return roll_out(self.model, policy, population, self._noise, self._stride)

    def outcomes(self, policy: Policy, population: Array) -> Array:
        """(policies, repeats, d) features."""
        return self.of(self.runs(policy, population))

    def of(self, runs: Runs) -> Array:
        return self.features.of_runs(runs, self.steps).reshape(-1, len(self._noise), self.features.size)

    def trial(self, policy: Policy) -> Trial:
        runs = self.runs(policy, policy.parameters[None])
        plant, count = self.model.plant, runs.samples[0]
        path = np.vstack([plant.start, runs.values[0, :count, : len(plant.states)]])
        return Trial(policy, self.of(runs)[0], self.model, path, runs.actions[0, :count].copy())


def cautious(utilities: Array, caution: float) -> Array:
    """The mean over the last axis, which runs over repeats, less `caution` standard deviations."""
    return utilities.mean(axis=-1) - (caution * utilities.std(axis=-1) if caution else 0)
