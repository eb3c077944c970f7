"""What is known of a robot before it moves: its names, ranges and geometry, but not its dynamics."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError, unknown
from .grid import cell_states
from .kernels import Array, Kernel, compiled, flat


@compiled
def observe_state(geometry: Array, state: Array, signals: Array) -> bool:
    """Signals are the state. The run ends outside the bounds `geometry` = [lows, highs]."""
    ended = False
    for i in range(len(state)):
        signals[i] = state[i]
        ended |= not geometry[i] <= state[i] <= geometry[len(state) + i]
    return ended


class Plant:
    """The states, actions and signals of a robot, in SI units.

    Args:
        states: Each state's usual (low, high) range, by name.
        actions: The names of discrete choices, or each continuous channel's (low, high) by name.
        start: The state that every demonstration starts from.
        dt: Seconds a step takes.
        derived: The ranges of further signals, which a subclass's `observe` kernel computes.
        levels: For a plant on a grid, the values that each state takes.
        ends: The states that end a run when they leave their range.
        servo: Whether each continuous action is a target for the state of the same name.
        reach: For a servo, the most that each action's state moves in a step, if that is limited.
    """

    #: An `OBSERVE` kernel over `geometry`.
    observe: Kernel = staticmethod(observe_state)

    def __init__(
        self,
        states: Mapping[str, tuple[float, float]],
        actions: Sequence[str] | Mapping[str, tuple[float, float]],
        start: ArrayLike,
        dt: float,
        *,
        derived: Mapping[str, tuple[float, float]] | None = None,
        levels: Sequence[ArrayLike] | None = None,
        ends: Sequence[str] = (),
        servo: bool = False,
        reach: ArrayLike | None = None,
    ) -> None:
        ranges = {**states, **(derived or {})}
        self.states, self.actions, self.signals = tuple(states), tuple(actions), tuple(ranges)
        self.start, self.dt = flat(start), float(dt)
        self.levels = None if levels is None else tuple(flat(values) for values in levels)
        self.discrete = not isinstance(actions, Mapping)
        #: (2, signals): lows, then highs.
        self.signal_bounds: Array = np.array(list(ranges.values()), dtype=float).T
        limits = list(actions.values()) if isinstance(actions, Mapping) else [(0, len(actions) - 1)]
        #: (2, channels). A discrete plant has one channel, the index of its choice.
        self.action_bounds: Array = np.array(limits, dtype=float).T
        self.geometry = flat(np.array([states[s] if s in ends else (-np.inf, np.inf) for s in states]).T)
        self.servo = servo
        if reach is not None:
            self.reach: Array = flat(np.broadcast_to(reach, len(self.actions)))
        self._check(ends)

    @property
    def state_bounds(self) -> Array:
        return self.signal_bounds[:, : len(self.states)]

    @property
    def rest_action(self) -> Array:
        """The continuous action that does least: hold the start pose, or the value nearest zero."""
        held = self.start[[self.states.index(name) for name in self.actions]] if self.servo else 0.0
        return np.clip(held, *self.action_bounds)

    def bounded(self, action: Array, state: Array) -> Array:
        """The nearest valid action. For one that makes no sense: hold still, or take the first choice."""
        if self.discrete:
            return np.array([float(int(action[0])) if 0 <= action[0] < len(self.actions) else 0.0])
        if np.isnan(action).any():
            held = (
                state[[self.states.index(name) for name in self.actions]] if self.servo else self.rest_action
            )
            action = np.where(np.isnan(action), held, action)
        return np.minimum(np.maximum(action, self.action_bounds[0]), self.action_bounds[1])

    def read(self, state: ArrayLike) -> tuple[Array, bool]:
        """One state's signals, and whether a run ends there."""
        signals = np.empty(len(self.signals))
        return signals, bool(self.observe(self.geometry, flat(state), signals))

    def allowed(self, states: Array) -> NDArray[np.bool_]:
        """Which of (n, states) the robot's safety checks let it take."""
        return np.ones(len(states), dtype=bool)

    def spread(self, count: int, rng: np.random.Generator) -> Array:
        """(n, states), safe or not: every cell of a grid, or else `count` drawn evenly from the ranges."""
        if self.levels:
            return cell_states(self.levels)
        return rng.uniform(self.state_bounds[0], self.state_bounds[1], (count, len(self.states)))

    def signals_of(self, states: Array) -> Array:
        """(n, signals) of (n, states)."""
        return np.array([self.read(state)[0] for state in states])

    def identity(self) -> dict[str, Any]:
        """What must match, as JSON, for triplets or a policy to carry over to another task or robot."""
        return {
            "states": dict(zip(self.states, self.state_bounds.T.round(4).tolist(), strict=True)),
            "actions": list(self.actions),
            "dt": self.dt,
        }

    def _check(self, ends: Sequence[str]) -> None:
        bounds = np.hstack([self.signal_bounds, self.action_bounds])
        if not (np.isfinite(bounds).all() and (bounds[0] <= bounds[1]).all() and self.dt > 0):
            raise InputError("a plant's ranges are finite (low, high) pairs, and its dt is above zero.")
        if len(self.start) != len(self.states):
            raise InputError(f"a plant's start has one value for each of {', '.join(self.states)}.")
        for name in (*ends, *self.actions * self.servo):
            if name not in self.states:
                raise unknown("state", name, self.states)
        if self.signals != self.states and self.observe is observe_state:
            raise InputError("a plant with derived signals needs an `observe` kernel that computes them.")
