"""The launch files, where ROS's own launch tools are installed."""

import shutil
import subprocess

import psutil
import pytest
from pbf_ros.msg import Status

from pbf_ros.bench import PBF
from pbf_ros.bench.ros_client import LATCHED

pytestmark = pytest.mark.skipif(
    not shutil.which("ros2"), reason="`ros2 launch` comes only with a ROS install"
)
OUTPUT = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}


def ros2_launch(*arguments):
    command = ["ros2", "launch", "pbf_ros", *arguments]
    return subprocess.run(command, timeout=280, **OUTPUT)


def test_a_simulated_operator_ends_the_launch(session):
    done = ros2_launch(
        "sim.launch.py", "task:=gridworld", "operator:=simulated", f"session:={session}", "seed:=3"
    )
    assert done.returncode == 0 and (session / "policy.json").is_file(), done.stdout
    assert "ERROR" not in done.stdout and "Traceback" not in done.stdout


def test_a_real_robot_waits_for_start(session, connect, cleanup):
    robot = cleanup.enter_context(
        subprocess.Popen([*PBF, "standin", "naoqi_driver", "nao_raise_hand", "--awake"], **OUTPUT)
    )
    cleanup.callback(robot.terminate)
    command = ["ros2", "launch", "pbf_ros", "robot.launch.py", "robot:=naoqi_driver", f"session:={session}"]
    process = cleanup.enter_context(subprocess.Popen([*command, "console_port:=0"], **OUTPUT))
    cleanup.callback(process.kill)
    client = connect()
    statuses = client.listen(Status, "status", LATCHED)
    client.until(lambda: statuses and statuses[-1].phase == "halted")
    assert statuses[-1].exploration.moves == 0
    client.until(lambda: client.call("start").success)
    client.until(lambda: statuses[-1].exploration.moves)
    assert client.call("finish").success
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0 and "Traceback" not in output, output


def test_bad_input_starts_no_node():
    done = ros2_launch("robot.launch.py", "robot:=nao.local")
    assert done.returncode == 2 and "qi://HOST" in done.stdout
    assert "process started" not in done.stdout and "Traceback" not in done.stdout


def test_the_death_of_a_node_ends_the_others(session, connect):
    command = [
        "ros2",
        "launch",
        "pbf_ros",
        "sim.launch.py",
        "task:=gridworld",
        "fast:=true",
        f"session:={session}",
    ]
    with subprocess.Popen(command, **OUTPUT) as process:
        try:
            connect().next_query()
            nodes = psutil.Process(process.pid).children()
            next(node for node in nodes if "transition_estimator" in node.cmdline()).kill()
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    assert process.returncode == 1 and not any(node.is_running() for node in nodes)
    assert "transition_estimator was killed" in output and "Traceback" not in output
