"""What it tells the learner when a stretch of a demonstration is called good or bad.

Each mark becomes a few comparisons, which the belief weighs like verdicts, noise and slips included.
A stretch is scaled up to the whole horizon, since whoever marks it is looking at nothing else.
"""

from collections.abc import Sequence

import numpy as np

from ..demonstration import Demonstration
from ..kernels import Array
from ..plant import Plant
from .base import FeatureSet

#: A good stretch beats this many of the latest runs, and this many poses drawn at random. Raising them
#: teaches more from a choosy operator, and misreads an easily pleased one more.
RIVALS, POSES = 8, 8
#: A stretch longer than this share of its run leaves too little to compare it with.
MOST_OF_A_RUN = 0.8

Stretch = tuple[int, int]


def good_gaps(
    features: FeatureSet,
    run: Demonstration,
    stretch: Stretch,
    rivals: Sequence[Demonstration],
    rng: np.random.Generator,
) -> list[Array]:
    """Differences of features that are positive in utility if the steps are good: "keep this part".

    They beat the same steps of the rivals, and holding a random pose instead.
    """
    others = [features.of(rival, *stretch) for rival in rivals]
    others += list(
        features.of_states(varied_states(features.plant, 4 * POSES, rng)[:POSES]) * _shares(features, stretch)
    )
    return _distinct([_scaled(features, features.of(run, *stretch) - other, stretch) for other in others])


def bad_gaps(
    features: FeatureSet, run: Demonstration, stretch: Stretch, best: Demonstration | None, typical: Array
) -> list[Array]:
    """Differences of features that are negative in utility if the steps are bad: "change this part".

    They lose to the rest of their run and, in a candidate, to the same steps of the `best`. They may well
    beat a typical behaviour, so that is compared only when nothing else can be.
    """
    first, last = stretch
    inside, gaps = features.of(run, first, last), []
    lead = inside - typical * _shares(features, stretch)
    if last - first <= MOST_OF_A_RUN * len(run):
        rest = features.of(run) - typical * _shares(features, (0, len(run))) - lead
        gaps.append(_scaled(features, lead, stretch) - _scaled(features, rest, (last - first, len(run))))
    if best is not None:
        gaps.append(_scaled(features, inside - features.of(best, first, last), stretch))
    return _distinct(gaps) or _distinct([_scaled(features, lead, stretch)])


def varied_states(plant: Plant, most: int, rng: np.random.Generator) -> Array:
    """Up to `most` states that the robot may take, drawn from all over its range, and then its start."""
    states = plant.spread(most, rng)
    states = rng.permutation(states)[:most] if plant.levels else states
    return np.vstack([states[plant.allowed(states)], plant.start])


def _scaled(features: FeatureSet, gap: Array, stretch: Stretch) -> Array:
    return gap * features.horizon / (stretch[1] - stretch[0])


def _shares(features: FeatureSet, stretch: Stretch) -> Array:
    """(size,): how much of each feature's steps lies in the stretch."""
    begin, end = np.array([group.steps for group in features.groups]).T
    overlap = np.maximum(np.minimum(stretch[1], end) - np.maximum(stretch[0], begin), 0)
    return np.repeat(overlap / (end - begin), [group.size for group in features.groups])


def _distinct(gaps: list[Array]) -> list[Array]:
    """Two runs that did the same in these steps are one comparison, and none if the marked run did too."""
    return list({(gap.round(3) + 0).tobytes(): gap for gap in gaps if np.abs(gap).max() > 1e-9}.values())
