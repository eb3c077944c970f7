"""What ROS costs: the same queries through the four nodes and in one process."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..operators.simulated import SimulatedOperator
from ..tasks.task import load_task
from ..training import Trainer
from .harness import Options, Result
from .ros_client import fast_launch, on_private_domain, signals

TASKS = ("nao_raise_hand", "nao_reach", "cartpole", "bicycle")
#: The first answers are not timed: they load compiled code.
WARM_UP = 2
MOST_RATIO, MOST_MEGABYTES = 1.25, 1000


def in_one_process(task: str, seed: int, queries: int, folder: Path) -> tuple[list[float], list[str]]:
    """The seconds from each answer to the next query, and the answers."""
    operator, seconds, verdicts = SimulatedOperator(load_task(task), seed), [], []
    with Trainer(task, folder / "direct", seed) as trainer:
        query = trainer.ask()
        for _ in range(queries):
            verdicts.append(operator.verdict(query.id, query.best.signals, query.candidate.signals))
            began = time.perf_counter()
            trainer.tell(verdicts[-1])
            query = trainer.ask()
            seconds.append(time.perf_counter() - began)
    return seconds, verdicts


def through_ros(task: str, seed: int, queries: int, folder: Path) -> tuple[list[float], list[str], float]:
    """The same for a client of `pbf launch`, and the nodes' resident megabytes at the end."""
    operator, seconds, verdicts = SimulatedOperator(load_task(task), seed), [], []
    with fast_launch(task, seed, folder) as (launched, client):
        client.connect("better"), client.connect("worse")
        query = client.next_query()
        for _ in range(queries):
            verdicts.append(operator.verdict(query.id, signals(query.best), signals(query.candidate)))
            began = time.perf_counter()
            client.call(verdicts[-1])
            query = client.next_query()
            seconds.append(time.perf_counter() - began)
        megabytes = sum(node.memory_info().rss for node in launched.nodes().values()) / 1e6
    return seconds, verdicts, megabytes


def compare(task: str, seeds: range, queries: int) -> dict[str, Any]:
    direct, ros, memory, same = [], [], [], True
    for seed in seeds:
        with TemporaryDirectory() as folder:
            alone, expected = in_one_process(task, seed, queries, Path(folder))
            apart, given, megabytes = through_ros(task, seed, queries, Path(folder))
        direct += alone[WARM_UP:]
        ros += apart[WARM_UP:]
        memory.append(megabytes)
        same &= given == expected
    return {
        "task": task,
        "one process, ms": 1e3 * float(np.mean(direct)),
        "through ROS, ms": 1e3 * float(np.mean(ros)),
        "ratio": float(np.sum(ros) / np.sum(direct)),
        "median ratio": float(np.median(np.divide(ros, direct))),
        "four nodes, MB": round(max(memory)),
        "same answers": same,
    }


def study(options: Options) -> Result:
    tasks, seeds, queries = (
        (TASKS[:1], range(options.first_seed, options.first_seed + 1), 5)
        if options.quick
        else (TASKS, options.seed_range(3), 17)
    )
    with on_private_domain():
        rows = [compare(task, seeds, queries) for task in tasks]
    targets = {}
    for row in rows:
        targets[f"{row['task']}: at most {MOST_RATIO} times as long through ROS"] = row["ratio"] <= MOST_RATIO
        targets[f"{row['task']}: the four nodes stay under 1 GB"] = row["four nodes, MB"] < MOST_MEGABYTES
    return Result("From an answer to the next query", rows, targets, figure=_plot(rows))


def _plot(rows: list[dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(5, 2.5))
    axes = figure.subplots()
    axes.barh([row["task"] for row in rows], [row["ratio"] for row in rows])
    axes.axvline(MOST_RATIO, color="black", linestyle="--")
    axes.set_xlabel("Time through ROS / time in one process")
    return figure
