"""What a live session tells its operators."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any

from .exploration import Progress
from .preference.advice import Advice
from .session.records import Answer

ACTIVITIES = {"exploring": "Exploring: learning how the robot moves.", "thinking": "Choosing what to show."}
_UNDERSTOOD = {
    "better": "the candidate is BETTER",
    "worse": "the candidate is WORSE",
    "same": "the two are about the SAME",
    "skip": "SKIPPED, nothing is learned from it",
    "never": "the candidate is worse, and nothing like it will be shown again",
    "never_best": "the candidate is better, and nothing like the old best will be shown again",
}


@dataclass(frozen=True)
class Reply:
    """The outcome of a command, in one sentence that says what was understood."""

    success: bool
    message: str


@dataclass(frozen=True)
class Status:
    """Where a session stands.

    Attributes:
        phase: "starting", "exploring", "thinking", "showing", "asking", "halted" or "finished".
        message: The same for a person to read.
        query_id: The query that can be answered now, or 0.
        showing: The label of the run in progress.
    """

    phase: str = "starting"
    message: str = "Starting."
    query_id: int = 0
    answers: int = 0
    showing: str = ""
    progress: Progress = field(default_factory=Progress)
    advice: Advice = field(default_factory=Advice)


class Board:
    """The status now, and who is told when it changes. Changes are made under `lock`."""

    def __init__(self, status: Status, lock: AbstractContextManager[object]) -> None:
        self.status, self._lock = status, lock
        self._listeners: list[Callable[[Status], object]] = []

    def subscribe(self, listener: Callable[[Status], object]) -> None:
        self._listeners.append(listener)
        listener(self.status)

    def update(self, **changes: Any) -> None:
        with self._lock:
            before, self.status = self.status, replace(self.status, **changes)
            for listener in self._listeners if self.status != before else ():
                listener(self.status)

    def announce(self, activity: str, progress: Progress) -> None:
        """Post one of `ACTIVITIES`, or the label of a run."""
        if activity in ACTIVITIES:
            self.update(phase=activity, message=ACTIVITIES[activity], showing="", progress=progress)
        else:
            self.update(phase="showing", message=f"Showing the {activity}.", showing=activity)


def understood(answer: Answer) -> str:
    return f"Query {answer.query_id}: {_UNDERSTOOD[answer.verdict]}. Saved."
