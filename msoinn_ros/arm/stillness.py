"""Find the holds in a stream of poses, from positions alone."""

from typing import NamedTuple

import numpy as np

from msoinn_ros.joint_space import JointSpace

_STILL_LENGTH = 0.0015  # m; a resting lift can read a millimetre up or down


class Hold(NamedTuple):
    start: int
    smoothed: np.ndarray  # the latest pose, in the same turn as the hold's first


class HoldTracker:
    """A hold lasts while every joint stays within a band of `stillness` radians, or 1.5 mm.

    The band is that of the whole hold, so neither a slow move nor the tail of a fast one passes
    for stillness. A gap of `longest_gap` nanoseconds also ends it.
    """

    def __init__(self, space: JointSpace, stillness: float, longest_gap: int) -> None:
        self._space, self._longest_gap = space, longest_gap
        self._band = np.where(space.slides, _STILL_LENGTH, stillness)
        self._start = self._last = -longest_gap
        self._low = self._high = np.zeros_like(self._band)

    def follow(self, stamp: int, vector: np.ndarray, thing: int = 0) -> Hold:
        """Return the hold so far. An arm is always the same `thing`, so that counts for nothing."""
        pose = self._space.align(vector, self._low)
        low, high = np.minimum(self._low, pose), np.maximum(self._high, pose)
        if not 0 < stamp - self._last < self._longest_gap or (high - low > self._band).any():
            self._start, pose, low, high = stamp, vector, vector, vector
        self._last, self._low, self._high = stamp, low, high
        return Hold(self._start, pose)
