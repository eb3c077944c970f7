"""The worked example, and what any plug-in robot is promised."""

import json
import os
import socketserver
import subprocess
import threading
from contextlib import closing
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import pbf_ros as pbf
from pbf_ros.bench import PBF
from pbf_ros.tasks.task import load_task

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def lamp(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return import_module("lamp")


@pytest.fixture
def task(lamp):
    return load_task(EXAMPLES / "lamp.yaml").changed(robot={"kind": "lamp:Lamp", "dt": 0.001})


@pytest.fixture
def controller():
    """A lamp's controller on loopback: its address, and the targets that it has been sent."""
    targets = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            for line in self.rfile:
                if line == b"?\n":
                    self.wfile.write(f"{targets[-1][0]} {targets[-1][1] - 0.02}\n".encode())
                elif line != b"hold\n":
                    targets.append([float(word) for word in line.split()])

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.timeout = 60
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}", targets


def test_the_lamp_is_taught_and_played(lamp, tmp_path):
    def miss(signals):
        x, y = lamp.spot(np.array(signals["pan"]), np.array(signals["tilt"]))
        return np.hypot(x - 0.3, y + 0.2)[-1]

    with pbf.Trainer(EXAMPLES / "lamp.yaml", tmp_path, seed=0) as trainer:
        for _ in range(15):
            query = trainer.ask()
            trainer.tell("better" if miss(query.candidate.signals) < miss(query.best.signals) else "worse")
    played = subprocess.run(
        [*PBF, "play", tmp_path, "--json"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(EXAMPLES), os.environ.get("PYTHONPATH", "")])},
        capture_output=True,
        check=True,
    )
    assert miss(json.loads(played.stdout)["signals"]) < 0.08 < miss({"pan": [0.0], "tilt": [0.5]}) / 2


def test_a_real_plug_in_moves_only_once_started(task, controller, tmp_path):
    address, targets = controller
    with pbf.Trainer(task.changed(exploration={"moves": 20}), tmp_path, robot=address) as trainer:
        with pytest.raises(pbf.Halted):
            trainer.ask()
        assert targets == []
        trainer.robot.start()
        shown = trainer.ask().candidate
    assert shown.signals["tilt"][-1] == pytest.approx(shown.actions[-1, 1] - 0.02)


def test_no_target_is_out_of_bounds(task, controller):
    address, targets = controller
    wild = np.array([[5.0, -5.0], [np.nan, np.inf], [-np.inf, np.nan], [0.1, 0.3]])
    with closing(task.connect(pbf.Connection(address))) as robot:
        robot.start()
        robot.move(np.array([9.0, np.nan]), wild, seed=0)
    low, high = task.plant.action_bounds
    assert len(targets) == 5
    assert ((low <= targets) & (targets <= high)).all()
    assert targets[-1] == [0.1, 0.3]


def test_a_state_that_is_changed_in_place_is_recorded_rightly(lamp, task):
    class InPlace(lamp.SimulatedLamp):
        def step(self, action):
            self.angles += 0.1
            return self.angles

    moves = InPlace(task.plant).move(task.plant.start, np.array([[0.0, 0.5]] * 2), seed=0)
    assert moves.after - moves.before == pytest.approx(np.full((2, 2), 0.1))
    assert task.plant.start.tolist() == [0.0, 0.5]


def test_a_failed_measurement_halts_and_is_not_learned(lamp, task):
    class Blind(lamp.SimulatedLamp):
        def step(self, action):
            return [np.nan, 0.5]

    with pytest.raises(pbf.Halted):
        Blind(task.plant).move(task.plant.start, np.array([[0.0, 0.5]]), seed=0)


@pytest.mark.parametrize(
    ("robot", "message"),
    [
        ({"kind": "no_such_lamp:Lamp"}, "PYTHONPATH"),
        ({"kind": "lamp:LitPatches"}, "not a subclass of pbf_ros.RobotSpec"),
        ({"kind": "lamp:Lamp", "dt": -1}, "dt"),
        ({"kind": "lamp:Lamp", "colour": 1}, "Valid choices: kind, dt"),
    ],
)
def test_mistakes_are_named(task, robot, message):
    with pytest.raises(pbf.InputError, match=message):
        task.changed(robot=robot)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"start": [0, 0]}, "one value for each of x"),
        ({"states": {"x": (1, -1)}}, "low, high"),
        ({"servo": True}, "unknown state 'u'"),
        ({"derived": {"y": (0, 1)}}, "observe"),
    ],
)
def test_a_plant_that_makes_no_sense_is_refused(mistake, message):
    with pytest.raises(pbf.InputError, match=message):
        pbf.Plant(**{"states": {"x": (-1, 1)}, "actions": {"u": (-1, 1)}, "start": [0], "dt": 0.1} | mistake)
