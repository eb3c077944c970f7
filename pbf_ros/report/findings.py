"""The numbers behind the report's figures."""

from dataclasses import dataclass

import numpy as np

from ..demonstration import Demonstration, Triplets
from ..dynamics.held_out import HeldOut, rms
from ..evidence import shown_ids
from ..kernels import Array
from ..learner import Learner
from ..session.store import Store

#: The most points at which the confidence of the time is worked out again.
CHECKPOINTS = 40
#: The most demonstrations, and the most steps of each, on which the model is scored.
SCORED_RUNS, SCORED_STEPS = 50, 300


@dataclass(frozen=True, eq=False)
class Course:
    """How teaching went.

    Attributes:
        best, candidate: Each answered query's utilities under the final belief. 0 is an average behaviour
            and 1 is the highest that was shown or is recommended.
        confidence: By the number of answers given.
    """

    verdicts: list[str]
    best: Array
    candidate: Array
    confidence: dict[int, float]


def course(learner: Learner, store: Store) -> Course:
    answered = tuple(asked for asked in store.history if asked.verdict)
    counts = np.unique(np.linspace(1, len(answered), min(len(answered), CHECKPOINTS)).round().astype(int))
    confidence = {count: learner.advice(answered[:count]).confidence for count in counts.tolist()}
    weights, typical = learner.belief(store.history).mean, learner.survey.typical
    best, candidate = (
        (learner.evidence.table([getattr(asked, side) for asked in answered]) - typical) @ weights
        for side in ("best", "candidate")
    )
    top = max(*best, *candidate, (learner.recommend(store.history).mean - typical) @ weights, 1e-9)
    return Course([str(asked.verdict) for asked in answered], best / top, candidate / top, confidence)


def favourite(learner: Learner, store: Store) -> Demonstration | None:
    """The measured run that the final belief likes best, of those not like a banned one."""
    best = learner.evidence.favourite(store.history, learner.belief(store.history).mean)
    return None if best is None else store.shown(best).demonstration


def on_demonstrations(learner: Learner, store: Store) -> HeldOut | None:
    """The errors of the exploration's model on the demonstrations, none of which it was fitted to."""
    if not (ids := shown_ids(store.history)[-SCORED_RUNS:]):
        return None
    moves = Triplets.join([store.shown(each).demonstration.triplets[:SCORED_STEPS] for each in ids])
    names, predicted = learner.task.plant.states, learner.model(()).predict(moves.before, moves.actions)
    return HeldOut(rms(names, predicted - moves.after), rms(names, moves.before - moves.after), len(moves))
