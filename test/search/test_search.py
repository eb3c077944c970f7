from dataclasses import replace

import numpy as np
import pytest

from pbf_ros.dynamics.exploration import random_actions
from pbf_ros.dynamics.generative import GenerativeModel
from pbf_ros.dynamics.matrix import MatrixModel
from pbf_ros.dynamics.rollout import demonstrate
from pbf_ros.policies.tree import TreePolicy
from pbf_ros.robots.spec import Connection
from pbf_ros.search.archive import Archive
from pbf_ros.search.cma_es import Effort, cma, maximise
from pbf_ros.search.dynamic_programming import action_values, best_table
from pbf_ros.search.evaluator import Evaluator, cautious
from pbf_ros.search.finalists import Jury
from pbf_ros.search.solver import Solver
from pbf_ros.tasks.task import load_task


def explored(name, moves=1000):
    task = load_task(name)
    robot = task.connect(Connection())
    triplets = robot.move(task.plant.start, random_actions(task.plant, moves, np.random.default_rng(0)), 0)
    robot.close()
    return task, MatrixModel(task.plant).updated(triplets)


def dense(model):
    matrix = np.zeros((*model.chances.shape[:2], len(model.cells)))
    for cell, action, shift in np.ndindex(model.chances.shape):
        matrix[cell, action, model.successors[cell, shift]] += model.chances[cell, action, shift]
    return matrix


def test_the_matrix_approaches_the_truth_and_its_rollouts_follow_it():
    task, model = explored("gridworld", 20_000)
    truth = np.zeros((25, 5, 25))
    for cell, action, noise in np.ndindex(25, 5, 2):
        row, column = task.plant.advance(divmod(cell, 5), [action], [0.9 * noise])
        truth[cell, action, int(5 * row + column)] += 0.5
    assert model.coverage == 1
    assert np.abs(dense(model) - truth).max() < 0.15
    up = TreePolicy.from_rules("up", task.plant)
    firsts = [demonstrate(model, up, np.full((1, 1, 2), u)).values[0, 0] for u in np.arange(0.005, 1, 0.01)]
    assert np.mean(np.array(firsts) == 1) == pytest.approx(dense(model)[12, 1, 7], abs=0.011)


def test_a_pair_never_tried_does_what_its_action_does_elsewhere():
    _, model = explored("gridworld", 150)
    cell = next(c for c in range(5, 25) if not model.counts[c, 1].any())
    assert dense(model)[cell, 1, cell - 5] == pytest.approx(0.5, abs=0.25)


def test_dynamic_programming_matches_a_dense_calculation():
    _, model = explored("gridworld")
    rewards, values = np.random.default_rng(0).normal(size=25), np.zeros((25, 5))
    for _ in range(12):
        values = dense(model) @ (rewards + values.max(axis=1))
    assert action_values(model.chances, model.successors, rewards, 12) == pytest.approx(values)


@pytest.mark.parametrize("goal", [(0, 0), (2, 1), (4, 3), (3, 2)])
def test_cma_es_reaches_the_exact_optimum_on_the_nao(goal):
    task, model = explored("nao_raise_hand")
    rng, archive = np.random.default_rng(0), Archive(20)
    rewards = 0.5 ** np.abs(np.indices((5, 4)).reshape(2, -1).T - goal).sum(axis=1)
    solver = Solver(Evaluator(model, task.features, 10, 1, rng), task.policy, ("table",), 0)
    solver.tune(task.policy, rewards, archive, Effort(generations=60, population=60, step=1), rng)
    optimum = action_values(model.chances, model.successors, rewards, 10)[19].max() / 10
    assert archive.utilities(rewards).max() == pytest.approx(optimum, abs=1e-5)
    planned = solver.evaluate(task.policy, best_table(model, rewards, 10)[None], archive)
    assert planned[0, 0] @ rewards == pytest.approx(optimum)


def test_caution_prefers_the_dependable_policy():
    task = load_task("gridworld").changed(horizon=1)
    judge = Evaluator(GenerativeModel(task.plant), task.features, 1, 64, np.random.default_rng(0))
    # Staying earns 0.3 for sure. Going up earns 1 or 0.3, by chance.
    rewards, archive = np.where(np.arange(25) == 7, 1, 0.3), Archive(25)
    for text in ("stay", "up"):
        policy = TreePolicy.from_rules(text, task.plant)
        archive.add(policy, policy.parameters[None], judge.trial(policy).mean[None])

    def chosen(jury, caution):
        found = jury.finalists(
            archive, archive.utilities(rewards), 0, lambda t: cautious(t.outcomes @ rewards, caution)
        )
        return found[0].policy.as_rules().strip()

    jury = Jury(judge.trial, np.empty((0, 25)), patience=2)
    assert (chosen(jury, 0), chosen(jury, 2)) == ("up", "stay")
    assert chosen(replace(jury, banned=np.eye(25)[[7]]), 0) == "stay"


@pytest.mark.parametrize("size", [3, 40])
def test_a_copied_strategy_searches_as_a_new_one_does(size):
    start, effort = np.linspace(-1, 1, size), Effort(generations=8, population=12, step=0.3)

    def loss(population):
        return np.square(np.array(population) - 0.5) @ np.arange(1, size + 1)

    def tried(seed):
        seen = []
        maximise(lambda rows: seen.append(rows) or -loss(rows), start, effort, np.random.default_rng(seed))
        return seen

    tried(1)
    rng, expected = np.random.default_rng(0), []
    options = {"popsize": 12, "CMA_diagonal": size > 20, "CMA_mirrors": 0, "seed": np.nan, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(start, 0.3, options | {"randn": lambda *n: rng.standard_normal(n)})
    for _ in range(8):
        expected.append(strategy.ask())
        strategy.tell(expected[-1], loss(expected[-1]).tolist())
    assert np.allclose(tried(0), expected)
