"""The usual size against ten times the triplets, states, features, horizon and answers, by each interface."""

import json
import subprocess
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from ..tasks.reader import write_yaml
from ..tasks.task import load_task
from ..training import Trainer
from . import PBF
from .browser import link_in
from .harness import Options, Result

ANSWERS = 10
VERDICTS = ("better", "worse", "worse")
GRID, REACH = "gridworld", "nao_reach, 294 features"


def _hand(count: int) -> dict[str, Any]:
    return {"features": [{"kind": "gaussians", "over": ["hand_x", "hand_y", "hand_z"], "count": count}]}


@dataclass(frozen=True)
class Case:
    """A shipped task with changes. `usual` names the case that it is ten times as large as."""

    task: str
    changes: dict[str, Any] = field(default_factory=dict)
    usual: str | None = None
    answers: int = ANSWERS


CASES = {
    GRID: Case(GRID),
    "10 × triplets": Case(GRID, {"exploration": {"moves": 10_000}}, GRID),
    "10 × states": Case(GRID, {"robot": {"kind": GRID, "rows": 16, "columns": 16}}, GRID),
    "10 × horizon": Case(GRID, {"horizon": 3000}, GRID),
    "10 × answers": Case(GRID, {}, GRID, 10 * ANSWERS),
    REACH: Case("nao_reach", _hand(7)),
    "10 × features": Case("nao_reach", _hand(16), REACH),
}

#: Yields as each query opens, and answers it when resumed. What it yields is the processes that it started.
Queries = Generator[list[psutil.Process], None, None]
Interface = Callable[[Path, Path], Queries]


def python(task: Path, folder: Path) -> Queries:
    with Trainer(task, folder) as trainer:
        for verdict in cycle(VERDICTS):
            trainer.ask()
            yield []
            trainer.tell(verdict)


def cli(task: Path, folder: Path) -> Queries:
    with _training(task, folder, "--no-console") as process:
        for verdict in cycle(VERDICTS):
            next(line for line in process.stderr if "better or worse than" in line)
            yield [psutil.Process(process.pid)]
            print(verdict, file=process.stdin, flush=True)


def console(task: Path, folder: Path) -> Queries:
    fetch = build_opener(ProxyHandler({})).open
    with _training(task, folder, "--console-port", "0") as process:
        url = next(filter(None, map(link_in, process.stderr))).rstrip("/")
        instance = json.load(fetch(f"{url}/api/state"))["instance"]
        for number, verdict in enumerate(cycle(VERDICTS), 1):
            next(line for line in process.stderr if "better or worse than" in line)
            yield [psutil.Process(process.pid)]
            order = json.dumps({"instance": instance, "name": verdict, "query_id": number}).encode()
            fetch(Request(f"{url}/api/command", order, {"Content-Type": "application/json"})).read()


def ros(task: Path, folder: Path) -> Queries:
    from .ros_client import Client, Launched, on_private_domain

    arguments = (task, "--session", folder, "--fast", "--no-console")
    with (
        on_private_domain(),
        closing(Launched(folder.with_suffix(".log"), *arguments)) as launched,
        closing(Client(launched)) as client,
    ):
        client.next_query()
        client.connect("better"), client.connect("worse")
        nodes = list(launched.nodes().values())
        for verdict in cycle(VERDICTS):
            yield nodes
            client.call(verdict)
            client.next_query()


@contextmanager
def _training(task: Path, folder: Path, *options: str) -> Iterator[Any]:
    command = [*PBF, "train", str(task), "--session", str(folder), "--fast", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def _timed(interface: Interface, task: Path, answers: int) -> dict[str, Any]:
    began = time.perf_counter()
    with closing(interface(task, task.parent / interface.__name__)) as queries:
        next(queries)
        first = time.perf_counter()
        for _ in range(answers):
            processes = next(queries)
        row = {"first query, s": first - began, "later, ms": 1000 * (time.perf_counter() - first) / answers}
        return row | ({"MB": round(sum(p.memory_info().rss for p in processes) / 1e6)} if processes else {})


def _measure(case: Case, interfaces: list[Interface]) -> dict[str, dict[str, Any]]:
    with TemporaryDirectory() as folder:
        task = Path(folder, "task.yaml")
        write_yaml(task, load_task(case.task).changed(**case.changes).to_dict()["file"])
        return {interface.__name__: _timed(interface, task, case.answers) for interface in interfaces}


def scaling(options: Options) -> Result:
    cases = dict(list(CASES.items())[: 2 if options.quick else None])
    for name in {case.usual for case in cases.values() if case.usual}:
        _measure(CASES[name], [python])  # Untimed: loads compiled code.
    measured = {name: _measure(case, [python, cli, console, ros]) for name, case in cases.items()}
    rows, targets = [], {}
    for name, case in cases.items():
        for interface, row in measured[name].items():
            rows.append({"case": name, "through": interface, **row})
            if case.usual:
                growth = max(value / measured[case.usual][interface][key] for key, value in row.items())
                rows[-1]["largest growth"] = growth
                targets[f"{name}, {interface}: at most 10 times the time and memory"] = growth <= 10
    return Result("Time to the first query, and for each one after it", rows, targets)
