"""What every search of a session starts from. It depends on no answer."""

from functools import lru_cache

import numpy as np

from .dynamics.base import Model
from .policies.tree import TreePolicy
from .search.evaluator import Evaluator
from .search.solver import Solver
from .search.survey import bare_survey, survey
from .seeds import stream
from .tasks.task import Task
from .threads import one_thread

#: Steps of simulation spent on each policy: during the search, and on a finalist.
SEARCH_STEPS, FINALIST_STEPS = 1200, 24_000


class Groundwork:
    """The solver on the exploration's model, and the survey made with it.

    Attributes:
        rules: The operator's rules: the first behaviour shown, and a hint at what is wanted.
        trial: Runs a policy for the full horizon, which the solver may not. It remembers recent ones.
        settled: Whether `trial` can judge finalists: the model is fixed, and the noise is not the solver's.
    """

    def __init__(self, task: Task, model: Model, seed: int, rules: str | None) -> None:
        self.published = task.spec.method == "paper"
        self.rules = TreePolicy.from_rules(rules, task.plant, "the session's rules") if rules else None
        search, rng = task.spec.search, stream(seed, "survey")
        steps = min(search.horizon or task.horizon, task.horizon)
        repeats = int(np.clip(SEARCH_STEPS // steps, 4 if search.caution else 1, 8))
        evaluator = Evaluator(model, task.features, steps, repeats, rng)
        self.solver = Solver(evaluator, task.policy, self._tuned_kinds(task), search.caution)
        whole = whole_runs(task, model, 1, rng) if steps < task.horizon else evaluator
        self.trial = lru_cache(256)(whole.trial)
        self.settled = whole is not evaluator and not task.spec.model.learned
        with one_thread():
            if self.published:
                self.survey = bare_survey(self.solver, self.rules, rng)
            else:
                self.survey = survey(self.solver, whole, self.rules, rng)

    def _tuned_kinds(self, task: Task) -> tuple[str, ...]:
        # As published, a table on a matrix comes from dynamic programming alone.
        planned = self.published and (task.policy.kind, task.spec.model.kind) == ("table", "matrix")
        own = () if planned or task.spec.search.kind == "dp" else (task.policy.kind,)
        return (*own, self.rules.kind) if self.rules else own


def whole_runs(task: Task, model: Model, care: int, rng: np.random.Generator) -> Evaluator:
    """An evaluator for finalists. `care` multiplies its runs of each policy."""
    repeats = care * int(np.clip(FINALIST_STEPS // task.horizon, 1, 16))
    return Evaluator(model, task.features, task.horizon, repeats, rng)
