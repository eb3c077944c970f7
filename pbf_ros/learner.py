"""The thinking part of the loop. Each result depends only on the seed, the model and a history.

That is what makes undo, resuming and preparing ahead all give the queries that a plain run would.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, TypeVar

from .demonstration import Demonstration
from .dynamics.base import Model
from .dynamics.blocked import may_topple
from .dynamics.rollout import demonstrate
from .evidence import Comparison, Evidence, passed_ids, shown_ids
from .folds import Fold
from .groundwork import Groundwork, whole_runs
from .memory import Memory
from .policies.base import Policy
from .policies.kinds import load_policy
from .preference.advice import Advice, confidence
from .preference.belief import Belief
from .preference.noise import Trust
from .search.archive import close
from .search.evaluator import Trial
from .search.finalists import BANNED, Jury
from .search.planner import Planner, PublishedPlanner
from .seeds import derive, stream
from .session.records import History
from .session.store import Store
from .tasks.task import Task
from .threads import one_thread

F = TypeVar("F", bound=Callable[..., Any])


def _exclusive(method: F) -> F:
    @wraps(method)
    def locked(self: "Learner", *args: Any) -> Any:
        with self._lock, one_thread():
            return method(self, *args)

    return locked  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class Plan:
    """The next query. `best` is a stored demonstration's id, or a policy that has yet to be shown."""

    best: int | Policy
    finalists: list[Policy]

    @property
    def candidate(self) -> Policy:
        return self.finalists[0]


class Learner:
    """Belief, search and advice for one session. Any thread may call it.

    Args:
        model: Fitted to the exploration. The demonstrations in a history are added to it.
    """

    def __init__(self, task: Task, store: Store, model: Model) -> None:
        self.task, self.rules, self._seed = task, store.settings["rules"], store.settings["seed"]
        self._store, self._lock, self._ground = store, threading.RLock(), self._groundwork(model)
        self.survey, self._rules = self._ground.survey, self._ground.rules
        self.evidence = Evidence(store, task.features, self.survey.typical)
        self._memory = Memory(self._ground, store, self.evidence)
        trust = Trust(task.spec.assumed_noise if self._ground.published else None)
        self._beliefs = Fold(
            self._believe, Belief.start(self.survey.prior, trust, derive(self._seed, "belief"))
        )
        self._models = Fold(self._learn, model, keep=4)
        self._plans, self._recommendations = lru_cache(8)(self._plan), lru_cache(4)(self._recommend)

    @_exclusive
    def belief(self, history: History) -> Belief:
        return self._beliefs(tuple(self.evidence.comparisons(history)))

    @_exclusive
    def model(self, history: History) -> Model:
        learning = self.task.spec.model.learned and not self._ground.published
        return self._models(tuple(shown_ids(history)) if learning else ())

    @_exclusive
    def plan(self, history: History) -> Plan:
        """The query that follows `history`, all of which is answered."""
        return self._plans(history)

    @_exclusive
    def recommend(self, history: History) -> Trial:
        """The policy to use now, with what the model expects of it."""
        return self._recommendations(_spoken(history))

    @_exclusive
    def advice(self, history: History) -> Advice:
        history = _spoken(history)
        if not history:
            return Advice()
        belief, archive = self.belief(history), self._memory.archive(history)
        banned = close(archive.features, self.evidence.banned(history), BANNED)
        options = archive.utilities(belief.draws.weights)[~banned]
        sure = confidence(options[options.mean(axis=1).argmax()], options) if len(options) else 0.0
        return Advice(sure, self.evidence.contradictions(history, belief.agreement()), len(belief.signs))

    @_exclusive
    def preview(self, policy: Policy, history: History) -> Demonstration:
        """One run of `policy` on the model. Nothing moves."""
        noise = stream(self._seed, "preview").random((1, self.task.horizon, len(self.task.plant.states)))
        return demonstrate(self.model(history), policy, noise)

    def _groundwork(self, model: Model) -> Groundwork:
        return Groundwork(self.task, model, self._seed, self.rules)

    def _plan(self, history: History) -> Plan:
        planner = self._planner(history, "plan", 1)
        best: int | Policy | None = self.evidence.favourite(history, planner.belief.mean)
        if isinstance(best, int):
            features = self.evidence.features(best)
        else:
            first = planner.jury.trial(self._rules) if self._rules and not history else planner.opening()
            best, features = first.policy, first.mean
        passed = [*self.evidence.table(passed_ids(history)), *self._memory.toppled(history)]
        return Plan(best, [trial.policy for trial in planner.candidates(features, passed)])

    def _recommend(self, history: History) -> Trial:
        planner = self._planner(history, "recommend", 3)
        if self._rules and not history:
            return planner.jury.trial(self._rules)
        if may_topple(self.task.plant) and (proven := self.evidence.favourite(history, planner.belief.mean)):
            # The model knows no falls, so only a demonstration shows that a policy stays up.
            policy = load_policy(self._store.shown(proven).policy, self.task.plant)
            return planner.jury.trial(policy)
        return planner.recommendation(self._rules.kind if self._rules else None)

    def _planner(self, history: History, purpose: str, care: int) -> Planner:
        rng = stream(self._seed, purpose, len(history))
        ground, model = self._ground, self.model(history)
        settled = ground.settled and care == 1  # Then no finalist needs a second run.
        trial = ground.trial if settled else whole_runs(self.task, model, care, rng).trial
        jury = Jury(trial, self.evidence.banned(history), patience=2 * care)
        kind = PublishedPlanner if ground.published else Planner
        return kind(ground.solver, jury, self._memory.archive(history), self.belief(history), rng)

    def _believe(self, belief: Belief, comparison: Comparison) -> Belief:
        return belief.updated(self.evidence.gap(comparison), comparison.verdict)

    def _learn(self, model: Model, demonstration_id: int) -> Model:
        return model.updated(self._store.shown(demonstration_id).demonstration.triplets)


def _spoken(history: History) -> History:
    """Without an open query that nothing has been said of, so that asking changes no recommendation."""
    return history[:-1] if history and not history[-1].verdict and not history[-1].marks else history
