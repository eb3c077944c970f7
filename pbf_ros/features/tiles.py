"""Features that tile some signals: cells of a grid, or Gaussians."""

import math
from dataclasses import dataclass

import numba
import numpy as np
from numba import uint64
from numpy.typing import NDArray

from ..dynamics.rollout import Runs
from ..grid import cell_states
from ..kernels import Array, flat
from ..preference.smooth import Landscape
from .base import Group

SITES = 4096


@dataclass(frozen=True, eq=False)
class Axis:
    """Tiles along one signal, or along its speed.

    Attributes:
        width: The Gaussians' standard deviation; 0 gives everything to the nearest centre.
    """

    name: str
    signal: int
    centres: Array
    width: float
    speed: bool = False

    @property
    def spacing(self) -> float:
        return float(np.ptp(self.centres) / (len(self.centres) - 1)) if len(self.centres) > 1 else 1.0

    def of(self, values: Array, dt: float) -> Array:
        value = values[..., self.signal]
        return np.abs(np.diff(value, axis=-1, prepend=value[..., :1])) / dt if self.speed else value


class Tiles(Group):
    """One feature for each combination of the axes' centres. At each step they sum to one."""

    def __init__(self, axes: list[Axis], steps: tuple[int, int]) -> None:
        self.axes, self.steps = axes, steps
        self.shape = tuple(len(axis.centres) for axis in axes)
        self.size = math.prod(self.shape)
        self._layout = (
            np.array(self.shape),
            flat(*(axis.centres for axis in axes)),
            flat([a.width for a in axes]),
        )

    def totals(self, values: Array, shares: Array, dt: float) -> Array:
        return _totals(self.places(values, dt), shares, *self._layout)

    def places(self, values: Array, dt: float) -> Array:
        """(runs, samples, axes): where the runs are among the tiles."""
        return np.stack([axis.of(values, dt) for axis in self.axes], axis=-1)

    def at(self, places: Array) -> Array:
        """(n, size): the features at (n, axes) places."""
        return _totals(np.ascontiguousarray(places[:, None]), np.ones((len(places), 1)), *self._layout)

    def landscape(self, runs: Runs, columns: slice, dt: float, rng: np.random.Generator) -> Landscape:
        centres = cell_states([axis.centres for axis in self.axes])
        spacing = np.array([axis.spacing for axis in self.axes])
        on_grid = not any(axis.width for axis in self.axes)
        sites = centres if on_grid else self._reached(runs, dt, spacing, rng)
        factors = [Tiles([axis], self.steps).at(axis.centres[:, None]) for axis in self.axes]
        return Landscape(columns, centres / spacing, factors, sites / spacing, self.at(sites))

    def _reached(self, runs: Runs, dt: float, spacing: Array, rng: np.random.Generator) -> Array:
        """Places where runs settle, thinned where they crowd."""
        first, last = (np.minimum(-(-step // runs.stride), runs.samples)[:, None] for step in self.steps)
        sample = np.arange(runs.values.shape[1])
        places = self.places(runs.values, dt)[((first + last) // 2 <= sample) & (sample < last)]
        if len(places) < 2:
            return cell_states([axis.centres for axis in self.axes])
        places = places[rng.permutation(len(places))[: 4 * SITES]]
        _, voxel, crowd = np.unique(
            np.round(2 * places / spacing), axis=0, return_inverse=True, return_counts=True
        )
        chances = crowd[voxel.ravel()] ** -0.5
        return places[rng.choice(len(places), min(SITES, 16 * self.size), p=chances / chances.sum())]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _totals(places: Array, shares: Array, shape: NDArray[np.int64], centres: Array, widths: Array) -> Array:
    """The tiles are a product over axes, so a step costs one exponential for each centre, not each tile."""
    totals = np.zeros((len(places), np.prod(shape)))
    along, product = np.empty(len(centres)), np.empty(totals.shape[1])
    for run in range(len(places)):
        for sample in range(places.shape[1]):
            if shares[run, sample] == 0:
                continue
            product[0] = shares[run, sample] / _along(places[run, sample], shape, centres, widths, along)
            first, filled = uint64(len(centres)), uint64(1)
            for axis in range(len(shape) - 1, 0, -1):
                first -= uint64(shape[axis])
                for i in range(shape[axis] - 1, -1, -1):
                    share, offset = along[first + uint64(i)], uint64(i) * filled
                    for j in range(filled):
                        product[offset + j] = share * product[j]
                filled *= uint64(shape[axis])
            for i in range(uint64(shape[0])):
                share, offset = along[i], i * filled
                for j in range(filled):
                    totals[run, offset + j] += share * product[j]
    return totals


@numba.njit(inline="always")
def _along(place: Array, shape: NDArray[np.int64], centres: Array, widths: Array, along: Array) -> float:
    """Fill `along` with each centre's weight, which is 1 for an axis's nearest. Returns the tiles' sum."""
    tiles, first = 1.0, uint64(0)
    for axis in range(len(shape)):
        end, nearest, total = first + uint64(shape[axis]), 1e300, 0.0
        for i in range(first, end):
            along[i] = (place[axis] - centres[i]) ** 2
            nearest = min(nearest, along[i])
        for i in range(first, end):
            excess, width = along[i] - nearest, widths[axis]
            along[i] = math.exp(-0.5 * excess / width**2) if width and excess else 1.0 * (excess == 0)
            total += along[i]
        tiles, first = tiles * total, end
    return tiles
