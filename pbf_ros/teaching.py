"""A live session: the loop runs by itself, and operators send it commands from any thread."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import Halted, InputError
from .session.records import Answer, Query
from .status import ACTIVITIES, Board, Reply, Status, understood
from .training import Trainer
from .verdicts import EVIDENCE, KEYS, STARTED, STOPPED, choice

#: Is told of each query once it can be answered. It must not wait for the answer.
Operator = Callable[[Query, "Teaching"], object]


class Teaching:
    """Runs a `Trainer` until someone says "finish". Every command replies at once."""

    def __init__(self, trainer: Trainer, operator: Operator | None = None) -> None:
        self.trainer, self._operator = trainer, operator
        self._lock, self._wake = threading.RLock(), threading.Event()
        self._board = Board(Status(answers=len(trainer.answers)), self._lock)
        self._finishing, self._prompted = False, 0
        self._watched = trainer.stage.watched
        # Whoever resumes a session has not seen its open query.
        self._replay: object | None = object() if self._watched and trainer.query else None
        trainer.on_activity = lambda activity: self._board.announce(activity, trainer.progress)
        trainer.robot.on_command = self.command

    def status(self) -> Status:
        return self._board.status

    def subscribe(self, listener: Callable[[Status], object]) -> None:
        """Call `listener` now and after each change, from whichever thread made it. It must be quick."""
        self._board.subscribe(listener)

    def run(self) -> Path:
        """Teach until "finish", and return the saved policy's path."""
        while not self._finishing:
            self._wake.clear()
            try:
                self._present()
            except Halted as halt:
                self._wait_for_start(str(halt))
            else:
                self._idle()
        path = self.trainer.save()
        self._board.update(
            phase="finished", message=f"Finished. The policy is in {path}", query_id=0, showing=""
        )
        return path

    def command(self, name: str, query_id: int | None = None) -> Reply:
        """Give a verdict, or "undo", "replay", "finish", "start" or "stop". A stale id is refused."""
        if name == "stop":  # Waits for no lock.
            return Reply(True, self._stop())
        return self._attempt(self._command, name, query_id)

    def mark(self, query_id: int, side: str, first: int, last: int, verdict: str) -> Reply:
        """Call steps [first, last) of the "best" or the "candidate" "good" or "bad". The query stays open."""

        def marking() -> str:
            self._check_open()
            mark = self.trainer.mark(side, first, last, verdict, query_id)
            return f"Steps {mark.first} to {mark.last} of the {mark.side} are {mark.verdict.upper()}. Saved."

        return self._attempt(marking)

    def correct(self, query_id: int, verdict: str) -> Reply:
        """Change an earlier answer."""
        return self._attempt(lambda: understood(self.trainer.correct(query_id, verdict)))

    def start_from(self, rules: str) -> Reply:
        """Make these rules the first behaviour shown. Only before the first answer."""

        def starting() -> str:
            self.trainer.start_from(rules)
            self._replay = None
            self._board.update(query_id=0)
            return "Starting again from these rules."

        return self._attempt(starting)

    def _attempt(self, action: Callable[..., str], *arguments: Any) -> Reply:
        with self._lock:
            try:
                if self._finishing and arguments[:1] != ("finish",):
                    raise InputError("the session is finishing.")
                reply = Reply(True, action(*arguments))
            except (InputError, Halted) as error:
                return Reply(False, f"Refused: {error}")
            self._board.update(answers=len(self.trainer.answers))
        self._wake.set()
        return reply

    def _command(self, name: str, query_id: int | None) -> str:
        name = choice("verdict or command", name, tuple({**EVIDENCE, **KEYS}))
        if name not in EVIDENCE:
            return {
                "undo": self._undo,
                "replay": self._ask_replay,
                "finish": self._finish,
                "start": self._start,
                "stop": self._stop,
            }[name]()
        self._check_open()
        answer = self.trainer.tell(name, query_id)
        self._replay, self._prompted = None, 0
        self._board.update(phase="thinking", message=ACTIVITIES["thinking"], query_id=0)
        return understood(answer)

    def _check_open(self) -> None:
        if not self._board.status.query_id:
            raise InputError(f"no query is open. {self._board.status.message}")

    def _undo(self) -> str:
        undone = self.trainer.undo()
        if not isinstance(undone, Answer):
            return f"Undid the mark on steps {undone.first} to {undone.last} of the {undone.side}."
        # A robot may be showing the withdrawn candidate, so a person first sees the right pair.
        self._replay, self._prompted = object() if self._watched else None, 0
        self._board.update(query_id=0 if self._watched else undone.query_id)
        return f'Undid "{undone.verdict}" for query {undone.query_id}, which will be asked again.'

    def _ask_replay(self) -> str:
        self._check_open()
        self.trainer.robot.pause()
        self._replay = self._replay or object()
        return f"Replaying query {self._board.status.query_id}: the best, then the candidate."

    def _finish(self) -> str:
        self._finishing = True
        self.trainer.robot.stop("the session is finished")
        self._board.update(query_id=0)
        return (
            f"Finishing with {len(self.trainer.answers)} answers. The policy goes to {self.trainer.session}."
        )

    def _start(self) -> str:
        self.trainer.robot.start()
        return STARTED

    def _stop(self) -> str:
        self.trainer.robot.stop()
        self._wake.set()
        return STOPPED

    def _present(self) -> None:
        if wanted := self._replay:
            self.trainer.replay()
            with self._lock:
                # A later request, made during this replay, still stands.
                self._replay, self._prompted = (None if self._replay is wanted else self._replay), 0
        query = self.trainer.ask()
        with self._lock:
            if self._finishing or self._replay or self.trainer.query is not query:
                return self._wake.set()
            fresh, self._prompted = self._prompted != query.id, query.id
            self._board.update(phase="asking", message=query.prompt, query_id=query.id, showing="")
        if fresh:
            self.trainer.robot.say("Better or worse?")
            if self._operator:
                self._operator(query, self)
        # Advice is for a person who is still deciding; it must not hold up a quick answer.
        if not self._wake.wait(0.05):
            self._board.update(advice=self.trainer.advice())
        return None

    def _idle(self) -> None:
        """Wait for a command. The robot can also be stopped, or halt itself, behind our back."""
        while not self._wake.wait(0.1):
            if reason := self.trainer.robot.halted:
                return self._wait_for_start(reason)
        return None

    def _wait_for_start(self, reason: str) -> None:
        while not self._finishing:
            reason = (self.trainer.robot.halted or reason).rstrip(".")
            advice = "" if reason.startswith("paused") else " Say start to go on."
            self._board.update(phase="halted", message=f"Halted: {reason}.{advice}", showing="")
            self._wake.clear()
            self._wake.wait(0.1)
            if not self.trainer.robot.halted:
                return
