"""CMA-ES over a policy's parameters."""

import sys
import warnings
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ..kernels import Array

# cma imports these if it can, for plots and surrogates that we do not use. They cost 1 s and 60 MB.
_unused = [name for name in ("matplotlib", "scipy.stats") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_unused))  # type: ignore[arg-type]
try:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import cma
finally:
    for _name in _unused:
        del sys.modules[_name]

#: Above this many parameters, only their variances are adapted, which costs far less.
DIAGONAL_FROM = 20


@dataclass(frozen=True)
class Effort:
    """How hard to search. More of either count is slower and surer; a larger step looks further afield."""

    generations: int
    population: int
    step: float


def maximise(score: Callable[[Array], Array], start: Array, effort: Effort, rng: np.random.Generator) -> None:
    """Call `score` on each generation's (population, parameters). The caller keeps what it wants of them."""
    # Building a strategy takes eight times as long as copying one. The copy draws from `rng`.
    blank, draw = _blank(len(start), effort)
    strategy = deepcopy(blank, {id(draw): lambda *shape: rng.standard_normal(shape)})
    for _ in range(effort.generations):
        steps = strategy.ask()
        scores = score(start + np.array(steps)[:, : len(start)])
        if np.ptp(scores) == 0:
            return
        strategy.tell(steps, (-scores).tolist())


@lru_cache(16)
def _blank(size: int, effort: Effort) -> tuple[Any, object]:
    """A strategy at the origin, and the placeholder for its random numbers."""
    draw = partial(np.random.default_rng(0).standard_normal)
    options = {
        "popsize": effort.population,
        "CMA_diagonal": size > DIAGONAL_FROM,
        "CMA_mirrors": 0,
        "randn": draw,
        "seed": np.nan,  # Leaves NumPy's global generator alone.
        "verbose": -9,
        "signals_filename": "",
    }
    # The library needs two dimensions.
    return cma.CMAEvolutionStrategy(np.zeros(max(size, 2)), effort.step, options), draw
