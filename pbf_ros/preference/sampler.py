"""Markov moves that spread resampled particles out again and leave the posterior as it is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.special import softmax

from ..kernels import Array
from .noise import TRAITS, Trust, answer_probability
from .prior import Prior

SWEEPS = 6
#: Particles × answers weighed at a time, so that a long session needs no more memory.
CELLS = 200_000
Picks = NDArray[np.int64]


def resample(shares: Array, count: int, offset: float) -> Picks:
    """Systematic resampling: `count` rows, each about as often as its share says."""
    return np.minimum(
        np.searchsorted(np.cumsum(shares), (np.arange(count) + offset) / count), len(shares) - 1
    )


@dataclass(frozen=True, eq=False)
class Sampler:
    """Metropolis-Hastings on all particles at once.

    Attributes:
        margins: The prior along the answers' gaps, so that its weights are the margins.
    """

    margins: Prior
    trust: Trust
    signs: Picks
    rng: np.random.Generator

    def moved(self, latent: Array, picks: Picks) -> tuple[Array, Picks]:
        """Preconditioned Crank-Nicolson steps about the particles' own Gaussian, and jumps between peaks."""
        centre, root = _gaussian(latent)
        white = linalg.solve_triangular(root, (latent - centre).T, lower=True, check_finite=False).T
        fit = self._log_likelihood(latent, picks)
        jumps = [self._jump_chances(latent, picks, group) for group in range(picks.shape[1])]
        step = 0.8
        for _ in range(SWEEPS):
            new_white = np.sqrt(1 - step**2) * white + step * self.rng.standard_normal(
                white.shape, np.float32
            )
            new = centre + new_white @ root.T
            new_fit = self._log_likelihood(new, picks)
            taken = self._accept(new_fit - fit + _excess(new, new_white) - _excess(latent, white))
            latent[taken], white[taken], fit[taken] = new[taken], new_white[taken], new_fit[taken]
            step = min(step * np.exp(2 * (taken.mean() - 0.3)), 1.0)
            for group, chances in enumerate(jumps):
                self._jump(latent, picks, fit, group, chances)
        return latent, picks

    def _jump(self, latent: Array, picks: Picks, fit: Array, group: int, chances: Array) -> None:
        new = picks.copy()
        new[:, group] = self.rng.choice(len(chances), len(picks), p=chances)
        new_fit = self._log_likelihood(latent, new)
        bias = np.log(self.margins.peaks[group].chances / chances)
        taken = self._accept(new_fit - fit + bias[new[:, group]] - bias[picks[:, group]])
        picks[taken], fit[taken] = new[taken], new_fit[taken]

    def _jump_chances(self, latent: Array, picks: Picks, group: int) -> Array:
        """Where to propose jumps: mostly to peaks that explain the answers for a typical particle."""
        peaks = self.margins.peaks[group]
        rest = np.zeros(len(self.signs))
        for rows in self._batches(len(latent)) if picks.shape[1] > 1 else ():
            margins = self.margins.weights(latent[rows, TRAITS:], picks[rows])
            rest += (margins - peaks.weights[picks[rows, group]]).sum(axis=0) / len(latent)
        traits = np.tile(np.median(self.trust.traits(latent), axis=0), (len(peaks.chances), 1))
        fit = self._fit(lambda rows: peaks.weights[rows] + rest, traits)
        return 0.85 * softmax(0.8 * fit + np.log(peaks.chances)) + 0.15 * peaks.chances

    def _log_likelihood(self, latent: Array, picks: Picks) -> Array:
        traits = self.trust.traits(latent)
        return self._fit(lambda rows: self.margins.weights(latent[rows, TRAITS:], picks[rows]), traits)

    def _fit(self, margins: Callable[[slice], Array], traits: Array) -> Array:
        chances = (answer_probability(margins(r), self.signs, traits[r]) for r in self._batches(len(traits)))
        return np.concatenate([np.log(batch).sum(axis=1) for batch in chances])

    def _batches(self, count: int) -> list[slice]:
        size = max(CELLS // len(self.signs), 1)
        return [slice(first, first + size) for first in range(0, count, size)]

    def _accept(self, log_ratio: Array) -> NDArray[np.bool_]:
        return -self.rng.standard_exponential(len(log_ratio)) < log_ratio


def _gaussian(latent: Array) -> tuple[Array, Array]:
    """The particles' mean and covariance root, shrunk towards the prior where they are too few."""
    count, size = latent.shape
    shrink = min(max(2 * size / count, 0.01), 1.0)
    covariance = (1 - shrink) * np.cov(latent.T) + shrink * np.eye(size)
    return (1 - shrink**2) * latent.mean(axis=0), np.linalg.cholesky(covariance)


def _excess(latent: Array, white: Array) -> Array:
    """Log of the prior's density over the reference Gaussian's, up to a constant."""
    return 0.5 * (np.einsum("ij,ij->i", white, white) - np.einsum("ij,ij->i", latent, latent))
