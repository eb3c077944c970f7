"""What every study shares: its options, parallel runs, intervals and its result.

A study is a function `(Options) -> Result`, named in `pbf_ros.bench.studies`.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from rich.table import Table
from scipy import stats

from ..parallel import run_jobs

T = TypeVar("T")

#: Seeds below this were used for tuning, so reports start here.
FIRST_SEED = 100


@dataclass(frozen=True)
class Options:
    """How a study is run.

    Attributes:
        seeds: How many seeds; None takes the study's own number.
        quick: Shrink everything, to see that the study runs.
        jobs: Processes; -1 is every core.
        cluster: A Ray cluster's address, instead of local cores.
    """

    seeds: int | None = None
    first_seed: int = FIRST_SEED
    quick: bool = False
    jobs: int = -1
    cluster: str | None = None

    def seed_range(self, usual: int) -> range:
        return range(self.first_seed, self.first_seed + (self.seeds or (2 if self.quick else usual)))

    def map(self, function: Callable[..., T], calls: Sequence[tuple[Any, ...]], title: str) -> list[T]:
        """`function(*call)` for each call, in parallel, with a progress bar."""
        return run_jobs(function, calls, title, self.jobs, self.cluster)


@dataclass
class Result:
    """A study's table, whether each target was met, and the numbers behind them."""

    title: str
    rows: list[dict[str, Any]]
    targets: dict[str, bool] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    figure: Figure | None = None

    def table(self) -> Table:
        columns = list(dict.fromkeys(key for row in self.rows for key in row))
        table = Table(*columns, title=self.title)
        for row in self.rows:
            table.add_row(*(_cell(row.get(column, "")) for column in columns))
        return table

    def to_json(self) -> str:
        content = {"title": self.title, "rows": self.rows, "targets": self.targets, "data": self.data}
        return json.dumps(content, default=lambda value: value.tolist())

    def save(self, folder: Path, name: str) -> None:
        (folder / f"{name}.json").write_text(self.to_json(), encoding="utf-8")
        if self.figure is not None:
            self.figure.savefig(folder / f"{name}.png", dpi=110, bbox_inches="tight")


def interval(values: ArrayLike, digits: int = 1) -> str:
    """The mean and the half-width of its 95% Student interval."""
    sample = np.asarray(values, dtype=float)
    if len(sample) < 2:
        return f"{sample.mean():.{digits}f}"
    half = stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample)
    return f"{sample.mean():.{digits}f} ± {half:.{digits}f}"


def _cell(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
