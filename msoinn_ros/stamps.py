"""Time as every stage sees it: integer nanoseconds taken from message stamps."""

from typing import Any

from msoinn_ros.errors import MsoinnError

SECOND = 1_000_000_000
JITTER = SECOND // 1000  # stamps that were meant to be a round time apart miss it by this much
JUMP = SECOND // 2  # a step back by more than this is a new timeline, not a late message


def nanoseconds(seconds: float) -> int:
    return round(seconds * SECOND)


def stamp_of(message: Any, received: int) -> int:
    """Return the header's time, or `received` for a message with a zero stamp or no header."""
    if not hasattr(message, "header"):
        return received
    stamp = message.header.stamp
    return stamp.sec * SECOND + stamp.nanosec or received


class Pace:
    """Thins a stream to one input per `period` seconds, and drops late and repeated stamps."""

    _MOST_REPEATS = 200

    def __init__(self, period: float) -> None:
        self._period = max(nanoseconds(period) - JITTER, 1)
        self._last: int | None = None
        self._repeats = 0

    def admit(self, stamp: int) -> bool:
        self._repeats = self._repeats + 1 if stamp == self._last else 0
        if self._repeats > self._MOST_REPEATS:
            raise MsoinnError(f"the stamps do not advance: all are {stamp / SECOND:.3f} s")
        if self._last is not None and -JUMP <= stamp - self._last < self._period:
            return False
        self._last = stamp
        return True
