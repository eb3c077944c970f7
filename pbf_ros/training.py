"""The loop: explore, show the policy most worth asking about, and take the answer."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .demonstration import Demonstration
from .dynamics.base import Model
from .errors import StorageError
from .exploration import Progress, explore, fitted
from .learner import Learner
from .policies.base import Policy
from .policies.kinds import load_rules
from .policies.tree import TreePolicy
from .preference.advice import Advice
from .preparation import Preparation
from .robots.base import Robot
from .robots.spec import Connection
from .seeds import checked_seed
from .session import policy_file
from .session.ledger import Ledger
from .session.opening import EXPLORING, TEACHING, Session, default_folder
from .session.records import Answer, History, Mark, Query, answers_of
from .session.warm_start import borrow
from .showing import Stage
from .tasks.task import Task, load_task


class Trainer:
    """Teaches one task in one session. Answers may come from any thread.

    Args:
        task: A shipped task's name, or a task file.
        session: The folder that keeps everything; it resumes if it exists. Default: a new one under runs/.
        seed: Default: the session's own, or 0.
        rules: A rules file to start from.
        robot: "sim", a real robot's address, or a `Robot`. A real one moves only after `robot.start()`.
        paced: Demonstrate in real time, with a window where there is a display.
        warm_start: Another session on the same robot, whose triplets and answers a new one starts from.
        explorer: Gives the model, when exploration runs in another process.

    Attributes:
        progress: How far exploration has come.
        on_activity: Called with "exploring", "thinking" or a run's label, as the work moves on.
    """

    learner_class = Learner

    def __init__(
        self,
        task: str | Path | Task,
        session: str | Path | None = None,
        seed: int | None = None,
        *,
        rules: str | Path | None = None,
        robot: str | Robot = "sim",
        paced: bool = False,
        warm_start: str | Path | None = None,
        explorer: Callable[[], Model] | None = None,
    ) -> None:
        self.task = load_task(task)
        seed = None if seed is None else checked_seed(seed)
        text = load_rules(Path(rules), self.task.plant) if rules else None
        with ExitStack() as stack:
            self.robot = (
                self.task.connect(Connection(robot, window=paced)) if isinstance(robot, str) else robot
            )
            stack.callback(self.robot.close)
            roles = (TEACHING,) if explorer else (TEACHING, EXPLORING)
            self.store = Session(
                session or default_folder(self.task), self.task, seed, text, self.robot.real, roles
            )
            stack.callback(self.store.close)
            if warm_start:
                borrow(self.store, self.task, Path(warm_start))
            self._held = stack.pop_all()
        self.session, self.seed = self.store.folder, self.store.settings["seed"]
        self._explorer = explorer or (lambda: explore(self.task, self.robot, self.store, self.report))
        self.progress = Progress()
        self.on_activity: Callable[[str], object] = lambda _: None
        self.stage = Stage(
            self.robot, self.store, self.task.horizon, paced, lambda label: self.on_activity(label)
        )
        self.learner: Learner | None = None
        self._ledger, self._moving, self._preparation = Ledger(self.store), threading.RLock(), Preparation()
        self._saved: str | None = None

    def __enter__(self) -> Trainer:
        return self

    def __exit__(self, error: Any, *_: Any) -> None:
        self.close(save=error is None)

    @property
    def answers(self) -> list[Answer]:
        """The answers in force, oldest first."""
        return answers_of(self.store.history)

    @property
    def query(self) -> Query | None:
        """The query that can be answered now, if any."""
        return self._ledger.query

    def ask(self) -> Query:
        """Explore if needed, and show a candidate. Gives the same query until it is answered."""
        with self._moving:
            self._ready()
            while (query := self._ledger.query) is None:
                self._show_next(self._ready(), self.store.history)
            self._preparation.begin(self.learner, self.store.history)
            return query

    def tell(self, verdict: str, query_id: int | None = None) -> Answer:
        """Say "better", "worse", "same", "skip", "never" or "never_best". On disk before it returns.

        Args:
            query_id: If given, the answer is refused unless this is the open query.
        """
        answer = self._ledger.tell(verdict, query_id)
        self._preparation.cancel()
        return answer

    def mark(self, side: str, first: int, last: int, verdict: str, query_id: int | None = None) -> Mark:
        """Call steps [first, last) of the open query's "best" or "candidate" "good" or "bad"."""
        mark = self._ledger.mark(side, first, last, verdict, query_id)
        self._preparation.begin(self.learner, self.store.history)
        return mark

    def undo(self) -> Answer | Mark:
        """Take back the last answer, whose query is then open again, or the open query's last mark."""
        return self._ledger.undo()

    def correct(self, query_id: int, verdict: str) -> Answer:
        """Change an earlier answer. Later ones stay."""
        return self._ledger.correct(query_id, verdict)

    def start_from(self, rules: str) -> None:
        """Begin again from the text of a rules file. Only before the first answer."""
        TreePolicy.from_rules(rules, self.task.plant)
        self._ledger.start_from(rules)

    def replay(self) -> None:
        """Show both sides of the open query again, for as long as it is open."""
        with self._moving:
            self.stage.replay()

    def advice(self) -> Advice:
        """Whether more answers are likely to help, and which answers contradict the others."""
        return self.learner.advice(self.store.history) if self.learner else Advice()

    def recommend(self) -> Policy:
        """The policy that the answers so far point to."""
        return self._ready().recommend(self.store.history).policy

    def demonstrate(self) -> Demonstration:
        """Run the policy recommended now. It changes no later query."""
        with self._moving:
            return self.stage.result(self.recommend())

    def save(self) -> Path:
        """Write the recommended policy to the session's policy.json. Nothing moves."""
        history, path = self.store.history, self.session / policy_file.FILE
        if self._saved != policy_file.digest(history):
            learner = self._ready() if self.learner else self._learner(fitted(self.task, self.store))
            policy_file.save_policy(path, self.task, learner.recommend(history).policy, history)
            self._saved = policy_file.digest(history)
        return path

    def close(self, save: bool = True) -> None:
        """Save the policy if anything was taught, leave the robot safe, and release the session."""
        with self._held:
            self._preparation.close()
            if save and self.learner and self.answers:
                try:
                    self.save()
                except StorageError as error:
                    # `pbf play` gets the same policy from the answers.
                    warnings.warn(str(error), stacklevel=2)
        self.learner = None

    def _ready(self) -> Learner:
        with self._moving:
            if self.learner is None:
                self.on_activity("exploring")
                model = self._explorer()
                self.on_activity("thinking")
                self.learner = self._learner(model)
            if self.learner.rules != self.store.settings["rules"]:
                self.learner = self._learner(self.learner.model(()))
            return self.learner

    def report(self, progress: Progress) -> None:
        """Take news of the exploration."""
        self.progress = progress
        self.on_activity("exploring")

    def _learner(self, model: Model) -> Learner:
        return self.learner_class(self.task, self.store, model)

    def _show_next(self, learner: Learner, history: History) -> None:
        """Show the query that follows `history`. It is dropped if an undo or a correction came meanwhile."""
        if history and not history[-1].verdict:
            return
        self.on_activity("thinking")
        plan = learner.plan(history)
        best, candidate = self.stage.present(plan.best, plan.candidate, history)
        finalists = [policy.to_dict() for policy in plan.finalists]
        self.stage.in_mind = self._ledger.pose((learner.rules, history), best, candidate, finalists)
