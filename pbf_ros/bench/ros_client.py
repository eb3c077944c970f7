"""`pbf launch` as another program sees it, for the benchmark and the tests."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

import numpy as np
import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_srvs.srv import Trigger

from pbf_ros.msg import Query

from ..kernels import Array
from ..nodes.claims import private_domain
from . import PBF

T = TypeVar("T")

#: Generous: a first run compiles its kernels, and the machine may be busy.
DEADLINE = 180.0
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@contextmanager
def on_private_domain() -> Iterator[None]:
    """Keep the nodes started here on this machine, and away from every other node."""
    with (
        private_domain() as domain,
        patch.dict(os.environ, ROS_DOMAIN_ID=str(domain), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST"),
    ):
        yield


def signals(demonstration: Any) -> dict[str, Array]:
    return {signal.name: np.array(signal.values) for signal in demonstration.signals}


class Launched:
    """A running launch, with its output in `log`.

    Args:
        prefix: Put before the command, such as `ip netns exec NAME`.
    """

    def __init__(self, log: Path, *arguments: object, prefix: Sequence[str] = (), **popen: Any) -> None:
        self.log = log
        command = [*prefix, *PBF, "launch", *map(str, arguments)]
        popen = {"stdin": subprocess.DEVNULL, "start_new_session": True, **popen}
        with log.open("wb") as file:
            self.process = subprocess.Popen(command, stdout=file, stderr=file, **popen)

    @property
    def output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def nodes(self) -> dict[str, psutil.Process]:
        commands = ((child, child.cmdline()) for child in psutil.Process(self.process.pid).children())
        return {
            words[words.index("pbf_ros.nodes") + 1]: child
            for child, words in commands
            if "pbf_ros.nodes" in words
        }

    def wait(self) -> int:
        return self.process.wait(DEADLINE)

    def close(self) -> None:
        """End it as Ctrl-C does, and then by force."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Client:
    """An operator that knows only the query topic and the Trigger services.

    Args:
        launched: Waiting fails at once when this ends.
    """

    def __init__(self, launched: Launched | None = None, namespace: str = "/pbf") -> None:
        self._launched, self._context = launched, rclpy.Context()
        self._context.init(args=[])
        self.node = rclpy.create_node("operator", namespace=namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._services: dict[str, Any] = {}
        self.queries = self.listen(Query, "query", LATCHED)

    def listen(self, kind: Any, topic: str, qos: Any = 10) -> list[Any]:
        """A list that grows by each message, while the client waits for anything."""
        messages: list[Any] = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def until(self, condition: Callable[[], T]) -> T:
        deadline = time.monotonic() + DEADLINE
        while not (outcome := condition()):
            if self._launched and self._launched.process.poll() is not None:
                deadline = min(deadline, time.monotonic() + 2)
            if time.monotonic() > deadline:
                raise TimeoutError(self._launched.output if self._launched else "nothing came")
            self._executor.spin_once(0.02)
        return outcome

    def wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def next_query(self) -> Any:
        self.until(lambda: self.queries)
        return self.queries.pop(0)

    def connect(self, name: str, kind: Any = Trigger) -> Any:
        if name not in self._services:
            self._services[name] = self.node.create_client(kind, name)
            self.until(self._services[name].service_is_ready)
        return self._services[name]

    def send(self, name: str, kind: Any = Trigger, **fields: Any) -> Any:
        """Call a service without waiting for its reply."""
        return self.connect(name, kind).call_async(kind.Request(**fields))

    def reply(self, future: Any) -> Any:
        self.until(future.done)
        return future.result()

    def call(self, name: str, kind: Any = Trigger, **fields: Any) -> Any:
        return self.reply(self.send(name, kind, **fields))

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()


@contextmanager
def fast_launch(task: str, seed: int, folder: Path) -> Iterator[tuple[Launched, Client]]:
    """`pbf launch --fast`, with its session and log in `folder`, and a client of it."""
    arguments = (task, "--fast", "--console-port", 0, "--seed", seed, "--session", folder / "ros")
    with closing(Launched(folder / "log", *arguments)) as launched, closing(Client(launched)) as client:
        yield launched, client
