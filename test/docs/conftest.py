"""Types the manual's commands. A stand-in takes a real robot's place, so nothing leaves this machine."""

import re
import shlex
import signal
import subprocess
from contextlib import ExitStack, closing

import pytest

from pbf_ros.bench import PBF
from pbf_ros.bench.ros_client import Client, Launched

#: What makes each command end by itself, soon.
UNATTENDED = {"train": " --fast --no-console", "play": " --fast", "bench": " --quick --jobs 1 --seeds 1"}


class Reader:
    def __init__(self, folder, stack):
        self._folder, self._stack, self._robots = folder, stack, {}

    def type(self, line):
        line = re.sub(r"^ROS_DOMAIN_ID=\d+ ", "", line).replace("0.0.0.0", "127.0.0.1")
        verb, *words = shlex.split(line.partition("pbf ")[2]) or [""]
        if verb == "standin":
            return self._stand_in(*words)
        if real := re.search(r"--robot ((\w+)\S*)", line):
            address = self._robots.get(real[2]) or self._stand_in(real[2], words[0], "--awake")
            line = line.replace(real[1], address) if real[2] == "qi" else line
        if verb == "launch":
            return self._launch(shlex.split(line)[2:], real=bool(real) or "--nodes" in words)
        said = self._run(line + UNATTENDED.get(verb, ""), "start\n" if real else "")
        assert not real or "Started." in said, said
        return None

    def _run(self, line, typed):
        script = f'pbf() {{ {shlex.join(PBF)} "$@"; }}; {line}'
        done = subprocess.run(
            ["bash", "-c", script], cwd=self._folder, input=typed, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        return done.stderr

    def _stand_in(self, kind, *words):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([*PBF, "standin", kind, *words, "--port", "0"], cwd=self._folder, **pipes)
        self._stack.enter_context(process)
        self._stack.callback(process.send_signal, signal.SIGTERM)
        self._robots[kind] = process.stdout.readline().strip()
        assert self._robots[kind].startswith(kind)
        return self._robots[kind]

    def _launch(self, words, real):
        """Go as far as the first query or, on a real robot, an accepted start. Then finish."""
        half = words[words.index("--nodes") + 1] if "--nodes" in words else ""
        log = self._folder / f"launch{half}.log"
        launched = Launched(log, *words, "--fast", "--console-port", 0, cwd=self._folder)
        self._stack.enter_context(closing(launched))
        if half == "robot":  # It waits for the learner, on the next line.
            return
        with closing(Client(launched)) as client:
            client.connect("finish")
            client.until(lambda: client.call("start").success) if real else client.next_query()
            assert client.call("finish").success
        assert launched.wait() == 0, launched.output


@pytest.fixture
def reader(tmp_path):
    with ExitStack() as stack:
        yield Reader(tmp_path, stack)
