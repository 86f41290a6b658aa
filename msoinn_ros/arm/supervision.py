"""Watch a move, and name the way in which the arm fails to follow it."""

from collections import deque

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.arm.trajectory import Trajectory
from msoinn_ros.errors import MsoinnError
from msoinn_ros.stamps import SECOND

_STALL_SPAN = 0.3  # s, the least time over which progress is compared with the plan
_STALL_SHARE = 0.1  # of the planned progress; less is a stall


class Move:
    """One commanded trajectory, timed by the stamps of the joint states."""

    def __init__(
        self, trajectory: Trajectory, start: int, limits: Limits, settings: CommanderSettings
    ) -> None:
        self.trajectory, self.limits = trajectory, limits
        self._start, self._settings = start, settings
        self._trail: deque[tuple[float, np.ndarray, np.ndarray]] = deque()

    def planned(self, stamp: int) -> np.ndarray:
        """Return the planned position, velocity and acceleration."""
        return self.trajectory.states(np.array([(stamp - self._start) / SECOND]))[:, 0]

    def is_over(self, stamp: int, measured: np.ndarray) -> bool:
        """Tell whether the arm has arrived. Raise `MsoinnError` if it must be stopped."""
        elapsed, planned = (stamp - self._start) / SECOND, self.planned(stamp)[0]
        self._check_progress(elapsed, planned, measured)
        errors = self.limits.space.gaps(measured, planned)
        worst = self.limits.names[errors.argmax()]
        if errors.max() > self._settings.path_tolerance:
            raise MsoinnError(f"the arm strayed: {worst} left its path")
        if elapsed < self.trajectory.duration:
            return False
        if errors.max() <= self._settings.goal_tolerance:
            return True
        if elapsed > self.trajectory.duration + self._settings.goal_time:
            raise MsoinnError(f"the arm is late: {worst} has not reached the pose")
        return False

    def _check_progress(self, elapsed: float, planned: np.ndarray, measured: np.ndarray) -> None:
        self._trail.append((elapsed, planned, measured))
        while len(self._trail) > 1 and elapsed - self._trail[1][0] >= _STALL_SPAN:
            self._trail.popleft()
        then, planned_then, measured_then = self._trail[0]
        due = self.limits.space.gaps(planned, planned_then)
        made = self.limits.space.gaps(measured, measured_then)
        behind = self.limits.space.gaps(measured, planned) > self._settings.path_tolerance / 2
        stalled = behind & (made < _STALL_SHARE * due)
        if elapsed - then >= _STALL_SPAN and stalled.any():
            name = self.limits.names[stalled.argmax()]
            raise MsoinnError(f"the arm stalled: {name} is not following")
