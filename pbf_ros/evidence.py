"""A session's history, as comparisons between feature vectors."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from .features.base import FeatureSet
from .features.marks import RIVALS, bad_gaps, good_gaps
from .kernels import Array
from .preference.advice import contradicted
from .preference.noise import SIGNS
from .search.archive import close
from .search.finalists import BANNED
from .seeds import stream
from .session.records import History, Mark
from .session.store import Store
from .verdicts import EVIDENCE


class Comparison(NamedTuple):
    """One piece of evidence: a verdict on two demonstrations, or one of those that a mark gives."""

    best: int
    candidate: int
    verdict: str
    mark: Mark | None = None
    part: int = 0
    #: For a mark: the latest other demonstrations, the other side of its query first.
    rivals: tuple[int, ...] = ()


class Evidence:
    """Turns stored demonstrations into features, once each.

    Args:
        typical: The features of an average behaviour, which a marked stretch is compared with.
    """

    def __init__(self, store: Store, features: FeatureSet, typical: Array) -> None:
        self._store, self._features, self._typical = store, features, typical
        self.features = cache(self._of_demonstration)
        self._mark_gaps = cache(self._of_mark)

    def comparisons(self, history: History) -> Iterator[Comparison]:
        for number, asked in enumerate(history):
            for mark in asked.marks:
                marked, word = getattr(asked, mark.side), "better" if mark.verdict == "good" else "worse"
                latest = shown_ids(history[max(number - RIVALS, 0) : number + 1][::-1])
                rivals = tuple(each for each in latest if each != marked)[:RIVALS]
                for part in range(len(self._mark_gaps(marked, mark, rivals))):
                    yield Comparison(marked, marked, word, mark, part, rivals)
            if verdict := EVIDENCE.get(asked.verdict or "skip"):
                yield Comparison(asked.best, asked.candidate, verdict)

    def gap(self, comparison: Comparison) -> Array:
        if comparison.mark:
            return self._mark_gaps(comparison.candidate, comparison.mark, comparison.rivals)[comparison.part]
        return self.features(comparison.candidate) - self.features(comparison.best)

    def table(self, ids: list[int]) -> Array:
        """(len(ids), d)."""
        return np.array([self.features(each) for each in ids]).reshape(len(ids), self._features.size)

    def banned(self, history: History) -> Array:
        """The features of the demonstrations marked "never again"."""
        return self.table(banned_ids(history))

    def favourite(self, history: History, weights: Array) -> int | None:
        """The demonstration with the highest utility, of those shown and not like a banned one."""
        ids = shown_ids(history)
        table = self.table(ids)
        utilities = np.where(close(table, self.banned(history), BANNED), -np.inf, table @ weights)
        return ids[int(utilities.argmax())] if np.isfinite(utilities).any() else None

    def contradictions(self, history: History, agreement: Array) -> tuple[int, ...]:
        """The answers, numbered from 1, that the others speak against. `agreement` is by comparison."""
        comparisons = list(self.comparisons(history))
        verdicts = [index for index, each in enumerate(comparisons) if not each.mark]
        # Two demonstrations with the same features are one behaviour.
        sides = {each: self.features(each).round(3).tobytes() for each in shown_ids(history)}
        rows = [(sides[c.best], sides[c.candidate], SIGNS[c.verdict]) for c in comparisons if not c.mark]
        numbers = [number for number, asked in enumerate(history, 1) if asked.verdict not in (None, "skip")]
        return tuple(numbers[index] for index in contradicted(rows, agreement[verdicts]))

    def _of_demonstration(self, demonstration_id: int) -> Array:
        return self._features.of(self._store.shown(demonstration_id).demonstration)

    def _of_mark(self, marked: int, mark: Mark, rivals: tuple[int, ...]) -> list[Array]:
        run, *others = (self._store.shown(each).demonstration for each in (marked, *rivals))
        stretch = mark.first, mark.last
        if mark.verdict == "bad":
            best = others[0] if mark.side == "candidate" else None
            return bad_gaps(self._features, run, stretch, best, self._typical)
        # Seeded by the run and not by its id, which an undo changes.
        rng = stream(self._store.settings["seed"], "mark", *stretch, crc32(run.values.tobytes()))
        return good_gaps(self._features, run, stretch, others, rng)


def shown_ids(history: History) -> list[int]:
    return list(dict.fromkeys(side for asked in history for side in (asked.best, asked.candidate)))


def banned_ids(history: History) -> list[int]:
    return [
        r.candidate if r.verdict == "never" else r.best
        for r in history
        if r.verdict in ("never", "never_best")
    ]


def passed_ids(history: History) -> list[int]:
    """The candidates skipped, or found the same, since the last verdict that told two apart."""
    passed = []
    for asked in reversed(history[-20:]):
        if asked.verdict not in ("skip", "same"):
            break
        passed.append(asked.candidate)
    return passed
