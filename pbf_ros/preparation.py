"""Planning the next query for each likely answer while the operator decides."""

import threading
from contextlib import suppress
from dataclasses import replace

from .errors import InputError
from .learner import Learner
from .session.records import History

#: Seconds to wait first. A program that answers sooner would only be slowed down.
DELAY = 0.15
LIKELY = ("worse", "better", "same", "skip")


class Preparation:
    """Fills the learner's memory of plans from another thread, which changes no result."""

    def __init__(self) -> None:
        self._cancelled, self._threads = threading.Event(), list[threading.Thread]()

    def begin(self, learner: Learner | None, history: History) -> None:
        """Prepare for the answers to the open query of `history`, if it has one, and for no other."""
        self.cancel()
        if learner and history and not history[-1].verdict:
            self._cancelled = cancelled = threading.Event()
            thread = threading.Thread(target=_run, args=(learner, history, cancelled), daemon=True)
            thread.start()
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]

    def cancel(self) -> None:
        self._cancelled.set()

    def close(self) -> None:
        self.cancel()
        for thread in self._threads:
            thread.join()


def _run(learner: Learner, history: History, cancelled: threading.Event) -> None:
    cancelled.wait(DELAY)
    for verdict in LIKELY:
        if cancelled.is_set():
            return
        # If this answer comes, planning it again raises the error where it can be reported.
        with suppress(InputError):
            learner.plan((*history[:-1], replace(history[-1], verdict=verdict)))
