"""The four nodes, as an operator's program sees them."""

import json
import subprocess
from contextlib import closing
from urllib.request import urlopen

import numpy as np
import pytest
from pbf_ros.msg import Model, Status
from pbf_ros.srv import Answer, Ask
from sensor_msgs.msg import Image, JointState, Joy

from pbf_ros.bench import PBF
from pbf_ros.bench.ros_client import LATCHED, signals
from pbf_ros.nodes.convert import from_model
from pbf_ros.nodes.settings import PARTS
from pbf_ros.operators.simulated import SimulatedOperator
from pbf_ros.session.records import answers_of
from pbf_ros.session.store import Store
from pbf_ros.tasks.task import shipped_tasks
from pbf_ros.teaching import Teaching
from pbf_ros.training import Trainer


def saved(session):
    with closing(Store(session)) as store:
        return [(answer.query_id, answer.verdict) for answer in answers_of(store.history)]


def test_a_client_teaches_the_nao_a_pose(launch, connect, session):
    goal = {"RShoulderPitch": (-0.75, 0.75), "RShoulderRoll": (-0.95, 0.3)}  # The angle, and a level's step.

    def utility(shown):
        steps = sum(
            np.rint(abs(signals(shown)[joint] - angle) / step) for joint, (angle, step) in goal.items()
        )
        return np.mean(2.0**-steps)

    launched = launch("nao_raise_hand", "--fast", "--seed", 100)
    client = connect(launched)
    client.connect("finish")
    for _ in range(15):
        query = client.next_query()
        assert client.call("better" if utility(query.candidate) > utility(query.best) else "worse").success

    images, joints = client.listen(Image, "image"), client.listen(JointState, "joint_states")
    models = client.listen(Model, "model", LATCHED)
    client.until(lambda: images and joints and models)
    assert len(images[0].data) == images[0].height * images[0].step and len(set(images[0].data)) > 10
    assert set(goal) <= set(joints[0].name)
    assert "1000 triplets" in models[0].summary and from_model(models[0])
    assert set(PARTS["all"]) <= set(client.node.get_node_names())
    topics = {name for name, _ in client.node.get_topic_names_and_types()}
    assert {name for name in topics if not name.startswith("/pbf/")} <= {"/rosout", "/parameter_events"}
    address = next(word for word in launched.output.split() if word.startswith("http://127.0.0.1"))
    with urlopen(address, timeout=60) as page:
        assert b"<html" in page.read()

    assert client.call("finish").success
    assert launched.wait() == 0
    assert "Traceback" not in launched.output
    played = subprocess.check_output([*PBF, "play", session, "--json"])
    for joint, (angle, _) in goal.items():
        assert json.loads(played)["signals"][joint][-1] == pytest.approx(angle, abs=0.05)


def test_each_call_has_one_result(launch, connect, session):
    launched = launch("gridworld", "--fast", "--no-console")
    client, other = connect(launched), connect(launched)
    statuses = client.listen(Status, "status", LATCHED)
    first = client.next_query()
    assert first.prompt and set(signals(first.best)) == {"row", "column"}
    assert "no answer to undo" in client.call("undo").message

    # Bad requests change nothing.
    assert "empty" in client.call("ask", Ask).message
    first.id += 1
    assert "not open" in client.call("ask", Ask, query=first).message
    first.id -= 1
    assert "better, worse" in client.call("answer", Answer, query_id=first.id, verdict="e").message
    assert not client.call("answer", Answer, verdict="better").success
    assert not client.call("answer", Answer, query_id=first.id + 1, verdict="better").success
    assert saved(session) == []

    # While the robot is stopped, no next query can open, however slowly this test runs.
    assert client.call("stop").success
    client.until(lambda: statuses[-1].phase == "halted")
    assert not client.call("replay").success
    other.connect("worse"), client.connect("better")
    clicks = [client.send("better"), client.send("better")]
    rival = other.send("worse")
    replies = [*map(client.reply, clicks), other.reply(rival)]
    assert [reply.success for reply in replies].count(True) == 1
    assert saved(session) == [(first.id, "worse" if replies[2].success else "better")]
    assert "no query is open" in client.call("same").message
    assert client.call("start").success

    second = client.next_query()
    assert client.call("replay").success
    assert client.next_query() == second
    assert client.call("undo").success
    assert client.next_query() == first
    assert not client.call("answer", Answer, query_id=second.id, verdict="better").success
    assert client.call("answer", Answer, query_id=first.id, verdict=" Same ").success
    for verdict in ("skip", "never"):
        client.next_query()
        assert client.call(verdict).success

    # A held button answers once.
    client.next_query()
    gamepad = client.node.create_publisher(Joy, "joy", 10)
    client.until(lambda: gamepad.publish(Joy(buttons=[0, 1])) or client.queries)
    last = client.next_query()
    gamepad.publish(Joy(buttons=[0, 1]))

    client.connect("finish")
    assert client.call("answer", Answer, query_id=last.id, verdict="better").success
    assert "5 answers" in client.call("finish").message
    assert launched.wait() == 0
    assert [verdict for _, verdict in saved(session)] == ["same", "skip", "never", "worse", "better"]
    assert (session / "policy.json").is_file() and "Traceback" not in launched.output


def test_finish_works_during_exploration(launch, connect, session, tmp_path):
    task = tmp_path / "long.yaml"
    task.write_text(shipped_tasks()["gridworld"].read_text().replace("moves: 1000", "moves: 1000000"))
    launched = launch(task, "--no-console")
    client = connect(launched)
    statuses = client.listen(Status, "status", LATCHED)
    client.connect("finish")
    client.until(lambda: statuses and statuses[-1].exploration.moves)
    assert "no query is open" in client.call("better").message
    assert client.call("finish").success
    assert launched.wait() == 0
    with closing(Store(session)) as store:
        assert 0 < len(store.triplets()) < 1_000_000
    assert (session / "policy.json").is_file()


def test_a_simulated_operator_ends_the_launch_with_the_answers_of_one_process(launch, session, tmp_path):
    launched = launch("gridworld", "--operator", "simulated", "--seed", 101)
    with Trainer("gridworld", tmp_path / "direct", 101) as trainer:
        expected = Teaching(trainer, SimulatedOperator(trainer.task, 101)).run()
    assert launched.wait() == 0, launched.output
    assert saved(session) == saved(tmp_path / "direct") != []
    policies = [json.loads(path.read_text())["policy"] for path in (expected, session / "policy.json")]
    assert policies[0] == policies[1]
