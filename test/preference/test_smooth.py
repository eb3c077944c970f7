"""The prior's shortcuts, against the dense algebra that they stand for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from pbf_ros.features.tiles import Axis, Tiles
from pbf_ros.grid import cell_states
from pbf_ros.preference.smooth import interpolating, process_basis


@given(st.lists(st.tuples(st.integers(1, 5), st.sampled_from([0.0, 0.5, 2.0])), min_size=1, max_size=3))
def test_interpolation_is_ridge_regression_on_all_the_centres(shape):
    axes = [Axis("x", 0, np.arange(count) ** 1.3, width) for count, width in shape]
    dense = Tiles(axes, (0, 1)).at(cell_states([axis.centres for axis in axes]))
    rewards, gram = np.random.default_rng(0).normal(size=(3, len(dense))), dense.T @ dense
    ridge = 1e-3 * np.trace(gram) / len(gram) * np.eye(len(gram))
    factors = [Tiles([axis], (0, 1)).at(axis.centres[:, None]) for axis in axes]
    assert np.allclose(interpolating(rewards, factors), np.linalg.solve(gram + ridge, dense.T @ rewards.T).T)


@pytest.mark.parametrize(("shape", "slack"), [((1,), 1.0), ((5, 5), 1.0), ((9, 8), 1.0), ((12, 10, 9), 1.2)])
def test_the_basis_is_about_as_close_to_the_matern_covariance_as_its_rank_allows(shape, slack):
    centres = cell_states([np.arange(float(count)) for count in shape])
    scaled = np.sqrt(3) * cdist(centres, centres) / max(0.3 * np.linalg.norm(np.subtract(shape, 1)), 1)
    covariance, basis = (1 + scaled) * np.exp(-scaled), process_basis(centres)
    least = np.linalg.norm(np.linalg.eigvalsh(covariance)[: -len(basis)])
    assert np.linalg.norm(basis.T @ basis - covariance) <= slack * least + 1e-9
