"""The manual's Python, task files, commands and links."""

import re
from pathlib import Path

import numpy as np
import pytest
import typer

from pbf_ros.bench.studies import STUDIES
from pbf_ros.cli.main import app
from pbf_ros.nodes.settings import INTERNAL, Settings
from pbf_ros.tasks.task import load_task

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(text):
    lines = (re.sub(r"\s+#.*", "", line).removeprefix("$ ") for line in text.splitlines())
    return [line for line in lines if re.search(r"(^|\s)pbf |^printf", line)]


def prepare(page, folder, reader):
    """What a page takes the reader to have already."""
    (folder / "examples").symlink_to(ROOT / "examples")
    if "log.csv" in page.read_text():
        torque = np.random.default_rng(0).normal(size=200)
        rows = np.column_stack([torque.cumsum().cumsum() / 1e4, torque.cumsum() / 100, np.roll(torque, -1)])
        np.savetxt(folder / "log.csv", rows, delimiter=",", header="position,velocity,torque", comments="")
    if "pbf report runs/wave" in page.read_text():
        reader.type("echo better | pbf train gridworld --session runs/wave")


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch, reader):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    prepare(page, tmp_path, reader)
    names = {}
    for language, text in blocks(page, "python|yaml|sh|bash|console"):
        if language == "python" and "import rclpy" not in text:  # test/nodes runs that against a launch.
            exec(compile(text, str(page), "exec"), names)
        elif language == "yaml" and "horizon:" in text:
            Path("example.yaml").write_text(text)
            assert load_task("example.yaml").horizon
        for line in commands(text) if language not in ("python", "yaml") else ():
            reader.type(line.replace(" --cluster HEAD:6379", ""))  # test/nodes has a real cluster.


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("study", STUDIES)
def test_every_study_is_listed(study):
    assert f"`{study}`" in (ROOT / "docs/benchmarks/README.md").read_text()


def test_the_reference_names_every_command_and_launch_argument():
    commands, ros = ((ROOT / "docs" / name).read_text() for name in ("commands.md", "ros.md"))
    assert [name for name in typer.main.get_command(app).commands if f"`pbf {name} " not in commands] == []
    assert [name for name in Settings.model_fields if f"`{name}`" not in ros and name not in INTERNAL] == []
