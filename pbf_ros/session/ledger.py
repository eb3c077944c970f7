"""What an operator may say, and when. Each call has one result, whichever threads call at once."""

import threading
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from ..errors import InputError
from ..verdicts import EVIDENCE, MARKS, SIDES, choice
from .records import Answer, History, Mark, Query, Round, Shown, answers_of
from .store import Store

#: What a query is planned from: the rules and the history.
Basis = tuple[str | None, History]


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.RLock()
        self._query: Query | None = None

    @property
    def query(self) -> Query | None:
        """The open query, if any."""
        with self._lock:
            history = self._store.history
            if not history or history[-1].verdict:
                return None
            asked = history[-1]
            if self._query is None or self._query.id != asked.id:
                # Copies, so that nothing a caller does to them changes what is learned.
                sides = (self._store.shown(side).demonstration for side in (asked.best, asked.candidate))
                self._query = Query(asked.id, *map(deepcopy, sides))
            return self._query

    def open_round(self, query_id: int | None = None) -> Round:
        """The open query's round. Raises `InputError` if there is none, or if it is not `query_id`."""
        history = self._store.history
        if not history or history[-1].verdict:
            raise InputError("no query is open: wait until the next candidate has been shown.")
        if query_id not in (None, history[-1].id):
            raise InputError(f"query {query_id} is not open. The open query is {history[-1].id}.")
        return history[-1]

    def pose(
        self, basis: Basis, best: int | Shown, candidate: Shown, finalists: Sequence[dict[str, Any]]
    ) -> int | None:
        """Open a query and return its id, unless what it was planned from has changed since."""
        with self._lock:
            if basis != (self._store.settings["rules"], self._store.history):
                return None
            return self._store.add_query(best, candidate, finalists).id

    def tell(self, verdict: str, query_id: int | None) -> Answer:
        verdict = choice("verdict", verdict, tuple(EVIDENCE))
        with self._lock:
            self.open_round(query_id)
            self._store.set_verdict(-1, verdict)
            return answers_of(self._store.history[-1:])[0]

    def mark(self, side: str, first: int, last: int, verdict: str, query_id: int | None) -> Mark:
        mark = Mark(choice("side", side, SIDES), int(first), int(last), choice("mark", verdict, MARKS))
        with self._lock:
            asked = self.open_round(query_id)
            steps = len(getattr(self.query, mark.side))
            if not 0 <= mark.first < mark.last <= steps:
                raise InputError(
                    f"steps {first} to {last} are no stretch of the {side}, which has steps 0 to {steps}."
                )
            if mark in asked.marks:
                raise InputError("that stretch already has this mark.")
            self._store.add_mark(mark)
            return mark

    def undo(self) -> Answer | Mark:
        with self._lock:
            history = self._store.history
            if history and not history[-1].verdict and history[-1].marks:
                self._store.withdraw_mark()
                return history[-1].marks[-1]
            answers = answers_of(history)
            if not answers:
                raise InputError("there is no answer to undo.")
            self._store.reopen(len(answers) - 1)
            return answers[-1]

    def correct(self, query_id: int, verdict: str) -> Answer:
        verdict = choice("verdict", verdict, tuple(EVIDENCE))
        with self._lock:
            answered = [answer.query_id for answer in answers_of(self._store.history)]
            if query_id not in answered:
                raise InputError(f"query {query_id} has no answer to correct.")
            self._store.set_verdict(answered.index(query_id), verdict)
            return answers_of(self._store.history)[answered.index(query_id)]

    def start_from(self, rules: str) -> None:
        with self._lock:
            if any(asked.verdict or asked.marks for asked in self._store.history):
                raise InputError(
                    "rules come before the first answer. Undo the answers, or start a new session."
                )
            self._store.set_rules(rules)
