"""What the searches for earlier queries found, which later searches start from."""

from functools import lru_cache

from .dynamics.blocked import may_topple
from .evidence import Evidence
from .groundwork import Groundwork
from .kernels import Array
from .policies.kinds import load_policy
from .search.archive import Archive
from .search.evaluator import Trial
from .session.records import History
from .session.store import Store

#: The queries whose finalists stay in the archive. Older ones leave, so that memory holds steady.
REMEMBERED = 64


class Memory:
    """Stored finalists, each run once on the exploration's model."""

    def __init__(self, ground: Groundwork, store: Store, evidence: Evidence) -> None:
        self._ground, self._store, self._evidence = ground, store, evidence
        self._plant = ground.solver.blank.plant
        self._finalists = lru_cache(2 * REMEMBERED)(self._trials)

    def archive(self, history: History) -> Archive:
        """A new archive: the survey, and the finalists of recent queries."""
        archive = self._ground.survey.archive.copy()
        for asked in () if self._ground.published else history[-REMEMBERED:]:
            for trial in self._finalists(asked.id):
                archive.add(trial.policy, trial.policy.parameters[None], trial.mean[None])
        return archive

    def toppled(self, history: History) -> list[Array]:
        """What the model expected of the candidates that fell instead, or it would offer them again."""
        rounds = history[-REMEMBERED:] if may_topple(self._plant) else ()
        pairs = ((self._finalists(r.id)[0].mean, self._evidence.features(r.candidate)) for r in rounds)
        return [expected for expected, measured in pairs if measured.sum() < 0.9 * expected.sum()]

    def _trials(self, query_id: int) -> list[Trial]:
        policies = (load_policy(data, self._plant) for data in self._store.finalists(query_id))
        return [self._ground.trial(policy) for policy in policies]
