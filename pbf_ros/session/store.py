"""Reading and writing a session's triplets, queries and answers. Nothing is ever deleted."""

import json
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import numpy as np

from ..demonstration import Demonstration, Triplets
from ..errors import InputError
from ..verdicts import EVIDENCE
from .database import Database, pack
from .records import History, Mark, Round, Shown

FILE = "session.sqlite"


class Store:
    """A session's contents. Opening one takes no lock; only the holder of the locks may write.

    Attributes:
        settings: What the session was started with: see `session.settings`.
        history: The rounds in force. It changes only after the change is on disk.
    """

    def __init__(self, folder: Path) -> None:
        if not (folder / FILE).is_file():
            raise InputError(f"{folder}: not a session: there is no {FILE} in it.")
        self.folder, self.database = folder, Database(folder / FILE)
        # The last query's two sides, which are asked for again and again.
        self._recent: dict[int, Shown] = {}
        try:
            with self.database.reporting("read"):
                self.settings = {
                    key: json.loads(text) for key, text in self.database.read("SELECT * FROM settings")
                }
                self.history: History = self._read_history()
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()

    def triplets(self, borrowed: bool | None = None) -> Triplets:
        """The exploration's moves: those made here, those `borrowed` from another session, or all."""
        rows = self.database.read(
            "SELECT arrays FROM triplets WHERE borrowed = coalesce(?, borrowed) ORDER BY id", borrowed
        )
        states, channels = len(self.settings["plant"]["states"]), self.settings["channels"]
        nothing = Triplets(*(np.empty((0, width)) for width in (states, channels, states)))
        return Triplets.join([nothing, *(Triplets(**self.database.unpack(blob)) for (blob,) in rows)])

    def add_triplets(self, triplets: Triplets, borrowed: bool = False) -> None:
        with self.database.writing() as db:
            db.execute("INSERT INTO triplets VALUES (NULL, ?, ?)", (borrowed, pack(**vars(triplets))))

    def shown(self, demonstration_id: int) -> Shown:
        if recent := self._recent.get(demonstration_id):
            return recent
        with self.database.reporting("read"):
            policy, seed, blob = self.database.read(
                "SELECT policy, seed, arrays FROM demonstrations WHERE id = ?", demonstration_id
            )[0]
            names, dt = tuple(self.settings["signals"]), self.settings["plant"]["dt"]
            return Shown(Demonstration(names, dt=dt, **self.database.unpack(blob)), json.loads(policy), seed)

    def finalists(self, query_id: int) -> list[dict[str, Any]]:
        """The best policies that the search for this query found."""
        with self.database.reporting("read"):
            return json.loads(
                self.database.read("SELECT finalists FROM queries WHERE id = ?", query_id)[0][0]
            )

    def add_query(self, best: int | Shown, candidate: Shown, finalists: Sequence[dict[str, Any]]) -> Round:
        now = time.time()
        shown = [self.shown(side) if isinstance(side, int) else side for side in (best, candidate)]
        with self.database.writing() as db:
            sides = [side if isinstance(side, int) else _add_shown(db, side) for side in (best, candidate)]
            row = db.execute(
                "INSERT INTO queries VALUES (NULL, ?, ?, ?, ?, NULL)", (*sides, json.dumps(finalists), now)
            )
        self._recent = dict(zip(sides, shown, strict=True))
        self.history += (Round(int(row.lastrowid or 0), sides[0], sides[1], asked_at=now),)
        return self.history[-1]

    def set_verdict(self, index: int, verdict: str) -> None:
        """Answer `history[index]`, in place of any answer that it has."""
        now, asked = time.time(), self.history[index]
        with self.database.writing() as db:
            _withdraw_answer(db, asked.id, now)
            db.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?, NULL)", (asked.id, verdict, now))
        self._replace(index, replace(asked, verdict=verdict, answered_at=now))

    def add_mark(self, mark: Mark) -> None:
        asked = self.history[-1]
        with self.database.writing() as db:
            values = (asked.id, mark.side, mark.first, mark.last, mark.verdict, time.time())
            db.execute("INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)", values)
        self._replace(-1, replace(asked, marks=(*asked.marks, mark)))

    def withdraw_mark(self) -> None:
        """Withdraw the last round's last mark."""
        asked = self.history[-1]
        with self.database.writing() as db:
            last = "SELECT max(id) FROM marks WHERE query_id = ? AND withdrawn_at IS NULL"
            db.execute(f"UPDATE marks SET withdrawn_at = ? WHERE id = ({last})", (time.time(), asked.id))
        self._replace(-1, replace(asked, marks=asked.marks[:-1]))

    def reopen(self, index: int) -> None:
        """Withdraw the answer of `history[index]` and every later query."""
        now, asked = time.time(), self.history[index]
        with self.database.writing() as db:
            _withdraw_answer(db, asked.id, now)
            db.execute(
                "UPDATE queries SET withdrawn_at = ? WHERE id > ? AND withdrawn_at IS NULL", (now, asked.id)
            )
        self.history = (*self.history[:index], replace(asked, verdict=None, answered_at=0.0))

    def set_rules(self, text: str) -> None:
        """Start again from these rules, withdrawing every query."""
        with self.database.writing() as db:
            db.execute("UPDATE settings SET value = ? WHERE key = 'rules'", (json.dumps(text),))
            db.execute("UPDATE queries SET withdrawn_at = ? WHERE withdrawn_at IS NULL", (time.time(),))
        self.settings["rules"], self.history = text, ()

    def _replace(self, index: int, changed: Round) -> None:
        rounds = list(self.history)
        rounds[index] = changed
        self.history = tuple(rounds)

    def _read_history(self) -> History:
        marks = defaultdict(list)
        for query_id, *mark in self.database.read(
            "SELECT query_id, side, first, last, verdict FROM marks WHERE withdrawn_at IS NULL ORDER BY id"
        ):
            marks[query_id].append(Mark(*mark))
        rows = self.database.read(
            "SELECT q.id, best, candidate, verdict, asked_at, coalesce(answered_at, 0.0) FROM queries q "
            "LEFT JOIN answers a ON a.query_id = q.id AND a.withdrawn_at IS NULL "
            "WHERE q.withdrawn_at IS NULL ORDER BY q.id"
        )
        if odd := {row[3] for row in rows} - {None, *EVIDENCE}:
            raise ValueError(f"unknown verdict {odd.pop()!r}")
        return tuple(
            Round(row[0], row[1], row[2], row[3], tuple(marks[row[0]]), row[4], row[5]) for row in rows
        )


def _add_shown(db: Connection, shown: Shown) -> int:
    run = shown.demonstration
    values = (
        json.dumps(shown.policy),
        shown.seed,
        pack(values=run.values, start=run.start, actions=run.actions),
    )
    return int(db.execute("INSERT INTO demonstrations VALUES (NULL, ?, ?, ?)", values).lastrowid or 0)


def _withdraw_answer(db: Connection, query_id: int, now: float) -> None:
    db.execute(
        "UPDATE answers SET withdrawn_at = ? WHERE query_id = ? AND withdrawn_at IS NULL", (now, query_id)
    )
