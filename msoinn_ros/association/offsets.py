"""Measure by how much one modality's stamps run behind another's."""

from collections import deque
from statistics import median_low

from msoinn_ros.stamps import SECOND

LARGEST_OFFSET = SECOND * 5 // 4  # a second, and the time that a frame takes to be described

_ORDINARY_DELAY = SECOND * 3 // 10
_LEAST_SPAN, _SPAN = SECOND * 4 // 5, 3 * SECOND


class StampOffset:
    """Compares the stamps of inputs that arrive together. Times are in nanoseconds.

    `measured` is what the cue's stamps have typically lacked in the last three seconds. `shift` is
    what to add to them: nothing for an ordinary delay, nor for an offset too large to be trusted.
    """

    def __init__(self) -> None:
        self._lags: deque[tuple[int, int]] = deque()
        self._cue = self._target = 0
        self.measured = 0

    @property
    def shift(self) -> int:
        return self.measured if _ORDINARY_DELAY < abs(self.measured) <= LARGEST_OFFSET else 0

    def add(self, cue: int, target: int) -> None:
        """Take in a cue's stamp, and the target's latest one at its arrival."""
        if cue <= self._cue or target == self._target:  # a correction, or a silent target
            return
        self._cue, self._target = cue, target
        self._lags.append((cue, target - cue))
        while cue - self._lags[0][0] > _SPAN:
            self._lags.popleft()
        if cue - self._lags[0][0] >= _LEAST_SPAN:
            self.measured = median_low([lag for _, lag in self._lags])
