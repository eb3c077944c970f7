"""The short forms of the studies that prove a promise. Speed is left to `pbf bench`."""

import numpy as np
import pytest

from pbf_ros.bench import faults, head_start, pool, scaling, soak
from pbf_ros.bench.answers import to_solve
from pbf_ros.bench.harness import Options
from pbf_ros.operators.goals import cell_goal
from pbf_ros.policies.tree import TreePolicy
from pbf_ros.robots.base import Show
from pbf_ros.robots.spec import Connection
from pbf_ros.tasks.task import load_task

QUICK = Options(quick=True, jobs=1)


def test_solved_must_last_two_more_answers():
    assert to_solve([True, True, False, True, True, True]) == 4
    assert to_solve([False, True, True]) == 60


def test_kills_lose_nothing():
    result = faults.faults(QUICK)
    assert result.data["faults"] == []
    assert [row["kills"] for row in result.rows] == [10, 1]


def test_the_fault_run_notices_a_lost_answer(tmp_path):
    faults.teach_whole("gridworld", tmp_path, 0)
    promises = faults.Promises(tmp_path, tmp_path, answers=faults.ANSWERS + 1)
    promises.check()
    assert promises.broken == ["lost answer"]


def test_a_soak_leaks_no_thread_or_file():
    assert soak.soak(QUICK).targets["no more threads or files"]


@pytest.mark.parametrize("method", [pool.OURS, pool.LINEAR, pool.RANDOM])
def test_every_pool_method_learns(method):
    assert pool.regrets(method, 4, 0.0, 0)[0][-1] < 0.4


@pytest.mark.parametrize("seed", range(8))
def test_only_good_rules_reach_the_goal(seed):
    task = load_task("gridworld")
    goal, robot = cell_goal(task, np.random.default_rng(seed)), task.connect(Connection())
    policies = [
        TreePolicy.from_rules(head_start.grid_rules(q, task, goal), task.plant) for q in head_start.QUALITIES
    ]
    assert [goal.solved(robot.run(p, 300, 0, Show()).signals) for p in policies] == [True, False, False]


@pytest.mark.parametrize("name", [name for name, case in scaling.CASES.items() if case.usual])
def test_each_scaling_case_is_about_ten_times_its_usual_one(name):
    def sizes(case):
        task = load_task(case.task).changed(**case.changes)
        return np.array([task.features.size, task.horizon, task.spec.exploration.moves, case.answers])

    case = scaling.CASES[name]
    assert 10 <= (sizes(case) / sizes(scaling.CASES[case.usual])).max() < 11
