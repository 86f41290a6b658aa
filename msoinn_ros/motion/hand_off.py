"""Leave a move to an external planner, and watch for the arm to arrive, or to come to rest."""

import math
from collections.abc import Callable

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.motion.legs import Command
from msoinn_ros.motion.path import Path
from msoinn_ros.motion.readings import Reading

_PLANNING = 15.0  # s for which the arm may rest short of its goal
_PASSED = 0.1  # rad; an arm that has come this near a via point has passed it
_REPEAT, _LEAST_TIME, _REST_HELD = 0.2, 1.0, 0.3  # s


class HandOff:
    """Times are seconds on the arm's clock."""

    def __init__(self, vertices: np.ndarray, now: float, limits: Limits, tolerance: float) -> None:
        self._path, self.limits, self._tolerance = Path(vertices, limits), limits, tolerance
        self.goal, self.is_over, self._moved_at = vertices[-1], False, now
        # A path may end where it began, so the arm must first have been to its far side.
        far = vertices[limits.space.distances(vertices, self.goal).argmax()]
        self._far: np.ndarray | None = far

    @property
    def command(self) -> Command:
        """The via points and the goal, timed as at the speed limit."""
        points = self._path.vertices[1:]
        return Command(self.limits.names, self._path.places[1:], points, np.zeros_like(points))

    def follow(self, reading: Reading, now: float) -> None:
        """Raise `Refusal` if the planner does not bring the arm there."""
        distance = self.limits.space.distance
        if self._far is not None and distance(reading.pose, self._far) <= _PASSED:
            self._far = None
        if not reading.at_rest:
            self._moved_at = now
        elif self._far is None and distance(reading.pose, self.goal) <= self._tolerance:
            self.is_over = True
        elif now - self._moved_at > _PLANNING:
            words = f"the planner has not moved the arm to its goal for {_PLANNING:g} s"
            raise Refusal(Reason.NOT_FOLLOWING, words)


class Halt:
    """Tells the planner to stop, again and again, until the arm is measured at rest."""

    def __init__(self, halt: Callable[[], None], now: float) -> None:
        self._halt, self.is_over = halt, False
        self._began = self._sent_at = now
        self._rested_at = math.inf
        halt()

    def follow(self, reading: Reading, now: float) -> None:
        self._began = min(self._began, now)  # time may have jumped back
        self._rested_at = min(self._rested_at, now) if reading.at_rest else math.inf
        self.is_over = now >= max(self._began + _LEAST_TIME, self._rested_at + _REST_HELD)
        if not self.is_over and abs(now - self._sent_at) >= _REPEAT:
            self._sent_at = now
            self._halt()
