import os
import resource
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pbf_ros as pbf
from pbf_ros.bench import PBF
from pbf_ros.session.ledger import Ledger
from pbf_ros.session.opening import TASK_COPY, Session
from pbf_ros.session.records import Shown
from pbf_ros.session.store import FILE, Store
from pbf_ros.tasks.task import load_task


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with pbf.Trainer("gridworld", folder, seed=4) as trainer:
        for verdict in ("better", "worse"):
            trainer.ask()
            trainer.tell(verdict)
        trainer.ask()
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return Path(shutil.copytree(original, tmp_path / "a séance #1?"))


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["pose", "better", "skip", "undo", "mark", "correct"]), max_size=14))
def test_the_disk_always_holds_what_a_plain_list_would(steps):
    task, verdicts = load_task("gridworld"), []
    run = pbf.Demonstration(task.plant.signals, np.zeros((9, 2)), np.zeros(2), np.zeros((9, 1)), 0.02)
    with tempfile.TemporaryDirectory() as name, closing(Session(name, task)) as store:
        store.database.read("PRAGMA synchronous = OFF")
        ledger = Ledger(store)
        for step in steps:
            with suppress(pbf.InputError):
                if step == "pose" and not ledger.query:
                    ledger.pose((None, store.history), Shown(run, {}, 0), Shown(run, {}, 0), [])
                elif step in ("better", "skip"):
                    verdicts.append(ledger.tell(step, None).verdict)
                elif step == "undo" and isinstance(ledger.undo(), pbf.Answer):
                    verdicts.pop()
                elif step == "mark":
                    ledger.mark("best", 0, 1 + len(verdicts) % 9, "good", None)
                elif step == "correct":
                    verdicts[0] = ledger.correct(1, "same").verdict
        with closing(Store(Path(name))) as reopened:
            assert reopened.history == store.history
            assert [asked.verdict for asked in reopened.history if asked.verdict] == verdicts


def test_a_full_disk_refuses_the_answer_and_keeps_the_query(folder):
    with pbf.Trainer("gridworld", folder) as trainer:
        query = trainer.ask()
        with full_disk(), pytest.raises(OSError, match="disk has room"):
            trainer.tell("better")
        assert (len(trainer.answers), trainer.ask()) == (2, query)
        trainer.tell("worse")
    with closing(Store(folder)) as store:
        assert [asked.verdict for asked in store.history] == ["better", "worse", "worse"]


def test_a_read_only_folder_refuses_the_answer_and_can_still_be_read(original):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(original, name, dirs_exist_ok=True))
        with closing(Session(folder, load_task("gridworld"))) as store:
            user = os.geteuid()
            folder.chmod(0o555)
            os.seteuid(user or 65534)  # Root could write anyway.
            try:
                with pytest.raises(pbf.InputError, match="folder is writable"):
                    Ledger(store).tell("better", None)
                with closing(Store(folder)) as reader:
                    assert reader.history == store.history
            finally:
                os.seteuid(user)
                folder.chmod(0o755)
            assert store.history[-1].verdict is None


def test_a_second_process_is_refused_until_the_first_closes(folder):
    command = [*PBF, "train", "gridworld", "--session", folder]
    with pbf.Trainer("gridworld", folder):
        refused = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        with pytest.raises(pbf.InputError, match="already open"):
            pbf.Trainer("gridworld", folder)
    assert (refused.returncode, "already open" in refused.stderr) == (2, True)
    with pbf.Trainer("gridworld", folder) as trainer:
        assert len(trainer.answers) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"not a database" * 99,
        lambda data: data[:8192] + bytes(4096) + data[12288:],
        lambda data: data.replace(np.float64(3).tobytes(), np.float64(1).tobytes()),
        lambda data: data.replace(b"worse", b"wxrse"),
        lambda data: data.replace(b'{"name": "gridworld"', b'["name": "gridworld"'),
    ],
    ids=["empty", "cut", "other", "blank page", "changed number", "changed verdict", "changed settings"],
)
def test_a_damaged_database_is_reported_and_left_as_it_is(folder, damage):
    damaged = damage((folder / FILE).read_bytes())
    (folder / FILE).write_bytes(damaged)
    with pytest.raises(pbf.InputError, match=f"{FILE}: damaged"), pbf.Trainer("gridworld", folder) as trainer:
        trainer.ask()
    assert (folder / FILE).read_bytes() == damaged


def test_a_newer_format_is_refused(folder):
    with closing(sqlite3.connect(folder / FILE)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(pbf.InputError, match=r"format version 2.*Upgrade"):
        pbf.Trainer("gridworld", folder)


def test_resuming_names_what_has_changed(folder):
    task = load_task("gridworld")
    with pytest.raises(pbf.InputError, match="horizon was 300 and is now 200"):
        pbf.Trainer(task.changed(horizon=200), folder)
    with pytest.raises(pbf.InputError, match="seed was 4 and is now 0"):
        pbf.Trainer(task, folder, seed=0)
    for same in (task.changed(description="Reworded."), folder / TASK_COPY):
        with pbf.Trainer(same, folder) as trainer:
            assert (trainer.seed, len(trainer.answers)) == (4, 2)


def test_resuming_notices_a_changed_urdf(tmp_path):
    from pbf_ros.resources import share

    task, text = load_task("nao_reach"), (share() / "sim" / "nao.urdf").read_text()
    robot = task.to_dict()["file"]["robot"] | {"urdf": str(tmp_path / "nao.urdf")}
    (tmp_path / "nao.urdf").write_text(text)
    pbf.Trainer(task.changed(robot=robot), tmp_path / "session").close()
    (tmp_path / "nao.urdf").write_text(text.replace("0.105 ", "0.125 "))
    with pytest.raises(pbf.InputError, match="cannot resume"):
        pbf.Trainer(task.changed(robot=robot), tmp_path / "session")
