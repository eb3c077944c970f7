"""What is particular to one driver, and the parts of the watch that need no robot."""

import socket
import time
from contextlib import closing

import numpy as np
import pytest

from pbf_ros.errors import Halted, InputError
from pbf_ros.robots.arm.motion import Motion
from pbf_ros.robots.arm.spec import ArmSpec
from pbf_ros.robots.base import Show
from pbf_ros.robots.hardware import robot as real
from pbf_ros.robots.hardware import touch
from pbf_ros.robots.hardware.driver import Driver
from pbf_ros.robots.hardware.spec import TouchSpec
from pbf_ros.robots.hardware.tracking import Tracking
from pbf_ros.robots.spec import Connection
from pbf_ros.tasks.task import load_task


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(real, "PATIENCE", 0)


class Obedient(Driver):
    """The least that a user's own driver can be: it is wherever it was last sent."""

    def __init__(self, plant, **positions):
        super().__init__([plant.tree.motors[i] for i in plant.layout.driven])
        self.pose, self.sent = plant.tree.positions(plant.layout.rest) | positions, []

    def link_problem(self):
        self.note_positions(self.pose, self.pose.values())
        return ""

    def send(self, pose, seconds, speed):
        self.pose |= {name: pose[name] for name in self.joints}
        self.sent.append((time.monotonic(), dict(self.pose)))

    def close(self):
        pass


@pytest.fixture
def obedient(nao):
    robots = []

    def opened(**positions):
        plant = nao(hardware={"timeout": 10, "lag": 5}).plant()
        robots.append(real.RealArm(plant, Obedient(plant, **positions)))
        return robots[-1]

    yield opened
    for robot in robots:
        robot.close()


@pytest.mark.parametrize("address", ["nao.local", "qi://", "qi://a b", "ros2_control:", "ros2_control:a b"])
def test_an_unknown_address_lists_the_choices(nao, address):
    with pytest.raises(InputError, match=r"sim, qi://HOST\[:PORT\], naoqi_driver, ros2_control"):
        nao().connect(nao().plant(), Connection(address))


@pytest.mark.parametrize("address", ["qi://127.0.0.1:{}", "naoqi_driver", "ros2_control", "ros2_control:arm"])
def test_preflight_names_a_missing_link(nao, impatient, address):
    if address.startswith("qi"):
        pytest.importorskip("qi")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        robot = nao().connect(nao().plant(), Connection(address.format(deaf.getsockname()[1])))
        with closing(robot), pytest.raises(Halted, match="no link"):
            robot.start()


def test_preflight_names_everything_that_is_wrong(connect, eventually):
    rig = connect("naoqi_driver", "hot", "drain")
    refusal = eventually(lambda: "stiffness" in (text := rig.refusal()) and text)
    for cause in (
        "no stiffness in RShoulderPitch",
        "qicli call ALMotion.wakeUp",
        "hot motors",
        "low battery",
    ):
        assert cause in refusal
    assert rig.stand_in.commands == 0


def test_preflight_names_wrong_joints(connect, crane, eventually, impatient):
    rig, spec = connect("ros2_control"), ArmSpec(urdf=str(crane), hand="tip", joints=["tilt"])
    rig.robot.close()
    with closing(spec.connect(spec.plant(), Connection("ros2_control"))) as robot:
        eventually(lambda: "wrong joints: arm_controller has" in robot.health.silent())
        with pytest.raises(Halted, match="but not turn, tilt, extend"):
            robot.start()


def test_two_sessions_do_not_share_a_robot(connect, nao, eventually, impatient):
    rig = connect("ros2_control", "wake")
    rig.start()
    with closing(nao().connect(rig.plant, Connection("ros2_control"))):
        assert "another pbf_ros session" in eventually(lambda: rig.robot.halted)


def test_an_inactive_controller_is_noticed(connect, hold):
    rig = connect("ros2_control", lag=0.2)
    rig.start()
    with pytest.raises(Halted, match=r"does not follow.*inactive controller"):
        rig.robot.run(hold(0, -0.4), 2, 0, Show())


def test_an_arm_with_sliding_and_mimic_joints_follows(connect, crane, hold):
    hardware = {"speed": 3, "lag": 5, "timeout": 10}
    spec = ArmSpec(urdf=str(crane), hand="tip", joints=["turn", "tilt", "extend"], hardware=hardware)
    rig = connect("ros2_control", "wake", spec=spec)
    rig.start()
    shown = rig.robot.run(hold(0.5, -0.4, 0.1), 1, 0, Show())
    assert shown.values[0, :3] == pytest.approx([0.5, -0.4, 0.1], abs=0.01)
    assert rig.robot.joints()["level"] == pytest.approx(0.3, abs=0.01)


def test_qi_stops_autonomous_life_before_waking_and_rests_at_the_end(connect, hold):
    rig = connect("qi")
    rig.start()
    rig.robot.run(hold(0.9, -0.4), 1, 0, Show())
    rig.robot.close()
    calls = rig.stand_in.calls
    assert calls[:2] == ["setState disabled", "wakeUp"]
    assert {"setBreathEnabled False", "setCollisionProtectionEnabled True", "stiffnessInterpolation"} < {
        *calls
    }
    assert calls[-1] == "rest"


