"""Keep what the commander hears, and say when that is too old or too doubtful to move by."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.motion.readings import PoseHistory, Reading
from msoinn_ros.stamps import SECOND, USE_ARRIVAL, nanoseconds

_LONGEST_DOUBT = 0.2  # s
_TOO_FAST = "the joint states change faster than the arm was told to move"


class Inputs:
    """`clock` gives the time that stamps are made with, in ns, and `steady_clock` seconds."""

    def __init__(
        self,
        settings: CommanderSettings,
        clock: Callable[[], int],
        steady_clock: Callable[[], float],
    ) -> None:
        self._settings, self.clock, self.steady_clock = settings, clock, steady_clock
        self._history = PoseHistory()
        self.joints: dict[str, float] = {}  # the last believed position of every joint
        self._missing: list[str] = []
        self._objection: Refusal | None = None
        self._doubt, self._doubted_since = "", math.inf
        self._joints_heard = self._mode_heard = -math.inf
        self.attended_at = math.inf  # the last sign of life of whoever must watch the motion

    @property
    def is_doubted(self) -> bool:
        return self._doubted_since < math.inf

    @property
    def now(self) -> float:
        """Seconds on the arm's clock."""
        return self._history.arm_time(self.clock()) / SECOND

    def reading(self, limits: Limits) -> Reading:
        return self._history.reading(self.clock(), limits)

    def is_rewound_by(self, stamp: int) -> bool:
        return bool(self._history) and stamp < self._history.stamp

    def hear_mode(self, objection: Refusal | None) -> None:
        self._objection, self._mode_heard = objection, self.steady_clock()

    def hear_joints(
        self, stamp: int, joints: Mapping[str, float], doubt: str, commanded: Limits | None
    ) -> bool:
        """Tell whether a pose is believed. A joint is NaN if the listener had a `doubt`.

        While the arm is led within the `commanded` limits, it must also be within their reach.
        """
        self._missing = [name for name in self._settings.listed if name not in joints]
        if self._missing:
            return False
        pose = np.array([joints[name] for name in self._settings.joints])
        if not np.isfinite(pose).all():
            return self._distrust(doubt or "the joint states are not finite")
        is_checked = commanded and not self.is_rewound_by(stamp)
        if commanded and is_checked and not self._history.can_reach(stamp, pose, commanded):
            return self._distrust(_TOO_FAST)
        self._history.add(stamp, pose, self.clock())
        self.joints |= {name: value for name, value in joints.items() if math.isfinite(value)}
        self._joints_heard, self._doubt, self._doubted_since = self.steady_clock(), "", math.inf
        return True

    def hindrance(self) -> Refusal | None:
        """Return why the arm may not move now."""
        now, lasts = self.steady_clock(), self._settings.stale_after
        if now - self._mode_heard > 2 * lasts:
            words = "the associator is silent, so the mode is unknown"
            return Refusal(Reason.ASSOCIATOR_SILENT, words)
        if self._objection:
            return self._objection
        if now - self.attended_at > 2 * lasts:
            return Refusal(Reason.UNATTENDED, "whoever turned it on has gone silent")
        if self._doubt:
            return Refusal(Reason.JOINTS_DOUBTED, self._doubt)
        if self._missing:
            words = f"the joint states lack {', '.join(self._missing)}"
            return Refusal(Reason.JOINTS_MISSING, words)
        if now - self._joints_heard > lasts:
            words = "the joint states have stopped" if self._history else "no joint states yet"
            return Refusal(Reason.JOINTS_SILENT, words)
        return self.staleness("the joint state", self._history.stamp)

    def staleness(self, what: str, stamp: int) -> Refusal | None:
        age = self.clock() - stamp
        if abs(age) <= nanoseconds(self._settings.stale_after):
            return None
        return Refusal(
            Reason.STALE,
            f"{what} is stamped {abs(age) / SECOND:.1f} s in the {'past' if age > 0 else 'future'}"
            ": it is stale, or its stamps are off. In a simulation set use_sim_time; "
            + USE_ARRIVAL,
        )

    def _distrust(self, doubt: str) -> bool:
        """Pass over a reading. If the doubt lasts, it is a hindrance."""
        now = self.steady_clock()
        self._doubted_since = min(self._doubted_since, now)
        if now - self._doubted_since >= _LONGEST_DOUBT:
            self._doubt = doubt
        return False
