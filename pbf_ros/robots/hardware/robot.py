"""A real robot: it begins halted, and is watched for as long as it may move."""

import threading
import time

import numpy as np

from ...errors import Halted
from ...kernels import Array, flat
from ..arm.balance import SWAY, BalanceGuard
from ..arm.guard import Guard
from ..arm.motion import PEAK, PERIOD, Motion
from ..arm.plant import ArmPlant
from ..arm.robot import ArmRobot
from .driver import Driver
from .health import Health
from .touch import Gestures
from .tracking import Tracking
from .watchdog import Watchdog

#: Seconds to wait for a robot to be heard when connecting. It may still appear later.
PATIENCE = 8.0
#: Seconds in which a trajectory controller brings the arm to rest.
BRAKING = 0.1
#: A joint's tolerance lies between these, in radians.
TOLERANCES = (0.02, 0.1)
#: A joint that is not ours has moved if it reads this many radians from where it was.
MOVED = 0.02


class RealArm(ArmRobot):
    """Follows checked lines through a driver. Joints that the task does not need stay where they are."""

    real = True

    def __init__(self, plant: ArmPlant, driver: Driver) -> None:
        super().__init__(plant)
        self.driver, self.health, self._settings = driver, Health(plant, driver), plant.spec.hardware
        self._driven = plant.layout.driven
        levers = self.guard.levers.max(axis=0)[self._driven] + 1e-9
        tolerances = np.clip(self._settings.tolerance / levers, *TOLERANCES)
        self._tolerances = np.where(plant.tree.slides[self._driven], self._settings.tolerance, tolerances)
        gestures = Gestures(self._settings.touch)
        driver.on_touch = gestures.press
        self._commanding, self._closed = threading.RLock(), threading.Event()
        self._tracking: Tracking | None = None
        self.watchdog = Watchdog(self, self.health, gestures, self._commanding)
        self.stop("a real robot does not move until the operator starts it")
        deadline = time.monotonic() + PATIENCE
        while self.health.silent() and time.monotonic() < deadline:
            time.sleep(PERIOD)
        threading.Thread(target=self.watchdog.watch_until, args=(self._closed,), daemon=True).start()

    def start(self) -> None:
        with self._commanding:
            if not self.halted:
                return
            if problems := ["the robot is closed"] if self._closed.is_set() else self.health.preflight():
                self._reason = "; ".join(problems)
                raise Halted(self._reason)
            self.watchdog.cooling = False
            super().start()

    def stop(self, reason: str = "stopped by the operator") -> None:
        with self._commanding:
            super().stop(reason)
            tracking, self._tracking = self._tracking, None
            self.watchdog.cooling = self.watchdog.awake = False
            if tracking:
                self._send(tracking.here(*self._samples()), BRAKING, tracking.motion)

    def reset(self, state: Array, seed: int) -> Array:
        self._prepare()
        if (abs(self._samples()[0] - self.commanded[self._driven]) > self._tolerances).any():
            self._adopt()
        # Exploration goes on from where it was measured last. Commanding that pose would add its sag again.
        held = np.array_equal(
            self._pose(self.plant.layout.state(self.commanded), self.guard.rest), self.commanded
        )
        if (
            held
            and (abs(state - self._measure()) < MOVED).all()
            and not np.array_equal(state, self.plant.start)
        ):
            return self._measure()
        return super().reset(state, seed)

    def step(self, action: Array) -> Array:
        self._prepare()
        return super().step(action)

    def joints(self) -> dict[str, float]:
        return {name: sample[0] for name, sample in self.driver.samples.copy().items()}

    def say(self, text: str) -> None:
        self.driver.say(text)

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            super().close()
            self.driver.close()

    def _prepare(self) -> None:
        """After a start, wake the robot and go on from where it is. Keep up with the other joints too."""
        self.pause()
        if not self.watchdog.awake:
            try:
                self.driver.wake(self._settings.stiffness, self.pause)
            except Halted as error:
                if not self.halted:
                    self.stop(str(error))
                raise
            woken = time.monotonic() + BRAKING
            while self._samples()[1].min() < woken:
                self.pause(PERIOD)
            self._adopt()
            self.watchdog.awake = not self.halted
        elif np.delete(abs(self._measured_pose() - self.commanded), self._driven).max(initial=0) > MOVED:
            self._adopt()

    def _adopt(self) -> None:
        layout, self.commanded = self.plant.layout, self._measured_pose()
        rest = self.commanded.copy()
        rest[self._driven] = self.plant.guard.rest[self._driven]
        guard = BalanceGuard if layout.feet else Guard
        self.guard = guard(self.plant.tree, layout.hand, rest, layout.columns, layout.around)
        self._begin_trail()  # The way back was checked for other surroundings, or ended somewhere else.

    def _samples(self) -> Array:
        """(2, driven): positions, and when each was heard."""
        return np.array([self.driver.samples[name] for name in self.driver.joints]).T

    def _measured_pose(self) -> Array:
        heard, usual = self.joints(), zip(self.plant.tree.motors, self.plant.layout.rest, strict=True)
        return np.array([heard.get(name, rest) for name, rest in usual])

    def _measure(self) -> Array:
        state = self.plant.layout.state(self._measured_pose())
        return flat(state, self.driver.tilt or ()) if self.plant.layout.feet else state

    def _seconds(self, start: Array, end: Array) -> float:
        metres = self.guard.sweep(start, end)
        steady = np.sqrt(6 * metres / SWAY) if self.plant.layout.feet else 0.0  # A cubic's top acceleration.
        return max(super()._seconds(start, end), PEAK * metres / self._settings.speed, steady)

    def _follow(self, motion: Motion) -> None:
        tracking = Tracking(motion, self._driven, self._tolerances, self._settings.lag, self.driver.streams)
        try:
            with self._commanding:
                self._still(None)
                self._tracking = tracking
                if not self.driver.streams:
                    self._send(motion.end, motion.seconds, motion)
            while not self._tick(tracking):
                self.pause(PERIOD)
        except BaseException:  # Ctrl-C and our own faults too: nothing leaves the robot moving.
            if self._tracking is tracking:
                self.stop("interrupted")
            raise

    def _tick(self, tracking: Tracking) -> bool:
        """Check, and send the next set point. Returns whether the motion is complete."""
        with self._commanding:
            samples = self._samples()
            if stray := tracking.stray(*samples):
                self._still(tracking)
                self.stop(
                    f"{self.driver.joints[stray[0]]} does not follow: it is {stray[1]:.2f} off its path. "
                    "Look for something in its way, a limp motor or an inactive controller"
                )
            self._still(tracking)
            if (point := tracking.tick()) is not None and self.driver.streams:
                self._send(point, PERIOD, tracking.motion)
            if arrived := tracking.arrived(*samples):
                self._tracking = None
            return arrived

    def _still(self, tracking: Tracking | None) -> None:
        """Raise if there has been a stop, even one that a start has followed already."""
        if self.halted or not self.watchdog.awake or self._tracking is not tracking:
            raise Halted(self._reason)

    def _send(self, pose: Array, seconds: float, motion: Motion) -> None:
        speeds = PEAK * abs(motion.end - motion.start) / motion.seconds
        share = max(float((speeds / self.plant.tree.velocities).max()), 0.01)
        self.driver.send(dict(zip(self.plant.tree.motors, pose.tolist(), strict=True)), seconds, share)
