"""Merge the joint states of several publishers into one stream of whole poses."""

import math
from collections.abc import Sequence

from msoinn_ros.errors import MsoinnError
from msoinn_ros.stamps import nanoseconds

_HALF_TURN = math.pi + 0.01  # a wrapped joint never reads more
_WRAP = math.tau - 0.5  # no joint really moves this far between two messages
_MISSED_MESSAGES = 3


class JointMerger:
    """Keeps each joint's latest position, by name.

    Publishers may differ in rate and clock, so only the messages that carry one joint, the lead,
    give a pose and its stamp. With no `joints`, every joint that keeps reporting is included,
    and only those that are `needed` must.
    """

    def __init__(self, joints: Sequence[str], timeout: float, needed: Sequence[str] = ()) -> None:
        self._needed = tuple(dict.fromkeys([*joints, *needed]))
        self._joints, self._timeout = tuple(joints), nanoseconds(timeout)
        self._positions: dict[str, float] = {}
        self._heard: dict[str, int] = {}  # when each joint last had a finite position
        self._interval: dict[str, int] = {}  # and how long before that
        self._lead = joints[0] if joints else ""
        self._lead_company = 0
        self._first: int | None = None
        self.wrapping: set[str] = set()  # joints that were seen to jump between pi and -pi

    def merge(self, received: int, names: Sequence[str], positions: Sequence[float]) -> bool:
        """Take in one message, and tell whether it is one that gives a pose."""
        if len(positions) != len(names):
            if len(positions) == 0:  # a publisher of velocities or efforts alone
                return False
            raise MsoinnError(f"a JointState has {len(names)} names but {len(positions)} positions")
        if self._first is None or received < self._first:
            self._first = received
        for name, position in zip(names, positions, strict=True):
            previous = self._positions.get(name, position)
            if abs(position - previous) > _WRAP and max(abs(position), abs(previous)) < _HALF_TURN:
                self.wrapping.add(name)
            self._positions[name] = position
            if math.isfinite(position):
                self._interval[name] = received - self._heard.get(name, received)
                self._heard[name] = received

        if not self._joints:
            self._elect_lead(names, received)
        return self._lead in names or not self._is_fresh(self._lead, received)

    def _elect_lead(self, names: Sequence[str], now: int) -> None:
        """Follow the publisher with the most joints, which is the arm rather than its gripper."""
        if len(names) > self._lead_company or not self._is_fresh(self._lead, now):
            fresh = [name for name in names if self._is_fresh(name, now)]
            if fresh:
                self._lead, self._lead_company = min(fresh), len(names)

    def pose(self, now: int) -> dict[str, float] | None:
        """Return every joint's latest position, or None while one is not known."""
        fresh = sorted(name for name in self._heard if self._is_fresh(name, now))
        missing = [name for name in self._needed if name not in fresh]
        if missing or not fresh:
            if self._first is None or now - self._first <= self._timeout:
                return None
            raise MsoinnError(
                f"no finite position for {', '.join(missing) or 'any joint'}; "
                f"the joints heard are: {', '.join(fresh) or 'none'}"
            )
        pose = {name: self._positions[name] for name in self._joints or fresh}
        return pose if all(map(math.isfinite, pose.values())) else None

    def _is_fresh(self, name: str, now: int) -> bool:
        if name not in self._heard:
            return False
        slow_publisher = 0 if self._joints else _MISSED_MESSAGES * self._interval[name]
        return abs(now - self._heard[name]) <= max(self._timeout, slow_publisher)
