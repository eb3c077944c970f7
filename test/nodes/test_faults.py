"""Deaths, twins, Ctrl-C and a frozen optimizer."""

import fcntl
import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import closing
from pathlib import Path

import psutil
from pbf_ros.action import Demonstrate, Move
from pbf_ros.msg import Heartbeat, Matrix, RobotState, Status
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState

from pbf_ros.bench import PBF
from pbf_ros.bench.ros_client import LATCHED
from pbf_ros.nodes.settings import OPTIMIZER, PARTS, ROBOT
from pbf_ros.session.records import answers_of
from pbf_ros.session.store import Store


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def link_of(client):
    beats = client.listen(Heartbeat, "heartbeat", qos_profile_sensor_data)
    return client.until(lambda: beats)[0].link


def test_killing_any_process_leaves_no_orphan_and_loses_no_answer(launch, connect, session):
    acknowledged = []
    for victim in (*PARTS["all"], "launcher"):
        launched = launch("gridworld", "--fast", "--no-console")
        client, watcher = connect(launched), connect()
        query = client.next_query()
        assert query.id == len(acknowledged) + 1
        nodes = launched.nodes()
        assert client.call("worse").success
        acknowledged.append(query.id)
        nodes.get(victim, launched.process).kill()
        assert launched.wait() != 0
        watcher.until(lambda nodes=nodes: all(map(gone, nodes.values())))
        assert "Traceback" not in launched.output
        assert victim == "launcher" or f"{victim} was killed by signal 9" in launched.output
    with closing(Store(session)) as store:
        assert [answer.query_id for answer in answers_of(store.history)] == acknowledged
        assert len(store.triplets()) == 1000


def test_two_launches_on_one_domain_stay_apart(launch, connect, session, tmp_path):
    first = launch("nao_raise_hand", "--fast")
    second = launch("cartpole", "--fast", "--namespace", "lab_2", folder=tmp_path / "second")
    one, two = connect(first), connect(second, "/lab_2")
    one.next_query(), two.next_query()

    twin = launch("gridworld", "--fast", folder=tmp_path / "twin")
    assert twin.wait() == 2 and "--namespace" in twin.output and not (tmp_path / "twin").exists()
    intruder = launch("nao_raise_hand", "--namespace", "lab_3")
    assert intruder.wait() == 2 and "already open" in intruder.output

    assert two.call("stop").success
    manual = Path(__file__).parents[2] / "docs/ros.md"
    example = manual.read_text().split("```python")[1].split("```")[0]
    said = subprocess.check_output([sys.executable, "-c", example], text=True)
    assert said.count("Saved.") == 12 and first.wait() == 0
    assert (session / "policy.json").is_file()
    assert "Query 1" in two.call("worse").message


def test_keys_a_frozen_optimizer_a_cancel_and_ctrl_c(launch, connect, cleanup):
    keyboard, terminal = pty.openpty()
    cleanup.callback(os.close, keyboard), cleanup.callback(os.close, terminal)
    before = termios.tcgetattr(terminal)
    launched = launch(
        "nao_raise_hand", stdin=terminal, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    )
    client = connect(launched)
    link, statuses = link_of(client), client.listen(Status, "status", LATCHED)
    states = client.listen(RobotState, f"{link}/robot_state", LATCHED)
    joints = client.listen(JointState, "joint_states")

    def holds_still():
        joints.clear()
        client.until(lambda: len(joints) > 15)
        return joints[-1].position == joints[-6].position

    client.until(lambda: statuses and statuses[-1].showing and states)
    assert "no query is open" in client.call("better").message
    optimizer = launched.nodes()[OPTIMIZER]
    optimizer.suspend()
    client.until(lambda: "heartbeat" in states[-1].halted)
    assert holds_still()
    optimizer.resume()
    assert client.next_query().id == 1

    # Another program's goals are checked, and can be cancelled.
    def send(kind, name, **fields):
        action = ActionClient(client.node, kind, f"{link}/{name}")
        cleanup.callback(action.destroy)
        client.until(action.server_is_ready)
        return client.reply(action.send_goal_async(kind.Goal(epoch=states[-1].epoch, **fields)))

    for goal in (send(Demonstrate, "demonstrate", policy="[", steps=1), send(Move, "move")):
        assert "refused" in client.reply(goal.get_result_async()).result.halted
    moves = Matrix(columns=1, values=[1.0, 2.0] * 50_000)
    goal = send(Move, "move", start=[1.5, -0.35], actions=moves)
    assert client.reply(goal.cancel_goal_async()).goals_canceling
    assert len(client.reply(goal.get_result_async()).result.after.values) < 100_000

    os.write(keyboard, b"b")
    client.until(lambda: statuses[-1].answers == 1 and statuses[-1].showing)
    os.write(keyboard, b" ")
    client.until(lambda: statuses[-1].phase == "halted")
    assert holds_still()
    os.write(keyboard, b"g")
    client.until(lambda: statuses[-1].showing)

    nodes = launched.nodes()
    os.write(keyboard, b"\x03")
    assert launched.wait() == 0
    assert all(map(gone, nodes.values()))
    assert "Interrupted" in launched.output and "Traceback" not in launched.output
    assert termios.tcgetattr(terminal) == before


def test_ctrl_c_while_the_nodes_start_is_clean(launch, connect):
    launched = launch("gridworld")
    connect(launched).until(lambda: ROBOT in launched.nodes())
    os.killpg(launched.process.pid, signal.SIGINT)
    assert launched.wait() == 0 and "Traceback" not in launched.output


def test_a_real_robot_waits_for_start_and_stays_halted_after_a_lost_heartbeat(launch, connect, cleanup):
    command = [*PBF, "standin", "ros2_control", "nao_raise_hand", "--awake"]
    stand_in = cleanup.enter_context(
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    )
    cleanup.callback(stand_in.terminate)
    launched = launch("nao_raise_hand", "--robot", stand_in.stdout.readline().strip(), "--link-timeout", 2)
    client = connect(launched)
    statuses = client.listen(Status, "status", LATCHED)
    client.until(lambda: statuses and statuses[-1].phase == "halted")
    assert statuses[-1].exploration.moves == 0
    states = client.listen(RobotState, f"{link_of(client)}/robot_state", LATCHED)
    client.until(lambda: client.call("start").success and states and not states[-1].halted)

    optimizer = launched.nodes()[OPTIMIZER]
    optimizer.suspend()
    client.until(lambda: "heartbeat" in states[-1].halted)
    optimizer.resume()
    client.until(lambda: "heartbeat" in statuses[-1].message)
    client.until(lambda: client.call("finish").success)
    assert launched.wait() == 0 and states[-1].halted
