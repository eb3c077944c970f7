"""What every policy class shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from copy import copy
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..kernels import Array, Kernel, flat
from ..plant import Plant

P = TypeVar("P", bound="Policy")


class Policy(ABC):
    """A deterministic map from a plant's signals to its action.

    Attributes:
        parameters: What the search tunes, scaled so that a step of 0.3 is a clear but modest change.
        layout: The constants that the kernel needs beside them.
    """

    #: The name in task and policy files.
    kind: ClassVar[str]
    #: An `ACT` kernel, wrapped in `staticmethod`. Continuous actions stay within the plant's bounds.
    kernel: Kernel

    def __init__(self, plant: Plant, parameters: Array, layout: Array) -> None:
        self.plant, self.parameters, self.layout = plant, flat(parameters), flat(layout)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Policy) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return self.kind, self.plant, self.parameters.tobytes(), self.layout.tobytes()

    def act(self, signals: Array, step: int = 0) -> Array:
        """The action for one row of signals, at a step counted from 0."""
        action = np.empty(self.plant.action_bounds.shape[1])
        self.kernel(self.packed(self.parameters[None])[0], self.layout, flat(signals), step, action)
        return action

    def packed(self, population: Array) -> Array:
        """Rows of parameters, in the form that the kernel takes."""
        return np.ascontiguousarray(population)

    def tuned(self: P, parameters: ArrayLike) -> P:
        """The same policy with other parameters."""
        other = copy(self)
        other.parameters = flat(parameters)
        return other

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """(count, parameters): varied policies of this shape, for the search to start from."""
        return self.parameters + rng.standard_normal((count, len(self.parameters)))

    def as_rules(self) -> str | None:
        """The policy as the text of a rules file, where its class can be read that way."""
        return None

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The policy as plain JSON values, with its `kind`. `from_dict` restores it exactly."""

    @classmethod
    @abstractmethod
    def from_dict(cls: type[P], data: dict[str, Any], plant: Plant) -> P:
        """Restore a policy for `plant`. Raises `InputError` or pydantic's error if it does not fit."""
