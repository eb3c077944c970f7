"""What the learner believes is wanted, as maps that the console and the report both draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..evidence import shown_ids
from ..features.marks import varied_states
from ..features.tiles import Tiles
from ..kernels import Array
from ..learner import Learner
from ..plant import Plant
from ..session.records import History

#: About how many places of a group are looked at, and how many states stand for the robot's reach.
PLACES, STATES = 12_000, 12_000


@dataclass(frozen=True)
class Scale:
    """One side of a map: a signal, and its value at each row or column."""

    name: str
    values: list[float]


@dataclass(frozen=True)
class Map:
    """The reward over two signals, at the best value of any others.

    Attributes:
        shades: By row of `y`, then column of `x`: 0 is least wanted, 1 most, and None out of reach.
        peak: The column and row of the most wanted place.
    """

    x: Scale
    y: Scale
    shades: list[list[float | None]]
    peak: tuple[int, int]


@dataclass(frozen=True)
class Wish:
    """What one group of features asks for.

    Attributes:
        when: Its steps, or nothing if it counts throughout.
        state: The state of the robot nearest to the most wanted place, if that place says enough of a pose.
    """

    when: str
    summary: str
    maps: list[Map]
    state: list[float] | None = None


class Wanted:
    """Reads beliefs about one task."""

    def __init__(self, learner: Learner) -> None:
        self._learner, self._task = learner, learner.task
        self._charts: dict[int, _Chart] = {}

    def wishes(self, history: History) -> list[Wish]:
        weights, features, wishes = self._learner.belief(history).mean, self._task.features, []
        for index, (group, columns) in enumerate(zip(features.groups, features.columns, strict=True)):
            when = "" if group.steps == (0, self._task.horizon) else "Steps {} to {}".format(*group.steps)
            if isinstance(group, Tiles):
                if index not in self._charts:
                    self._charts[index] = _Chart(group, self._task.plant, *self._reach)
                wishes.append(self._charts[index].wish(weights[columns], when))
            else:
                # A user's features have any units, so each weight counts by how much its feature varies.
                spread = self._learner.survey.archive.features[:, columns].std(axis=0)
                wishes.append(_listed(weights[columns] * spread, when))
        return wishes

    def lasting(self, history: History) -> str:
        """Whether longer runs are wanted, in a sentence, if some have ended early and the belief is clear."""
        features, table = self._task.features, self._learner.evidence.table(shown_ids(history[-20:]))
        # At each step a group's tiles sum to one, so their total is the share of its steps that a run lasted.
        tiled = [
            at
            for group, at in zip(features.groups, features.columns, strict=True)
            if isinstance(group, Tiles)
        ]
        if not any((table[:, columns].sum(axis=1) < 0.99).any() for columns in tiled):
            return ""
        chance = np.mean(self._learner.belief(history).draws.weights @ table.mean(axis=0) > 0)
        if 0.2 < chance < 0.8:
            return ""
        return "Lasting longer is better." if chance > 0.5 else "Ending sooner is better."

    @cached_property
    def _reach(self) -> tuple[Array, Array]:
        """States that the robot may take, and their signals."""
        plant = self._task.plant
        states = varied_states(plant, STATES, np.random.default_rng(0))
        return states, plant.signals_of(states)


class _Chart:
    """A grid over a group's axes, without the places that the robot cannot reach."""

    def __init__(self, group: Tiles, plant: Plant, states: Array, signals: Array) -> None:
        self._group, self._states, count = group, states, len(group.axes)
        fine = int(np.clip(PLACES ** (1 / count), 2, 25))
        self._ticks = [
            np.linspace(axis.centres[0], axis.centres[-1], fine - 1 + fine % 2) if axis.width and fine > 2
            else axis.centres
            for axis in group.axes
        ]  # fmt: skip
        self._still = [i for i, axis in enumerate(group.axes) if not axis.speed]
        placed = {group.axes[i].signal for i in self._still}
        self._posed = (
            placed >= set(range(len(plant.states))) or sum(s >= len(plant.states) for s in placed) >= 3
        )
        nearest = [
            np.abs(signals[:, group.axes[i].signal, None] - self._ticks[i]).argmin(axis=1)
            for i in self._still
        ]
        self._visits = np.array(nearest, dtype=int).reshape(len(nearest), len(states)).T
        self._reached = np.ones([len(ticks) for ticks in self._ticks], dtype=bool)
        if plant.levels or any(group.axes[i].signal >= len(plant.states) for i in self._still):
            self._reached[:] = False
            where = dict(zip(self._still, nearest, strict=True))
            self._reached[tuple(where.get(i, slice(None)) for i in range(count))] = True
        cells = np.nonzero(self._reached)
        self._places = np.column_stack([ticks[at] for ticks, at in zip(self._ticks, cells, strict=True)])

    def wish(self, weights: Array, when: str) -> Wish:
        rewards = np.full(self._reached.shape, np.nan)
        parts = np.array_split(self._places, 1 + len(self._places) // 256)
        rewards[self._reached] = np.concatenate([self._group.at(part) @ weights for part in parts])
        peak = [int(i) for i in np.unravel_index(np.nanargmax(rewards), rewards.shape)]
        names = [axis.name for axis in self._group.axes]
        place = (f"{n} {round(t[i], 2) + 0:g}" for n, t, i in zip(names, self._ticks, peak, strict=True))
        state = self._states[np.abs(self._visits - np.array(peak)[self._still]).sum(axis=1).argmin()]
        scales = [Scale(name, t.round(4).tolist()) for name, t in zip(names, self._ticks, strict=True)]
        maps = [_map(_shaded(rewards), scales, peak, pair) for pair in _pairs(names)]
        return Wish(when, f"Most wanted: {', '.join(place)}.", maps, state.tolist() if self._posed else None)


def _pairs(names: list[str]) -> list[tuple[int, ...]]:
    """The axes (x, y) of each map. Three are drawn as a room is: from the side and from the front."""
    if names == ["row", "column"]:
        return [(1, 0)]
    if len(names) == 3:
        return [(0, 2), (1, 2)]
    return [tuple(range(first, min(first + 2, len(names)))) for first in range(0, len(names), 2)]


def _shaded(rewards: Array) -> Array:
    low, high = np.nanmin(rewards), np.nanmax(rewards)
    return (rewards - low) / (high - low or 1.0)


def _map(shades: Array, scales: list[Scale], peak: list[int], pair: tuple[int, ...]) -> Map:
    x, y = scales[pair[0]], scales[pair[1]] if len(pair) > 1 else Scale("", [0.0])
    ordered = np.moveaxis(shades, pair[::-1], range(len(pair)))
    seen = np.fmax.reduce(ordered.reshape(len(y.values), len(x.values), -1), axis=2)
    rows = [[None if np.isnan(shade) else shade for shade in row] for row in seen.round(3).tolist()]
    column, row = peak[pair[0]], peak[pair[1]] if len(pair) > 1 else 0
    if y.name == "row":  # The grid world counts its rows from the top.
        return Map(x, Scale(y.name, y.values[::-1]), rows[::-1], (column, len(rows) - 1 - row))
    return Map(x, y, rows, (column, row))


def _listed(effects: Array, when: str) -> Wish:
    strongest = int(np.abs(effects).argmax())
    summary = (
        f"Feature {strongest} matters most, and {'more' if effects[strongest] > 0 else 'less'} is better."
    )
    scale = Scale("feature", list(range(len(effects))))
    shades = 0.5 + 0.5 * effects / (np.abs(effects).max() or 1.0)
    return Wish(when, summary, [_map(shades, [scale], [int(effects.argmax())], (0,))])