def test_a_real_robot_keeps_to_a_low_speed(obedient, hold):
    robot = obedient()
    robot.start()
    robot.run(hold(-1, -1), 1, 0, Show())
    times, poses = zip(*robot.driver.sent, strict=True)
    hands = robot.plant.tree.frames([[pose[n] for n in robot.plant.tree.motors] for pose in poses])
    path = np.linalg.norm(np.diff(hands[:, robot.plant.tree.links["RHand"], :, 3], axis=0), axis=1).sum()
    assert path > 0.1
    assert 1.5 * path / (times[-1] - times[0]) < 0.25


def test_nothing_is_sent_after_the_stop_and_its_hold(obedient, hold, background, eventually):
    robot = obedient()
    robot.start()
    run = background(robot.run, hold(-1, -1), 9, 0, Show())
    eventually(lambda: robot.driver.pose["RShoulderPitch"] < 0.9)
    robot.stop()
    count = len(robot.driver.sent)
    robot.start()  # Even a start at once does not revive the interrupted move.
    with pytest.raises(Halted):
        run.result(40)
    assert len(robot.driver.sent) == count


def test_ctrl_c_in_a_move_halts(obedient, hold, monkeypatch):
    robot = obedient()
    robot.start()
    pause = robot.pause

    def interrupted(seconds=0.0):
        if robot.driver.pose["RShoulderPitch"] < 0.9:
            raise KeyboardInterrupt
        pause(seconds)

    monkeypatch.setattr(robot, "pause", interrupted)
    with pytest.raises(KeyboardInterrupt):
        robot.run(hold(-1, -1), 9, 0, Show())
    assert robot.halted == "interrupted"


def test_a_stop_during_a_heat_pause_is_not_undone_by_cooling(obedient, eventually):
    robot = obedient()
    robot.start()
    robot.driver.note_heat("HeadYaw", 70)
    eventually(lambda: "paused" in robot.halted)
    robot.driver.note_heat("HeadYaw", 66)
    assert robot.driver.hot
    robot.stop()
    robot.driver.note_heat("HeadYaw", 40)
    robot.watchdog.inspect()
    assert robot.halted == "stopped by the operator"


def test_joints_outside_the_task_are_left_alone_and_avoided(obedient, hold):
    robot = obedient(RHipRoll=-0.5, RHipPitch=-1.3, RShoulderPitch=0.4)
    robot.start()
    robot.reset(np.array([0.5, -0.4]), 0)
    target = robot.plant.layout.poses(np.array([1.2, -0.1]), robot.commanded)
    assert robot.plant.allowed(np.array([[1.2, -0.1]]))[0]
    assert not robot.guard.allowed(target[None])[0]
    assert robot.driver.pose["RHipPitch"] == -1.3


def test_a_robot_found_in_contact_does_not_move(obedient, hold):
    robot = obedient(RShoulderPitch=1.57, RShoulderRoll=0.31)
    robot.start()
    with pytest.raises(Halted, match=r"touches.*Move the robot clear"):
        robot.run(hold(0, -1), 1, 0, Show())
    assert robot.driver.sent == []


def test_joints_in_degrees_are_wrong_joints(obedient):
    with pytest.raises(Halted, match=r"wrong joints: RShoulderPitch reads 57.3"):
        obedient(RShoulderPitch=57.3).start()


def test_tracking_forgives_a_common_delay_but_not_one_joint(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(
        "pbf_ros.robots.hardware.tracking.time", type("T", (), {"monotonic": lambda: clock[0]})
    )
    motion = Motion(np.zeros(2), np.ones(2), 1.0)
    tracking, now = Tracking(motion, [0, 1], np.full(2, 0.03), 0.4, streamed=False), np.full(2, 0.6)
    clock[0] = 0.6
    tracking.tick()
    assert tracking.stray(motion.at(0.3), now) is None
    assert tracking.stray(motion.at(0.1), now) is not None
    assert tracking.stray(np.array([motion.at(0.6)[0], motion.at(0.3)[1]]), now) is not None
    # A sample from 0.2 s ago must not pull the robot back to where it was then.
    assert tracking.here(motion.at(0.4), now - 0.2) == pytest.approx(motion.at(0.6))


@pytest.mark.parametrize(
    ("pressed", "command"),
    [(["rear", "rear"], "worse"), (["front", "middle"], "nothing"), (["front", "middle", "rear"], "stop")],
)
def test_gestures(monkeypatch, pressed, command):
    monkeypatch.setattr(touch, "GESTURE", -1)
    gestures = touch.Gestures(TouchSpec())
    for sensor in pressed:
        gestures.press(sensor)
    assert [gestures.take(), gestures.take()] == [command, "nothing"]


def test_a_real_standing_nao_refuses_a_lean_that_topples_the_simulated_one(connect, hold, monkeypatch):
    monkeypatch.setattr(real, "SWAY", 0.5)
    section = load_task("nao_balance").spec.robot.model_dump() | {"hardware": {"lag": 5, "timeout": 10}}
    rig = connect("qi", spec=ArmSpec(**section))
    rig.start()
    shown = rig.robot.run(hold(-0.72, -0.7, 1.4), 3, 0, Show())
    assert len(shown) == 3 and 0.25 < shown.signals["torso_pitch"][-1] < 0.55
