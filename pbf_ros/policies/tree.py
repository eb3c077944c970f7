"""Rules as a policy that the search can tune."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ..errors import InputError
from ..kernels import Array, compiled, flat
from ..plant import Plant
from ..schema import Section
from . import rules
from .base import Policy
from .prolonet import TIE_WIDTH, ProLoNet
from .prolonet_file import read_exact
from .prolonet_start import literal, off_ties, sharpened
from .prolonet_text import exact, readable, simplified

LEAF_MARGIN = 0.6  # How far a leaf's action leads: a step of 0.3 changes about one leaf in five.


@compiled
def act_tree(parameters: Array, layout: Array, signals: Array, step: int, action: Array) -> None:
    """Follow the nodes from the root to one leaf.

    parameters: a row [weights, threshold] for each node, then a row of outputs for each leaf.
    layout: nodes, outputs, discrete; signal centres; signal half-ranges; action lows; action highs;
        then [yes, no, tie] for each node.
    """
    nodes, outputs, n, m = int(layout[0]), int(layout[1]), len(signals), len(action)
    bounds = 3 + 2 * n
    here = 0
    while here < nodes:
        row, edges = here * (n + 1), bounds + 2 * m + 3 * here
        z = -parameters[row + n]
        for i in range(n):
            z += parameters[row + i] * (signals[i] - layout[3 + i]) / layout[3 + n + i]
        true = z > 0 if abs(z) > TIE_WIDTH else layout[edges + 2] > 0
        here = int(layout[edges if true else edges + 1])
    leaf = nodes * (n + 1) + (here - nodes) * outputs
    if layout[2]:
        best = 0
        for i in range(1, outputs):
            if parameters[leaf + i] > parameters[leaf + best]:
                best = i
        action[0] = best
    else:
        for i in range(m):
            low, high = layout[bounds + i], layout[bounds + m + i]
            action[i] = min(max(low + (parameters[leaf + i] + 1) * (high - low) / 2, low), high)


class _Saved(Section):
    kind: Literal["tree"]
    tree: dict[str, Any]
    parameters: list[float]


class TreePolicy(Policy):
    """A ProLoNet over all of a plant's signals, with every node either true or false.

    A search needs no gradient, so nothing is gained by soft nodes. With crisp ones the first
    demonstration is exactly the rules, and the taught policy is exactly what `as_rules` prints.
    Parameters act on signals and actions scaled to [−1, 1].
    """

    kind = "tree"
    kernel = staticmethod(act_tree)

    def __init__(self, plant: Plant, net: ProLoNet) -> None:
        self._net = net
        centre, half = _scale(plant.signal_bounds)
        net = sharpened(net, 1 / np.linalg.norm(net.weights * half, axis=1))
        nodes = np.column_stack([net.weights * half, net.thresholds - net.weights @ centre])
        middle, reach = _scale(plant.action_bounds)
        leaves = net.leaves * LEAF_MARGIN if plant.discrete else (net.leaves - middle) / reach
        edges = np.column_stack([np.reshape(net.wiring, (-1, 2)), net.ties])
        sizes = [len(nodes), len(plant.actions), plant.discrete]
        super().__init__(plant, flat(nodes, leaves), flat(sizes, centre, half, plant.action_bounds, edges))

    @classmethod
    def from_rules(cls, text: str, plant: Plant, source: str = "rules") -> TreePolicy:
        """A continuous action that a branch does not set holds `plant.rest_action`."""
        tree = rules.parse(text, plant.signals, plant.actions, source, continuous=not plant.discrete)
        net = literal(tree, plant.signals, plant.actions, 0.0 if plant.discrete else plant.rest_action)
        if not plant.discrete:
            _check_bounds(net, plant, source)
        return cls(plant, net if plant.levels is None else off_ties(net, typical_signals(plant)))

    def network(self) -> ProLoNet:
        """The current parameters in SI units. Its `crisp()` acts as this policy does."""
        (centre, half), width = _scale(self.plant.signal_bounds), len(self.plant.signals) + 1
        nodes, leaves = np.split(self.parameters, [len(self._net.thresholds) * width])
        nodes, leaves = nodes.reshape(-1, width), leaves.reshape(self._net.leaves.shape)
        weights = nodes[:, :-1] / half
        middle, reach = _scale(self.plant.action_bounds)
        leaves = leaves / LEAF_MARGIN if self.plant.discrete else middle + reach * leaves.clip(-1, 1)
        return replace(self._net, weights=weights, thresholds=nodes[:, -1] + weights @ centre, leaves=leaves)

    def as_rules(self) -> str:
        net = replace(self.network().crisp(), states=typical_signals(self.plant))
        # On a grid every state can be checked, so terms that change none of them are left out.
        return rules.to_text(readable(net, 0.0, 6) if self.plant.levels is None else simplified(net, 0.0))

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "tree": rules.to_dict(exact(self._net)),
            "parameters": self.parameters.tolist(),
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any], plant: Plant) -> TreePolicy:
        saved = _Saved.model_validate(data)
        net = read_exact(saved.tree, plant.signals, plant.actions, "policy")
        policy = cls(plant, replace(net, continuous=not plant.discrete))
        if len(saved.parameters) != len(policy.parameters):
            raise InputError(
                f"parameters: this tree has {len(policy.parameters)}, not {len(saved.parameters)}."
            )
        return policy.tuned(flat(saved.parameters))


def typical_signals(plant: Plant) -> Array:
    """(n, signals): at every state of a grid, or else at states drawn evenly from their ranges."""
    return plant.signals_of(plant.spread(500, np.random.default_rng(0)))


def _scale(bounds: Array) -> tuple[Array, Array]:
    half = (bounds[1] - bounds[0]) / 2
    return bounds.mean(axis=0), np.where(half > 0, half, 1.0)


def _check_bounds(net: ProLoNet, plant: Plant, source: str) -> None:
    for name, values, (low, high) in zip(plant.actions, net.leaves.T, plant.action_bounds.T, strict=True):
        slack = 1e-3 * (high - low)  # Limits are printed rounded.
        for value in values[(values < low - slack) | (values > high + slack)]:
            hint = " Angles are in radians." if plant.servo and low <= np.radians(value) <= high else ""
            raise InputError(
                f"{source}: {name} = {value:g} is outside its range, {low:.4g} to {high:.4g}.{hint}"
            )
