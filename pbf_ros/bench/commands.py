"""Every command but teaching, and the fixed pool, on a usual input and on one ten times as large."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from ..logs.simulated import simulate, write_log
from ..operators.simulated import HABITS, SimulatedOperator
from ..preference.pool import PreferenceLearner
from ..seeds import stream
from ..training import Trainer
from . import PBF
from .harness import Options, Result

#: Each command, and what grows. Files and numbers are those of `_inputs`.
COMMANDS = {
    "--help": "",
    "init --urdf pybullet_data/kuka_iiwa/model.urdf --hand lbr_iiwa_link_7": "",
    "check session/task-as-taught.yaml": "",
    "check tree.rules --task cartpole": "20 comparisons",
    "rules show tree.rules": "20 comparisons",
    "rules train cartpole --env CartPole-v1 --episodes {episodes}": "10 episodes",
    "train nao_reach --session session --fast --no-console": "20 answers to resume",
    "play session --fast --json": "20 answers",
    "report session --output report.html": "20 answers",
    "export session --output tables": "20 answers",
    "animate session --output teaching.gif --queries {queries}": "1 query",
    "model log.csv --state position,velocity --action force": "2,000 rows",
}


def _inputs(folder: Path, scale: int, seed: int) -> dict[str, int]:
    with Trainer("nao_reach", folder / "session", seed) as trainer:
        operator = SimulatedOperator(trainer.task, seed, habits=HABITS["flips"])
        for _ in range(20 * scale):
            query = trainer.ask()
            trainer.tell(operator.verdict(query.id, query.best.signals, query.candidate.signals))
    write_log(folder / "log.csv", simulate("pendulum", 2000 * scale, stream(seed, "log")))
    tests = (f"angle > {-n / 1000} and angular_velocity > {n / 100}" for n in range(10 * scale))
    branches = "el".join(f"if {test}:\n    right\n" for test in tests)
    (folder / "tree.rules").write_text(f"{branches}else:\n    left\n", encoding="utf-8")
    return {"episodes": 10 * scale, "queries": scale}


def _run(command: str, folder: Path) -> tuple[float, float]:
    """Seconds from start to exit, and the peak of resident megabytes."""
    began, peak = time.perf_counter(), 0
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with psutil.Popen([*PBF, *command.split()], cwd=folder, **quiet) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - began, peak / 1e6


def _pool(options: int, features: int, seed: int) -> float:
    """Seconds to build a pool and give it 30 answers."""
    table, began = stream(seed, "pool").normal(size=(options, features)), time.perf_counter()
    learner = PreferenceLearner(table, seed)
    for _ in range(30):
        best, candidate = learner.ask()
        learner.tell(best, candidate, "better" if table[candidate].sum() > table[best].sum() else "worse")
    return time.perf_counter() - began


def study(options: Options) -> Result:
    seed, commands = options.first_seed, dict(list(COMMANDS.items())[: 4 if options.quick else None])
    rows: list[dict[str, Any]] = [
        {"what": f"pbf {command}", "usual size": size} for command, size in commands.items()
    ]
    for scale, label in ((1, ""), (10, " at 10 ×"))[: 1 if options.quick else None]:
        with TemporaryDirectory() as folder:
            numbers = _inputs(Path(folder), scale, seed)
            for row, (command, size) in zip(rows, commands.items(), strict=True):
                if size or scale == 1:
                    row[f"s{label}"], row[f"MB{label}"] = _run(command.format(**numbers), Path(folder))
    usual = _pool(500, 10, seed)
    for size, large in (("500 options", (5000, 10)), ("10 features", (500, 100))):
        rows.append({"what": "PreferenceLearner", "usual size": size, "s": usual})
        rows[-1]["s at 10 ×"] = _pool(*large, seed)
    within = all(row.get(f"{key} at 10 ×", 0) <= 10 * row.get(key, 0) for row in rows for key in ("s", "MB"))
    return Result("From start to exit", rows, {"at most 10 times the time and memory": within})
