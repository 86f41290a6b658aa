"""Tell the joint readings that an arm can have made from those that it cannot."""

import math
from collections import deque
from enum import Enum

from msoinn_ros.arm.description import Joint
from msoinn_ros.stamps import SECOND

# The step that noise may make, and the speed and acceleration that a hand may give a joint.
_TURNING, _SLIDING = (0.03, math.tau, 100.0), (0.003, 1.0, 10.0)  # in rad or m, and seconds
_SLOWEST_UPDATE = SECOND // 30  # a driver may repeat a value for this long, and then catch up
_JUMP_LASTS, _ZEROS_LAST = SECOND // 4, SECOND * 3 // 4  # before they are believed
_REVERSALS, _REVERSAL_SPAN = 5, SECOND * 7 // 10  # more often than an arm can be shaken
_CONTRADICTION_LASTS = SECOND


class Doubt(Enum):
    """Why a reading is not believed."""

    JUMP = "jump"
    CONTRADICTION = "contradiction"


class ReadingJudge:
    """Judges the successive readings of one joint. Times are of arrival, in nanoseconds.

    A reading that the joint cannot have reached is doubted. If the readings then stay there, for
    as long as the way would take, they are believed again: a simulation was reset, or the doubted
    ones were right. Readings that keep leaping to and fro come from two sources, and none of them
    is believed until a second after that has ended.
    """

    def __init__(self, joint: Joint, position: float, now: int) -> None:
        self.describe(joint)
        self._believed = self._latest = position
        self._believed_at = self._latest_at = now
        self._steady_since = -math.inf  # the last time that two successive readings disagreed
        self._direction, self._leapt_at = 0.0, -math.inf
        self._reversals: deque[int] = deque(maxlen=_REVERSALS)
        self._contradicted_at = -math.inf

    def describe(self, joint: Joint) -> None:
        self._turns = joint.kind != "prismatic"
        self._noise, by_hand, self._acceleration = _TURNING if self._turns else _SLIDING
        self._speed = max(by_hand, joint.speed if math.isfinite(joint.speed) else 0) / SECOND

    def judge(self, position: float, now: int, all_zero: bool) -> Doubt | None:
        """`all_zero` says that the whole message is zeros, which is what a faulty driver sends."""
        step = self._way(self._latest, position)
        if abs(step) > self._noise:
            self._note_leap(step, now, all_zero)
        is_doubted = self._latest != self._believed or self._steady_since == now
        self._latest, self._latest_at = position, now

        way = abs(self._way(self._believed, position))
        if way > self._noise:
            elapsed = abs(now - self._believed_at)
            if way > self._reach(elapsed):
                return self._doubt(now) or Doubt.JUMP
            needed = _ZEROS_LAST if all_zero else _JUMP_LASTS
            has_returned = not all_zero and way < abs(step)
            is_suspect = all_zero or (is_doubted and not has_returned)
            if is_suspect and abs(now - self._steady_since) < needed:
                return self._doubt(now) or Doubt.JUMP
        self._believed, self._believed_at = position, now
        return self._doubt(now)

    def _note_leap(self, step: float, now: int, all_zero: bool) -> None:
        elapsed = abs(now - self._latest_at)
        reach = self._reach(elapsed)
        if abs(now - self._leapt_at) > _JUMP_LASTS:  # it was slow, and has had to speed up
            seconds = max(elapsed, _SLOWEST_UPDATE) / SECOND
            reach = min(reach, self._noise + self._acceleration * seconds**2 / 2)
        if all_zero or abs(step) > reach:
            self._steady_since = now
        if step * self._direction < 0:
            self._reversals.append(now)
            first = self._reversals[0]
            if len(self._reversals) == _REVERSALS and 0 <= now - first <= _REVERSAL_SPAN:
                self._contradicted_at = now
        self._direction, self._leapt_at = step, now

    def _doubt(self, now: int) -> Doubt | None:
        is_recent = 0 <= now - self._contradicted_at < _CONTRADICTION_LASTS
        return Doubt.CONTRADICTION if is_recent else None

    def _reach(self, elapsed: int) -> float:
        return self._noise + self._speed * max(elapsed, _SLOWEST_UPDATE)

    def _way(self, start: float, end: float) -> float:
        return math.remainder(end - start, math.tau) if self._turns else end - start
