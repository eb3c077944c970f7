"""The watch over a real robot's health and touch sensors, in a thread of its own."""

import threading
from contextlib import AbstractContextManager

from ..arm.motion import PERIOD
from ..base import Robot
from .health import Health
from .touch import Gestures


class Watchdog:
    """Halts `robot` on a fault, pauses it while it is hot, and passes on what a touch means.

    Args:
        commanding: The lock that the robot starts, stops and sends commands under.

    Attributes:
        awake: Whether the motors should be stiff. The robot keeps it up to date.
        cooling: Whether the halt in force ends by itself. The robot clears it at each start and stop.
    """

    def __init__(
        self, robot: Robot, health: Health, gestures: Gestures, commanding: AbstractContextManager[object]
    ) -> None:
        self._robot, self._health, self._gestures, self._commanding = robot, health, gestures, commanding
        self.awake = self.cooling = False

    def watch_until(self, closed: threading.Event) -> None:
        while not closed.wait(PERIOD / 2):
            try:
                with self._commanding:
                    self.inspect()
                self._obey(self._gestures.take())
            except Exception as error:
                self._robot.stop(f"the safety checks failed: {error!r}")

    def inspect(self) -> None:
        robot = self._robot
        if robot.halted and not self.cooling:
            return
        if fault := self._health.fault(self.awake):
            robot.stop(fault)
        elif hot := self._health.hot():
            robot.stop(f"paused for {hot}. It goes on by itself when they have cooled")
            self.cooling = True
        elif self.cooling and not self._health.preflight():
            robot.say("I have cooled down, and will move again.")
            robot.start()

    def _obey(self, command: str) -> None:
        if command == "stop":
            self._robot.stop("stopped by a hand on the robot's head")
        elif command != "nothing" and self._robot.on_command:
            # An answer is written to disk before it returns, and the watch must not wait for that.
            threading.Thread(target=self._robot.on_command, args=(command,), daemon=True).start()
