"""A model of joint_trajectory_controller on an arm that follows it exactly."""

from collections.abc import Collection, Sequence

import numpy as np

from msoinn_ros.joint_space import JointSpace
from msoinn_ros.motion.legs import Command, cubic

_STOPPED = np.finfo(np.float32).eps


class TrajectoryController:
    """Each command replaces the last, and starts from the measured position and velocity.

    While `active` is false, commands are dropped in silence. `slider` scales time, from 0 to 1.
    With `from_setpoint`, commands start from the planned velocity, as in Lyrical's controller.
    `position` and `velocity` are shaped (joints,), in rad or m and per second.
    """

    def __init__(self, names: Sequence[str], continuous: Collection[str] = ()) -> None:
        self.names, self.active, self.slider = list(names), True, 1.0
        self.from_setpoint = False
        self._space = JointSpace(names, continuous, ())
        self.place(np.zeros(len(names)))

    @property
    def destination(self) -> np.ndarray:
        """The pose in which it will come to rest."""
        path = self._path
        return self.position if path is None else path[1][-1]

    def place(self, pose: Sequence[float] | np.ndarray) -> None:
        """Put the arm at rest in a pose, as a hand does in a driver's free-drive mode."""
        self.position, self.velocity = np.array(pose, float), np.zeros(len(pose))
        self._path: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None
        self._elapsed = 0.0

    def fault(self, command: Command) -> str:
        """Return why the real controller would reject a command, or "" if it would not."""
        if sorted(command.names) != sorted(self.names):
            return "its joints are not the controller's"
        if not len(command.times):
            return "it is empty"
        if np.any(np.diff(command.times) <= 0):
            return "its times do not increase"
        if np.any(np.abs(command.velocities[-1]) > _STOPPED):
            return "its last velocity is not zero"
        return ""

    def take(self, command: Command) -> None:
        if not self.active:
            return
        order = [command.names.index(name) for name in self.names]
        positions = command.positions[:, order]
        positions = positions + self._space.align(positions[0], self.position) - positions[0]
        self._elapsed = 0.0
        self._path = (
            np.array([0, *command.times]),
            np.vstack([self.position, positions]),
            np.vstack([self.velocity, command.velocities[:, order]]),
        )

    def step(self, seconds: float) -> None:
        if self._path is None or not self.active:
            self.place(self.position)
            return
        times, positions, velocities = self._path
        self._elapsed += seconds * self.slider
        end = int(np.searchsorted(times, self._elapsed, side="right"))
        if end == len(times):
            self.place(positions[-1])
            return
        states = (positions[end - 1], velocities[end - 1], positions[end], velocities[end])
        since, span = self._elapsed - times[end - 1], times[end] - times[end - 1]
        self.position, velocity = cubic(*states, span, since)
        self.velocity = velocity if self.from_setpoint else velocity * self.slider
