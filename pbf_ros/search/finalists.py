"""The last check on a search's result: whole runs on the newest model, safety, and bans."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..kernels import Array
from ..policies.base import Policy
from .archive import Archive, close
from .evaluator import Trial

#: A behaviour this close to a banned one, as a share of their features' size, is never shown.
BANNED = 0.6
FINALISTS = 3
#: Policies turned down for safety before the search gives up on finding better.
MOST_REFUSED = 200


@dataclass(frozen=True, eq=False)
class Jury:
    """Judges policies by their spread of behaviours, never by one lucky run.

    Attributes:
        trial: Runs a policy for the whole horizon.
        banned: (n, d) features of demonstrations marked "never again".
        patience: How many policies to judge from the old part of an archive, and from the new.
    """

    trial: Callable[[Policy], Trial]
    banned: Array
    patience: int

    def finalists(
        self, archive: Archive, hopes: Array, known: int, worth: Callable[[Trial], float]
    ) -> list[Trial]:
        """The best by `worth`, of those where the model is trusted if there are any.

        Args:
            hopes: What each row is expected to be worth. A row that cannot beat the leader is not run.
            known: Rows from here on are new. Short runs may flatter them, so they cannot crowd out the rest.
        """
        hopes = np.where(close(archive.features, self.banned, BANNED), -np.inf, hopes)
        order = np.argsort(-hopes, kind="stable")[: np.isfinite(hopes).sum()]
        judged: list[tuple[bool, float, Trial]] = []
        for rows in (order[order < known], order[order >= known]):
            enough = len(judged) + self.patience
            for tried, row in enumerate(rows):
                trusted, leading = max((entry[:2] for entry in judged), default=(False, -np.inf))
                if (trusted and (leading >= hopes[row] or len(judged) >= enough)) or (
                    judged and tried > MOST_REFUSED
                ):
                    break
                trial = self.trial(archive.policy(row))
                if trial.allowed and not close(trial.outcomes, self.banned, BANNED).any():
                    judged.append((trial.trusted, float(worth(trial)), trial))
        if not judged:
            raise InputError(
                'no behaviour is left to show: each is unsafe or close to one marked "never again". '
                "Undo that answer, or widen the task's joint ranges or workspace."
            )
        return [entry[2] for entry in sorted(judged, key=lambda entry: entry[:2], reverse=True)[:FINALISTS]]
