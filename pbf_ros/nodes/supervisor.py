"""Whether the robot may move: start, stop, and the optimizer's heartbeat."""

import json
import threading
from itertools import count
from typing import Any

from std_srvs.srv import Trigger

from pbf_ros.msg import RobotState
from pbf_ros.srv import Allow

from ..errors import Halted, InputError
from ..robots.base import Robot
from ..verdicts import STARTED, STOPPED
from .base import LATCHED, PbfNode, say, wait_until
from .settings import OPTIMIZER

OPERATOR = "stopped by the operator"
LOST = "the optimizer's heartbeat was lost"


class Supervisor:
    """Starts and stops the robot, and tells the other nodes. A stop depends on no other node."""

    def __init__(self, node: PbfNode, robot: Robot) -> None:
        self._node, self._robot, self._lock = node, robot, threading.RLock()
        self._identity = json.dumps(robot.plant.identity())
        self._epoch, self._sequence, self._published = 0, count(), (-1, "")
        self._optimizer, self._heard = "", False
        self._publisher = node.create_publisher(RobotState, node.linked("robot_state"), LATCHED)
        node.create_service(Trigger, "start", lambda _, reply: self._reply(reply, True))
        node.create_service(Trigger, "stop", lambda _, reply: self._reply(reply, False))
        node.create_service(Allow, node.linked("allow"), self._on_allow)
        node.presence.on_tick.append(self._watch)
        self.state()

    def state(self) -> RobotState:
        """The state now, which is also published if it has changed."""
        with self._lock:
            state = RobotState(
                instance=self._node.presence.instance,
                sequence=next(self._sequence),
                epoch=self._epoch,
                halted=self._robot.halted,
                real=bool(self._robot.real),
                identity=self._identity,
            )
            if self._published != (state.epoch, state.halted):
                self._published = state.epoch, state.halted
                self._publisher.publish(state)
            return state

    def stop(self, reason: str = OPERATOR) -> None:
        self._robot.stop(reason)
        with self._lock:
            self._epoch += 1
            self.state()

    def resume(self, reason: str) -> None:
        """A simulator that stopped only for `reason` goes on. A real robot waits for the operator."""
        if not self._robot.real and self._robot.halted == reason:
            self._robot.start()

    def interrupt(self, reason: str) -> None:
        """Stop for a passing cause, without letting `resume` undo an operator's stop."""
        self.stop(reason if self._robot.real else self._robot.halted or reason)

    def admit(self, epoch: int) -> None:
        """Raise `Halted` unless a goal that was sent in `epoch` may move the robot."""
        # A first goal can overtake the first heartbeat.
        if not wait_until(lambda: self._heard, self._node.settings.link_timeout):
            raise Halted(LOST)
        if epoch != self._epoch:
            raise Halted(self._robot.halted or "the robot was stopped")

    def _watch(self) -> None:
        peer = self._node.presence.peer(OPTIMIZER)
        replaced = peer is not None and self._optimizer not in ("", peer.instance)
        if self._heard and (peer is None or replaced):
            self.interrupt(LOST)
            if self._node.settings.nodes == "robot":
                say(f"Halted: {LOST}.")
        if peer is not None:
            self.resume(self._robot.halted if replaced else LOST)
            self._optimizer = peer.instance
        self._heard = peer is not None
        self.state()

    def _reply(self, reply: Any, allow: bool, reason: str = OPERATOR) -> Any:
        try:
            self._robot.start() if allow else self.stop(reason)
        except (Halted, InputError) as error:
            reply.message = f"Refused: {error}"
        else:
            reply.success = True
            reply.message = STARTED if allow else STOPPED
        self.state()
        return reply

    def _on_allow(self, request: Any, reply: Any) -> Any:
        self._reply(reply, request.allow, request.reason).state = self.state()
        return reply
