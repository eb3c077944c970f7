import json
import os
import pty
import signal
import subprocess
import sys

import pytest
from PIL import Image

from pbf_ros import Trainer
from pbf_ros.bench import PBF
from pbf_ros.cli.main import main
from pbf_ros.tasks.task import shipped_tasks


@pytest.fixture
def pbf(monkeypatch, capsys, tmp_path):
    """Runs a command that needs no terminal in this process, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pbf", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_help_imports_nothing_heavy():
    script = "import sys, pbf_ros.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numpy", "numba", "torch", "pybullet", "rclpy", "pydantic"} & set(loaded.stdout.split())


def test_a_simulated_operator_teaches_the_nao_and_the_policy_runs_alone(pbf, tmp_path):
    status, out, err = pbf("train", "nao_raise_hand", "--operator", "simulated", "--no-console")
    assert (status, out) == (0, "")
    assert "of state-action pairs seen" in err
    (session,) = (tmp_path / "runs").iterdir()
    (session / "policy.json").rename("alone.json")
    assert pbf("check", "alone.json")[0] == 0
    played = [json.loads(pbf("play", source, "--json")[1])["signals"] for source in ("alone.json", session)]
    assert played[0] == played[1]
    assert played[0]["RShoulderPitch"][-1] == pytest.approx(-1.5, abs=0.02)


def test_answers_from_a_pipe(tmp_path):
    command = [*PBF, "train", "gridworld", "--session", tmp_path, "--fast", "--no-console"]
    done = subprocess.run(command, input="Better\r\nnope\nw\nundo\nsame\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert "unknown verdict or command 'nope'" in done.stderr
    assert "Finishing with 2 answers" in done.stderr


def test_keys_at_a_terminal_and_ctrl_c(tmp_path):
    keyboard, terminal = pty.openpty()
    command = [*PBF, "train", "gridworld", "--session", tmp_path, "--fast", "--console-port", "0"]
    with subprocess.Popen(command, stdin=terminal, stderr=subprocess.PIPE, text=True) as process:
        # The down arrow ends in a "B", which must not count as "better".
        for awaited, keys in (("Query 1: is", b"\x1b[Bw"), ("1: the candidate is WORSE", b"")):
            assert any(awaited in line for line in process.stderr)
            os.write(keyboard, keys)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    os.close(keyboard), os.close(terminal)
    assert process.returncode == 130
    assert "Every answer is saved" in rest
    assert "Traceback" not in rest


@pytest.mark.parametrize("name", shipped_tasks())
def test_shipped_tasks_pass_the_check(pbf, name):
    assert pbf("check", shipped_tasks()[name])[0] == 0


@pytest.mark.parametrize("name", ["bad.yaml", "bad.rules", "bad.json"])
@pytest.mark.parametrize(
    "content", [None, b"", b"if x >", b'{"format": [', b"[1, 2]", b"\xff\xfe\x00", b"[" * 50_000]
)
def test_bad_files_exit_with_2_and_are_named(pbf, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    status, out, err = pbf("check", name)
    assert (status, out) == (2, "")
    assert name in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "nao_raise"], "nao_raise_hand"),
        (["train", "gridworld", "--seed", "-1"], "seed"),
        (["train", "gridworld", "--robot", "qi://127.0.0.1"], "Valid choices: sim"),
        (["train", "gridworld", "--rules", "none.rules"], "none.rules: no such file"),
        (["play", "."], "not a session"),
        (["bench", "chess"], "gridworld"),
    ],
)
def test_bad_arguments_exit_with_2_before_anything_is_made(pbf, tmp_path, arguments, cause):
    status, _, err = pbf(*arguments)
    assert status == 2
    assert cause in err
    assert not list(tmp_path.iterdir())


def test_a_study_writes_json_and_a_plot(pbf, tmp_path):
    status, out, _ = pbf("bench", "gridworld", "--quick", "--seeds", "1", "--jobs", "1", "--json")
    assert status == 0
    assert [row["method"] for row in json.loads(out)["rows"]] == ["ours", "random queries", "paper, M_A 0.05"]
    assert {path.name for path in (tmp_path / "results").iterdir()} == {"gridworld.json", "gridworld.png"}


def test_a_session_is_drawn_as_a_gif(pbf, tmp_path):
    with Trainer("gridworld", "session") as trainer:
        trainer.ask()
        trainer.tell("better")
    assert pbf("animate", "session", "--output", "out.gif")[0] == 0
    with Image.open(tmp_path / "out.gif") as picture:
        assert picture.n_frames >= 4
