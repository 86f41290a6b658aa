"""Time as every stage sees it: integer nanoseconds taken from message stamps."""

from collections import deque
from typing import Any

from msoinn_ros.errors import MsoinnError

SECOND = 1_000_000_000
JITTER = SECOND // 1000  # stamps that were meant to be a round time apart miss it by this much
JUMP = SECOND // 2  # a step back by more than this is a new timeline, not a late message

USE_ARRIVAL = "on one host, set associator.stamps=arrival"  # the remedy for stamps of any kind


def nanoseconds(seconds: float) -> int:
    return round(seconds * SECOND)


def stamp_of(message: Any, received: int) -> int:
    """Return the header's time, or `received` for a message with a zero stamp or no header."""
    if not hasattr(message, "header"):
        return received
    stamp = message.header.stamp
    return stamp.sec * SECOND + stamp.nanosec or received


class Pace:
    """Times a stream's messages, and thins them to one per `period` seconds.

    Late and repeated stamps are dropped. With `by_arrival`, headers are ignored.
    """

    _MOST_REPEATS = 200
    _SETBACK, _MOST_SETBACKS, _SETBACK_SPAN = SECOND // 4, 3, 3 * SECOND

    def __init__(self, period: float, by_arrival: bool = False) -> None:
        self._period, self._by_arrival = max(nanoseconds(period) - JITTER, 1), by_arrival
        self._last: int | None = None  # the stamp that was last admitted
        self._previous = (0, 0)  # the last message's stamp and time of arrival
        self._repeats = 0
        self._setbacks: deque[int] = deque(maxlen=self._MOST_SETBACKS)

    def admit(self, message: Any, received: int) -> int | None:
        """Return the message's time if it is due. Raise `MsoinnError` for unusable stamps."""
        stamp = received if self._by_arrival else stamp_of(message, received)
        (before, received_before), self._previous = self._previous, (stamp, received)
        self._repeats = self._repeats + 1 if stamp == self._last else 0
        if self._repeats > self._MOST_REPEATS:
            raise MsoinnError(
                f"the stamps do not advance: all are {stamp / SECOND:.3f} s; {USE_ARRIVAL}"
            )
        # One such stamp is a late message. If the next follows it, time has jumped back.
        is_setback = before - stamp > self._SETBACK and received >= received_before
        if is_setback:
            self._setbacks.append(received)
        is_full = len(self._setbacks) == self._MOST_SETBACKS
        if is_full and 0 <= received - self._setbacks[0] < self._SETBACK_SPAN:
            raise MsoinnError(f"the stamps jump about; {USE_ARRIVAL}")
        if is_setback or (self._last is not None and -JUMP <= stamp - self._last < self._period):
            return None
        self._last = stamp
        return stamp


class ArrivalClock:
    """The time of arrival, which no publisher's clock can upset, sped up for a fast replay.

    It gains whatever the stamps steadily gain on it, as when a bag is played too fast.
    """

    _LONGEST_STEP = SECOND // 5

    def __init__(self) -> None:
        self._gained = self._lead = 0

    def time(self, stamp: int, received: int) -> int:
        gain = stamp - received - self._lead
        if 0 < gain <= self._LONGEST_STEP:
            self._gained += gain
        if not -SECOND < gain <= 0:
            self._lead = stamp - received
        return received + self._gained
