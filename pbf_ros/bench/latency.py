"""How long the operator waits: for a bicycle query, and from an answer to the next motion."""

import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..kernels import Array
from ..operators.simulated import SimulatedOperator
from ..robots.base import LONGEST_SHOW
from ..seeds import stream
from ..showing import CANDIDATE
from ..tasks.bicycle import MAX_TILT, _simulate
from ..tasks.task import load_task, shipped_tasks
from ..training import Trainer
from .harness import Options, Result

THINKING = 2.0


def plain_search(seed: int, generations: int, thrifty: bool) -> float:
    """CPU seconds for CMA-ES on 20 tanh networks a generation, with one 600-step NumPy rollout for each.

    Args:
        thrifty: End a rollout at its fall. Otherwise it goes on from the start, and scores no more.
    """
    from ..search.cma_es import cma

    task, rng = load_task("bicycle"), stream(seed, "plain search")
    step = getattr(_simulate, "py_func", _simulate)

    def score(parameters: Array) -> float:
        first, second = parameters[:145].reshape(29, 5), parameters[145:].reshape(2, 30)
        state, after, total = np.zeros(4), np.zeros(4), 0.0
        fallen = False
        for noise in rng.random((600, 1)):
            hidden = np.tanh(first[:, :4] @ (state / task.plant.state_bounds[1]) + first[:, 4])
            step(None, state, np.tanh(second[:, :29] @ hidden + second[:, 29]) * (2, 0.02), noise, after)
            state = after.copy()
            if abs(state[0]) > MAX_TILT:
                if thrifty:
                    break
                state, fallen = np.zeros(4), True
            total += 0 if fallen else 1 - (state[0] / MAX_TILT) ** 2
        return total

    began = time.process_time()
    strategy = cma.CMAEvolutionStrategy(np.zeros(205), 0.3, {"popsize": 20, "seed": seed + 1, "verbose": -9})
    for _ in range(generations):
        population = strategy.ask()
        strategy.tell(population, [-score(each) for each in population])
    return time.process_time() - began


def session_times(task: str, seed: int, queries: int, thinking: float) -> Array:
    """(queries, 4) seconds: from `tell` to motion, from `tell` to the query, of CPU, and of the run."""
    rows, moved = [], list[float]()
    with TemporaryDirectory() as folder, Trainer(task, folder, seed) as trainer:
        operator, query = SimulatedOperator(trainer.task, seed), trainer.ask()
        trainer.on_activity = lambda activity: (
            moved.append(time.perf_counter()) if activity == CANDIDATE else None
        )
        for _ in range(queries):
            verdict = operator.verdict(query.id, query.best.signals, query.candidate.signals)
            time.sleep(thinking)
            began, used = time.perf_counter(), time.process_time()
            trainer.tell(verdict)
            query = trainer.ask()
            duration = len(query.candidate) * query.candidate.dt
            rows.append(
                [moved[-1] - began, time.perf_counter() - began, time.process_time() - used, duration]
            )
    return np.array(rows)


def bicycle_query(options: Options) -> Result:
    seeds = options.seed_range(5)
    generations, queries = (2, 2) if options.quick else (25, 8)
    times = np.vstack([session_times("bicycle", seed, queries, 0) for seed in seeds])
    wall = times[:, 1].mean()
    rows = [{"search": "ours, from tell until ask returns", "CPU s": times[:, 2].mean(), "wall s": wall}]
    targets = {}
    for name, thrifty in (("plain NumPy, all 600 steps", False), ("plain NumPy, ending at a fall", True)):
        plain = np.mean([plain_search(seed, generations, thrifty) for seed in seeds])
        rows.append({"search": name, "CPU s": plain, "times ours": plain / wall})
        targets[f"20 times faster than {name}"] = bool(plain >= 20 * wall)
    return Result("A bicycle query, with nothing prepared", rows, targets)


def times_through_ros(task: str, seed: int, queries: int, thinking: float) -> Array:
    """(queries, 2) seconds: from a service call until the status says that a run begins, and of the run."""
    from pbf_ros.msg import Status

    from .ros_client import LATCHED, fast_launch, on_private_domain, signals

    loaded, rows = load_task(task), []
    operator = SimulatedOperator(loaded, seed)
    with (
        TemporaryDirectory() as folder,
        on_private_domain(),
        fast_launch(task, seed, Path(folder)) as (_, client),
    ):
        client.connect("better"), client.connect("worse")
        statuses, query = client.listen(Status, "status", LATCHED), client.next_query()
        for _ in range(queries):
            verdict = operator.verdict(query.id, signals(query.best), signals(query.candidate))
            client.wait(thinking)
            statuses.clear()
            began = time.perf_counter()
            client.send(verdict)
            client.until(lambda: client.queries or any(each.showing for each in statuses))
            waited, query = time.perf_counter() - began, client.next_query()
            rows.append([waited, len(query.candidate.signals[0].values) * loaded.plant.dt])
    return np.array(rows)


def waiting(options: Options) -> Result:
    rows, targets, queries = [], {}, 1 if options.quick else 20
    routes = {"Trainer": session_times, "ROS": times_through_ros}
    for task, route in product(["gridworld"] if options.quick else shipped_tasks(), routes):
        times = np.vstack([routes[route](task, seed, queries, THINKING) for seed in options.seed_range(1)])
        allowed = np.maximum(0.05 * np.minimum(times[:, -1], LONGEST_SHOW), 0.25)
        median, high = 1000 * np.percentile(times[:, 0], [50, 95])
        rows.append({"task": task, "through": route, "median ms": median, "95th percentile ms": high})
        met = np.percentile(times[:, 0] / allowed, 95) < 1
        targets[f"{task}, {route}: under 5% of a demonstration, or 0.25 s"] = bool(met)
    return Result(f"From an answer to the next motion, after {THINKING:g} s of thought", rows, targets)
