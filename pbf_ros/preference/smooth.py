"""The default prior, built from where each feature sits in state space."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist

from ..kernels import Array
from .prior import Peaks, SmoothPrior, standardising

PEAKS = 8192
SMOOTH_RANK = 24
#: The most centres that the process is decomposed on, which costs their cube.
ANCHORS = 600
#: The spread of the reward for merely going on, against the spread of the reward between places.
LENGTH_SPREAD = 4.0


@dataclass(frozen=True, eq=False)
class Landscape:
    """A group of features that tile some signals. Coordinates are in units of the tiles' spacing.

    Attributes:
        columns: The group's place among all features.
        centres: (d, axes), where each feature peaks.
        factors: For each axis alone, the features at each centre. Their Kronecker product is (d, d).
        sites: (n, axes), places that the robot reaches.
        at_sites: (n, d), the features at each site.
    """

    columns: slice
    centres: Array
    factors: Sequence[Array]
    sites: Array
    at_sites: Array


def smooth_prior(
    landscapes: Sequence[Landscape], behaviours: Array, may_end: bool, rng: np.random.Generator
) -> SmoothPrior:
    """The prior for a task.

    Args:
        landscapes: The groups of features that have places.
        behaviours: (n, d) features of varied behaviours, which set the scale of all other features.
        may_end: Whether runs differ in length. Longer is as likely to be worse as better.
    """
    width = behaviours.shape[1]
    placed = np.zeros(width)
    peaks, smooth = [], [np.empty((0, width))]
    for land in landscapes:
        placed[land.columns] = 1
        count = min(PEAKS, 128 * len(land.centres))
        shapes = _centred(interpolating(_peak_shapes(land, count, rng), land.factors), land)
        shapes /= np.maximum(_spread(shapes, land), 1e-6)[:, None]
        peaks.append(Peaks(_widened(shapes, land, width), np.full(count, 1 / count)))
        process = _centred(interpolating(process_basis(land.centres), land.factors), land)
        smooth.append(_widened(process / (np.linalg.norm(_spread(process, land)) + 1e-9), land, width))
    loose = standardising(behaviours * (1 - placed))
    free = [loose / np.sqrt(max(len(loose), 1))]
    if may_end and landscapes:
        free.append(LENGTH_SPREAD * placed[None] / len(landscapes))
    return SmoothPrior(np.vstack(smooth), np.vstack(free), tuple(peaks))


def _peak_shapes(land: Landscape, count: int, rng: np.random.Generator) -> Array:
    """(count, centres): rewards that fall with distance from a site, at any rate and in any metric."""
    sites = land.sites[rng.permutation(count) % len(land.sites)].astype(np.float32)
    uneven = rng.random((count, 1)) < 0.3
    stretch = np.exp(uneven * rng.standard_normal(sites.shape)).astype(np.float32)
    stretch /= stretch.max(axis=1, keepdims=True)
    blocks, squares = np.zeros((2, count, len(land.centres)), np.float32)
    for axis, centres in enumerate(land.centres.T.astype(np.float32)):
        offset = np.abs(sites[:, axis, None] - centres) * stretch[:, axis, None]
        blocks += offset
        squares += offset**2
    distance = np.where(rng.random((count, 1)) < 0.3, blocks, np.sqrt(squares))
    extent = max(np.linalg.norm(np.ptp(land.sites, axis=0)), 1.0)
    distance /= (extent * np.exp(rng.uniform(np.log(0.15), np.log(2.0), (count, 1)))).astype(np.float32)
    return np.exp(-np.where(rng.random((count, 1)) < 0.25, distance**2, distance))


def process_basis(centres: Array) -> Array:
    """The leading modes of a Matérn 3/2 process over the centres, as (rank, centres)."""
    length = max(0.3 * np.linalg.norm(np.ptp(centres, axis=0)), 1.0)
    anchors = np.sort(np.random.default_rng(0).permutation(len(centres))[:ANCHORS])
    scaled = np.sqrt(3) * cdist(centres[anchors], centres) / length
    covariance = (1 + scaled) * np.exp(-scaled)
    leading = (max(len(anchors) - SMOOTH_RANK - 1, 0), len(anchors) - 1)
    values, vectors = linalg.eigh(covariance[:, anchors], subset_by_index=leading)
    # Nyström's extension from the anchors to every centre.
    return (vectors / np.sqrt(np.maximum(values, 1e-12))).T @ covariance


def interpolating(rewards: Array, factors: Sequence[Array]) -> Array:
    """(n, d) weights that give (n, d) `rewards` at the centres: ridge regression, by each axis's SVD."""
    lefts, values, rights = zip(*map(linalg.svd, factors), strict=True)
    singular = reduce(np.kron, values)
    gains = singular / (singular**2 + 1e-3 * np.mean(singular**2))
    return _times_kronecker(_times_kronecker(rewards, lefts) * gains.astype(rewards.dtype), rights)


def _times_kronecker(rows: Array, factors: Sequence[Array]) -> Array:
    for factor in factors:  # Each product takes the first axis and leaves it last.
        rows = rows.reshape(len(rows), len(factor), -1).transpose(0, 2, 1) @ factor.astype(rows.dtype)
    return rows.reshape(len(rows), -1)


def _centred(weights: Array, land: Landscape) -> Array:
    # A group's features sum to one, so a constant added to every weight is added to the reward.
    return weights - (weights @ land.at_sites.mean(axis=0).astype(weights.dtype))[:, None]


def _spread(weights: Array, land: Landscape) -> Array:
    some = land.at_sites[:: max(len(land.at_sites) // 256, 1)]
    return (weights @ some.T.astype(weights.dtype)).std(axis=1)


def _widened(weights: Array, land: Landscape, width: int) -> Array:
    return np.pad(weights, ((0, 0), (land.columns.start, width - land.columns.stop)))
