import time

import numpy as np
import pytest

import pbf_ros as pbf
from pbf_ros.bench.answers import Setting, teach
from pbf_ros.operators.simulated import SimulatedOperator
from pbf_ros.policies.tree import TreePolicy
from pbf_ros.robots.base import Show
from pbf_ros.search.archive import close
from pbf_ros.tasks.task import load_task


def same(first, second):
    return all(
        np.array_equal(getattr(first, s).values, getattr(second, s).values) for s in ("best", "candidate")
    )


def answer(trainer, count):
    operator = SimulatedOperator(trainer.task, trainer.seed)
    for _ in range(count):
        query = trainer.ask()
        trainer.tell(operator.verdict(query.id, query.best.signals, query.candidate.signals))


@pytest.mark.parametrize(
    ("task", "most"),
    [("gridworld", 12), ("cartpole", 6), ("bicycle", 8), ("nao_raise_hand", 12), ("nao_reach", 30)],
)
def test_each_task_is_taught(task, most):
    assert teach(Setting(task), 0).answers <= most


def test_the_published_method_teaches_too():
    assert teach(Setting("gridworld", changes={"method": "paper"}), 1).answers < 60


def test_the_public_interface(tmp_path, capfd):
    with pbf.Trainer("nao_raise_hand", session=tmp_path, seed=0) as trainer:
        query = trainer.ask()
        assert trainer.ask() is query
        assert query.best.signals["hand_z"].shape == query.candidate.signals["RShoulderPitch"].shape == (10,)
        with pytest.raises(pbf.InputError, match="better, worse, same, skip"):
            trainer.tell("good")
        with pytest.raises(pbf.InputError, match="no answer to undo"):
            trainer.undo()
        trainer.tell("Better")
        with pytest.raises(pbf.InputError, match="no query is open"):
            trainer.tell("better")
        assert [(a.query_id, a.verdict) for a in trainer.answers] == [(query.id, "better")]
        assert np.array_equal(trainer.ask().best.values, query.candidate.values)
        with pytest.raises(pbf.InputError, match="not open"):
            trainer.tell("worse", query.id)
        answer(trainer, 18)
        assert trainer.demonstrate().signals["hand_z"][-1] > 0.27
    assert (tmp_path / "policy.json").is_file()
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("task", ["gridworld", "cartpole", "bicycle", "nao_reach"])
def test_resuming_undoing_and_preparing_change_no_query(task, tmp_path):
    with pbf.Trainer(task, tmp_path / "plain", 3) as trainer:
        for verdict in ("better", "worse", "same"):
            trainer.ask()
            trainer.tell(verdict)
        expected = trainer.ask()
    with pbf.Trainer(task, tmp_path / "busy", 3) as trainer:
        trainer.ask()
        trainer.tell("better")
        undone = trainer.ask()
        trainer.tell("better")
        trainer.demonstrate()
        trainer.ask()
        trainer.undo()
        assert trainer.ask().id == undone.id
        trainer.tell("worse")
        moves = len(trainer.store.triplets())
    with pbf.Trainer(task, tmp_path / "busy") as trainer:
        trainer.ask()
        while trainer.learner._plans.cache_info().currsize < 5:
            time.sleep(0.05)
        trainer.tell("same")
        assert same(trainer.ask(), expected)
        assert trainer.learner._plans.cache_info().hits == 1
        assert len(trainer.store.triplets()) == moves


def test_changing_a_query_in_place_changes_nothing_that_is_learned(tmp_path):
    with pbf.Trainer("gridworld", tmp_path) as trainer:
        shown = trainer.ask().candidate
        values, actions = shown.values.copy(), shown.actions.copy()
        shown.values[:], shown.triplets.actions[:] = -1, -1
        kept = trainer.store.shown(trainer.store.history[0].candidate).demonstration
        assert np.array_equal(kept.values, values) and np.array_equal(kept.actions, actions)


def test_a_skip_teaches_nothing_but_moves_on(tmp_path):
    with pbf.Trainer("gridworld", tmp_path) as trainer:
        answer(trainer, 2)
        before, ends = trainer.learner.belief(trainer.store.history).mean, set()
        for _ in range(4):
            ends.add(tuple(trainer.ask().candidate.values[-1]))
            trainer.tell("skip")
        assert len(ends) == 4
        assert np.array_equal(trainer.learner.belief(trainer.store.history).mean, before)


def test_a_correction_gives_the_belief_of_the_corrected_answers(tmp_path):
    with pbf.Trainer("gridworld", tmp_path) as trainer:
        answer(trainer, 3)
        first, before = trainer.answers[0], trainer.learner.belief(trainer.store.history).mean
        trainer.correct(first.query_id, "same")
        assert not np.allclose(trainer.learner.belief(trainer.store.history).mean, before)
        trainer.correct(first.query_id, first.verdict)
        assert np.array_equal(trainer.learner.belief(trainer.store.history).mean, before)


def test_nothing_like_a_banned_demonstration_is_shown_again(tmp_path):
    with pbf.Trainer("nao_raise_hand", tmp_path) as trainer:
        answer(trainer, 6)
        banned = trainer.ask().best
        trainer.tell("never_best")
        # This operator still wants the banned pose most.
        for _ in range(8):
            query = trainer.ask()
            for run in (query.best, query.candidate, trainer.demonstrate()):
                assert np.abs(run.values[-1] - banned.values[-1]).max() > 0.1
                assert not close(*(trainer.task.features.of(r)[None] for r in (run, banned)), 0.6)
            answer(trainer, 1)


def test_rules_are_shown_first_and_the_result_reads_as_rules(tmp_path):
    (tmp_path / "up.rules").write_text("if row > 1:\n    up\nelse:\n    stay\n")
    with pbf.Trainer("gridworld", tmp_path / "session", rules=tmp_path / "up.rules") as trainer:
        assert trainer.ask().best.values[-1].tolist() == [1, 2]
        trainer.start_from("left")
        assert trainer.ask().best.values[-1].tolist() == [2, 0]
        answer(trainer, 12)
        assert SimulatedOperator(trainer.task, 0).goal.solved(trainer.demonstrate().signals)
        rules = TreePolicy.from_rules(trainer.recommend().as_rules(), trainer.task.plant)
        assert SimulatedOperator(trainer.task, 0).goal.solved(
            trainer.robot.run(rules, 300, 0, Show()).signals
        )
        with pytest.raises(pbf.InputError, match="before the first answer"):
            trainer.start_from("up")


def test_advice_says_done_only_once_taught_and_notices_contradictions(tmp_path):
    with pbf.Trainer("nao_raise_hand", tmp_path) as trainer:
        answer(trainer, 1)
        assert not trainer.advice().done
        answer(trainer, 13)
        assert trainer.advice().done
        last = trainer.answers[-1]
        trainer.correct(last.query_id, "worse" if last.verdict == "better" else "better")
        assert 14 in trainer.advice().contradictions


def test_a_standing_nao_learns_to_lean_without_falling_twice_the_same_way(tmp_path):
    task = load_task("nao_balance").changed(exploration={"moves": 80})
    with pbf.Trainer(task, tmp_path) as trainer:
        answer(trainer, 10)
        runs = [trainer.store.shown(asked.candidate).demonstration for asked in trainer.store.history]
        result = trainer.demonstrate()
    falls = [tuple(run.actions[0, :2].round(1)) for run in runs if len(run) < task.horizon]
    assert len(falls) == len(set(falls))
    assert len(result) == task.horizon
    assert result.signals["torso_pitch"][-1] > 0.3
