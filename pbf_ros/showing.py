"""Having the robot show a policy, so that it is always clear which one it is."""

from collections.abc import Callable
from itertools import count

from .demonstration import Demonstration
from .policies.base import Policy
from .policies.kinds import load_policy
from .robots.base import Robot, Show
from .seeds import derive
from .session.records import History, Round, Shown
from .session.store import Store

BEST, CANDIDATE, RESULT = "BEST SO FAR", "CANDIDATE", "RESULT"


class Stage:
    """Runs policies under a label.

    Attributes:
        in_mind: The query whose two sides the operator has seen last.
    """

    def __init__(
        self, robot: Robot, store: Store, horizon: int, paced: bool, announce: Callable[[str], object]
    ) -> None:
        self._robot, self._store, self._horizon, self._announce = robot, store, horizon, announce
        self.paced, self._seed, self._plays = paced, store.settings["seed"], count()
        self.in_mind: int | None = None

    @property
    def watched(self) -> bool:
        """Whether a person follows the robot itself."""
        return self.paced or self._robot.real

    def present(self, best: int | Policy, candidate: Policy, history: History) -> tuple[int | Shown, Shown]:
        """Show the query that follows `history`. `best` may be a stored demonstration's id."""
        seeds = [derive(self._seed, "show", len(history), side) for side in range(2)]
        first: int | Shown
        if isinstance(best, int):
            self._recall(best, history[-1])
            first = best
        else:
            first = self._show(best, BEST, seeds[0])
        return first, self._show(candidate, CANDIDATE, seeds[1])

    def replay(self) -> None:
        """Show both sides of the open query again, for as long as it is open."""
        history = self._store.history
        for side, label in (("best", BEST), ("candidate", CANDIDATE)):
            if history and not history[-1].verdict and self._store.history == history:
                self._show_again(getattr(history[-1], side), label)
                self.in_mind = history[-1].id

    def result(self, policy: Policy) -> Demonstration:
        """Run a policy under fresh noise."""
        return self._show(policy, RESULT, derive(self._seed, "play", next(self._plays))).demonstration

    def _show(self, policy: Policy, label: str, seed: int) -> Shown:
        self._announce(label)
        if not self._robot.halted:
            self._robot.say(f"{label.capitalize()}.")
        run = self._robot.run(policy, self._horizon, seed, Show(label, self.paced))
        return Shown(run, policy.to_dict(), seed)

    def _show_again(self, demonstration_id: int, label: str) -> None:
        shown = self._store.shown(demonstration_id)
        self._show(load_policy(shown.policy, self._robot.plant), label, shown.seed)

    def _recall(self, best: int, last: Round) -> None:
        """Show the best again, unless it is the side that the operator has just kept."""
        kept = last.candidate if last.verdict in ("better", "never_best") else last.best
        if self.watched and (self.in_mind, best) != (last.id, kept):
            self._show_again(best, BEST)
