"""Work out the arm's velocity, and whether it is at rest, from its last few poses."""

from collections import deque
from dataclasses import dataclass
from statistics import median_high

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.stamps import SECOND

_AGES_KEPT = 250  # joint states, from which the offset of the arm's clock is taken
_VELOCITY_SPAN, _REST_SPAN = SECOND // 10, SECOND // 4
_LONGEST_GAP = 0.2  # s; after a longer one, the arm has been braking for want of commands
_REST_ANGLE, _REST_LENGTH = 0.006, 0.002  # rad, m; a few counts of a coarse encoder
_NOISE_ANGLE, _NOISE_LENGTH = 0.01, 0.002  # rad, m
_OVERSPEED = 1.5  # times its speed limit, an arm that we command may seem to move


@dataclass(frozen=True)
class Reading:
    """The latest measurement. The arrays are shaped (joints,), in rad or m and per second."""

    pose: np.ndarray
    velocity: np.ndarray
    age: float  # s
    drift: float  # rad; the distance from the furthest pose of the last quarter second
    at_rest: bool

    @property
    def pose_now(self) -> np.ndarray:
        return self.pose + self.velocity * self.age


class PoseHistory:
    """The believed poses of the last quarter second. Times are in nanoseconds."""

    def __init__(self) -> None:
        self._poses: deque[tuple[int, np.ndarray]] = deque()
        self._ages: deque[int] = deque(maxlen=_AGES_KEPT)
        self._usual_age = 0

    def __bool__(self) -> bool:
        return bool(self._poses)

    @property
    def stamp(self) -> int:
        return self._poses[-1][0]

    def add(self, stamp: int, pose: np.ndarray, clock: int) -> None:
        if self._poses and stamp < self.stamp:
            self._poses.clear()
            self._ages.clear()
        self._poses.append((stamp, pose))
        self._ages.append(clock - stamp)
        # Not the least age: a simulated clock comes in messages too, and is sometimes the late one.
        self._usual_age = median_high(self._ages)
        while len(self._poses) > 2 and stamp - self._poses[1][0] >= _REST_SPAN:
            self._poses.popleft()

    def arm_time(self, clock: int) -> int:
        """Return the time on the arm's clock, even while its latest states are held up."""
        return max(clock - self._usual_age, self.stamp)

    def can_reach(self, stamp: int, pose: np.ndarray, limits: Limits) -> bool:
        """Tell whether an arm that keeps `limits` could be at `pose` by `stamp`."""
        then, last = self._poses[-1]
        noise = np.where(limits.space.slides, _NOISE_LENGTH, _NOISE_ANGLE)
        reach = noise + _OVERSPEED * limits.speed * max(stamp - then, 0) / SECOND
        return bool(np.all(np.abs(limits.space.align(pose, last) - last) <= reach))

    def reading(self, clock: int, limits: Limits) -> Reading:
        space, (stamp, pose) = limits.space, self._poses[-1]
        ages = np.array([stamp - then for then, _ in self._poses])
        poses = space.align(np.array([earlier for _, earlier in self._poses]), pose)
        before = max(np.count_nonzero(ages >= _VELOCITY_SPAN) - 1, 0)
        span = max(ages[before], 1) / SECOND
        velocity = (pose - poses[before]) / span * min(_LONGEST_GAP / span, 1)
        band = np.where(space.slides, _REST_LENGTH, _REST_ANGLE)
        return Reading(
            pose,
            np.clip(velocity, -limits.speed, limits.speed),
            age=(self.arm_time(clock) - stamp) / SECOND,
            drift=float(space.gaps(poses, pose).max()),
            at_rest=bool(ages[0] >= _REST_SPAN and np.all(np.ptp(poses, axis=0) <= band)),
        )
