"""A ProLoNet (Silva and Gombolay, 2021): rules as a differentiable tree. Needs only NumPy.

D_n = sigmoid(w_n · x − c_n)        the paper's α is part of w and c
mix = Σ_leaves (product of D or 1 − D along the path) · leaf
policy = softmax(gain · mix)        for continuous actions, the mix itself
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from . import rules
from .rules.wiring import Wiring, flow, wire

Array = NDArray[np.float64]

TIE_WIDTH = 1e-9  # A node this close to zero is exactly at its threshold.
TIE_LOGIT = 12.0
MAX_LOGIT = 40.0  # Beyond it a node is 0 or 1 to 17 places, and exp is slow.
FAR = 1e30  # Stands in for infinity, which is how range sensors report nothing in sight.


@dataclass(frozen=True, eq=False)
class ProLoNet:
    """A soft decision tree. Build one with `from_rules`.

    Attributes:
        shape: Rules that give the tree's shape. Their numbers are not used.
        weights: (nodes, inputs), with a node for each comparison in reading order.
        thresholds: (nodes,).
        ties: (nodes,). Exactly at its threshold a node is true (1), false (−1) or half of each (0).
        leaves: (leaves, actions), in reading order.
        gain: Raising it makes the most likely action more likely.
        states: (n, inputs) or None: the states that it was scaled to or trained on.
    """

    shape: rules.Tree
    inputs: tuple[str, ...]
    actions: tuple[str, ...]
    continuous: bool
    weights: Array
    thresholds: Array
    ties: Array
    leaves: Array
    gain: float = 1.0
    states: Array | None = None

    @staticmethod
    def from_rules(
        text: str,
        inputs: Sequence[str],
        actions: Sequence[str],
        sharpness: float | None = None,
        states: ArrayLike | None = None,
        *,
        rest: ArrayLike = 0.0,
        source: str = "rules",
        continuous: bool | None = None,
    ) -> ProLoNet:
        """A network that does what the rules say, and can be trained.

        Args:
            sharpness: The paper's α. Giving it selects the paper's initialisation, whose one-hot
                leaves cap an action's probability at 0.73.
            states: (n, inputs) typical states. Each node is scaled to them, as softly as following
                the rules allows. Without them, a node switches within about 0.005 of its threshold.
            rest: The value of a continuous action in a branch that does not set it.
            source: What errors call the text.
            continuous: Refuse rules with the other kind of action.
        """
        from .prolonet_start import start

        return start(text, inputs, actions, sharpness, states, rest, source, continuous)

    def leaf_mix(self, x: ArrayLike) -> Array:
        """The path-weighted sum of the leaves: (actions,) for one state, (n, actions) for a batch."""
        return np.dot(self.leaves.T, self._reach(self.checked(x))).T

    def probabilities(self, x: ArrayLike) -> Array:
        """Each discrete action's probability, in the shape of `leaf_mix`."""
        if self.continuous:
            raise InputError("these actions are continuous and have no probabilities; use act(x)")
        logits = np.dot(self._logits, self._reach(self.checked(x)))
        if logits.ndim == 1:  # On a few numbers, Python is faster than NumPy.
            top = max(values := logits.tolist())
            total = sum(odds := [math.exp(value - top) for value in values])
            return np.array([value / total for value in odds])
        logits = np.exp(logits - logits.max(axis=0))
        return (logits / logits.sum(axis=0)).T

    def act(self, x: ArrayLike) -> Any:
        """The most likely action's index, or the continuous actions' values."""
        mix = self.leaf_mix(x)
        return mix if self.continuous else mix.argmax(axis=-1)

    def leaf_weights(self, x: ArrayLike) -> Array:
        """How much each leaf counts: (leaves,) or (n, leaves), summing to 1."""
        return np.asarray(self._reach(self.checked(x))).T

    def crisp(self) -> ProLoNet:
        """The same tree with every node either true or false."""
        norms = 2.0 ** np.ceil(np.log2(1e12 / np.abs(self.weights).max(axis=1)))  # Exact in floats.
        return replace(self, weights=self.weights * norms[:, None], thresholds=self.thresholds * norms)

    def as_rules(self) -> str:
        """Short crisp rules that come close to the network. `agreement` says how close."""
        from .prolonet_text import simplified

        return rules.to_text(simplified(self))

    def agreement(self, text: str, states: ArrayLike) -> float:
        """The share of `states` on which the crisp rules in `text` take the network's action."""
        from .prolonet_text import agreement

        return agreement(self, rules.parse(text, self.inputs, self.actions), np.asarray(states))

    @cached_property
    def wiring(self) -> Wiring:
        return wire(self.shape)

    def checked(self, x: ArrayLike) -> Array:
        """One state or a batch, as finite floats."""
        try:
            x = np.asarray(x, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"a state is a row of numbers ({', '.join(self.inputs)}): {error}") from error
        if x.ndim not in (1, 2) or x.shape[-1] != len(self.inputs):
            raise InputError(f"a state is a row of numbers ({', '.join(self.inputs)}); got shape {x.shape}")
        if math.hypot(*x.tolist()) < FAR if x.ndim == 1 else np.abs(x).max(initial=0) < FAR:
            return x
        if (missing := np.isnan(x)).any():
            raise InputError(f"the input {self.inputs[np.argwhere(missing)[0, -1]]} is NaN")
        return x.clip(-FAR, FAR)

    @cached_property
    def _logits(self) -> Array:
        return self.gain * self.leaves.T

    @cached_property
    def _nodes(self) -> tuple[list[float], list[float]]:
        return self.thresholds.tolist(), (0.5 + 0.5 * np.tanh(self.ties * TIE_LOGIT / 2)).tolist()

    def _reach(self, x: Array) -> list[Any]:
        if x.ndim == 1:
            gates = [
                0.5 + 0.5 * math.tanh(0.5 * (total - c)) if abs(total - c) > TIE_WIDTH else tie
                for total, c, tie in zip(self.weights.dot(x).tolist(), *self._nodes, strict=False)
            ]
            return flow(self.wiring, gates, len(self.leaves))
        z = self.weights @ x.T  # Then changed in place, which halves the time.
        np.subtract(self.thresholds[:, None], z, out=z)
        if (tied := np.abs(z) <= TIE_WIDTH).any():
            np.copyto(z, -TIE_LOGIT * self.ties[:, None], where=tied)
        np.exp(z.clip(-MAX_LOGIT, MAX_LOGIT, out=z), out=z)
        z += 1
        return flow(self.wiring, np.divide(1, z, out=z), len(self.leaves), np.ones(len(x)))
