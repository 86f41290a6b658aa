"""Turn recalls into moves, and allow motion only while it is safe."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from msoinn_ros.arm.description import Descriptions, Joint
from msoinn_ros.arm.limits import Limits, find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.motion.legs import Command, command_for
from msoinn_ros.motion.move import Move
from msoinn_ros.motion.readings import PoseHistory
from msoinn_ros.motion.stop import Stop
from msoinn_ros.stamps import SECOND, USE_ARRIVAL, nanoseconds

MOVING = "motion is on; moving"  # the status during a move

_REST_DISTANCE = 0.02  # rad in a quarter second; an arm that goes further is moved by others
_LONGEST_DOUBT = 0.2  # s
_LONGEST_STOP = 2.0  # s
_ALREADY_SHOWN = "motion is on; the sign in view was already there: take it away, and show it again"
_TOO_FAST = "the joint states change faster than the arm was told to move"
_NOT_AT_REST = "THE ARM IS NOT MEASURED AT REST: if it moves, use its emergency stop"


class Commander:
    """Leads the arm to each recalled pose while motion is on. Any fault stops it and turns it off.

    `clock` gives the time that stamps are made with, in nanoseconds. `steady_clock` gives seconds
    that never pause, for the watchdog.
    """

    def __init__(
        self,
        settings: CommanderSettings,
        send: Callable[[Command], None],
        clock: Callable[[], int],
        steady_clock: Callable[[], float],
    ) -> None:
        self._settings, self._send = settings, send
        self._clock, self._steady_clock = clock, steady_clock
        self._descriptions, self._history = Descriptions(), PoseHistory()
        self._missing: list[str] = []
        self._objection, self._sign_in_view = "", False
        self._doubt, self._doubted_since = "", math.inf
        self._joints_heard = self._mode_heard = -math.inf
        self._limits: Limits | None = None  # set exactly while motion is on
        self._enabled_at, self._stopped_at = 0, math.inf
        self._activity: Move | Stop | None = None
        self._next_goal: np.ndarray | None = None  # for when the activity is over
        self._status = "motion is off"

    @property
    def enabled(self) -> bool:
        return self._limits is not None

    @property
    def is_idle(self) -> bool:
        """Whether no move or stop is under way."""
        return self._activity is None

    @property
    def is_alarmed(self) -> bool:
        """Whether a stop has taken too long to bring the arm to a measured rest."""
        waited = self._steady_clock() - self._stopped_at
        return isinstance(self._activity, Stop) and waited > _LONGEST_STOP

    @property
    def status(self) -> str:
        """What it is doing, or why not."""
        if self.is_alarmed:
            return f"{_NOT_AT_REST}; {self._status}"
        return f"stopping; {self._status}" if isinstance(self._activity, Stop) else self._status

    def describe(self, description: Mapping[str, Joint]) -> None:
        before = self._descriptions.of(self._settings.joints)
        self._descriptions.add(description)
        if self._descriptions.of(self._settings.joints) != before:
            self._fail("robot_description changed")

    def hear_mode(self, objection: str, sign_in_view: bool = False) -> None:
        """Take in the associator's mode: why it forbids motion, or "" if it does not."""
        self._objection, self._mode_heard = objection, self._steady_clock()
        self._sign_in_view = sign_in_view
        if self._status == _ALREADY_SHOWN and not sign_in_view:
            self._status = "motion is on"
        self.watch()

    def hear_joints(self, stamp: int, joints: Mapping[str, float], doubt: str = "") -> None:
        """Take in a pose. A joint whose reading is not believed is NaN, and `doubt` says why."""
        self._missing = [name for name in self._settings.joints if name not in joints]
        if self._missing:
            self._fail(f"the joint states lost {', '.join(self._missing)}")
            return
        pose = np.array([joints[name] for name in self._settings.joints])
        if not np.isfinite(pose).all():
            self._distrust(doubt)
            return
        if self._history and stamp < self._history.stamp:
            self._fail("time jumped back")
        elif self._activity and not self._history.can_reach(stamp, pose, self._activity.limits):
            self._distrust(_TOO_FAST)
            return
        self._history.add(stamp, pose, self._clock())
        self._joints_heard, self._doubt, self._doubted_since = self._steady_clock(), "", math.inf
        self.watch()
        self._advance()

    def watch(self) -> None:
        """Stop if an input has gone silent or stale. Call it several times a second."""
        if self.enabled and (hindrance := self._hindrance()):
            self._fail(hindrance)

    def enable(self) -> None:
        """Turn motion on, or raise `MsoinnError` with the reason why it cannot be."""
        limits = find_limits(self._settings, self._descriptions.of(self._settings.joints))
        if hindrance := self._hindrance():
            raise MsoinnError(hindrance)
        if not self.enabled:
            self._limits, self._enabled_at = limits, self._clock()
            self._status = _ALREADY_SHOWN if self._sign_in_view else "motion is on"

    def disable(self, why: str) -> None:
        self._limits, self._next_goal, self._status = None, None, f"motion is off: {why}"
        if isinstance(move := self._activity, Move):
            tolerance, self._stopped_at = self._settings.path_tolerance, self._steady_clock()
            self._activity = Stop(move, self._now(), tolerance)
            self._advance()

    def recall(self, stamp: int, pose: Mapping[str, float], shown_at: int) -> None:
        """Head for `pose` now or never.

        `stamp` is that of the frame which recalled it, and `shown_at` is when its sign arrived.
        """
        self.watch()
        if self._limits is None:
            return
        try:
            goal = self._goal(stamp, shown_at, pose, self._limits)
            if self._activity is None:
                self._begin(goal, self._limits)
                if self._doubted_since == math.inf:
                    self._advance()
                return
        except MsoinnError as refusal:
            self._ignore(refusal)
            return
        if isinstance(move := self._activity, Move):
            if move.limits.space.distance(goal, move.goal) < 1e-9:
                self._next_goal = None
                return
            move.cut_short()
        self._next_goal = goal

    def _advance(self) -> None:
        """Send the activity's next leg if one is due, and go on to the next goal when it ends."""
        while activity := self._activity:
            limits = activity.limits
            reading = self._history.reading(self._clock(), limits)
            try:
                leg = activity.follow(reading, self._now())
            except MsoinnError as fault:
                self.disable(str(fault))
                return
            if leg:
                period = self._settings.point_period
                self._send(command_for(leg, reading.pose_now, reading.velocity, limits, period))
            if not activity.is_over:
                return
            goal, self._activity, self._next_goal = self._next_goal, None, None
            if goal is not None and self._limits:
                try:
                    self._begin(goal, self._limits)
                except MsoinnError as refusal:
                    self._ignore(refusal)
            elif isinstance(activity, Move):
                self._status = "motion is on; the arm has arrived"

    def _begin(self, goal: np.ndarray, limits: Limits) -> None:
        reading = self._history.reading(self._clock(), limits)
        start = limits.admit(reading.pose, "the arm")
        if not reading.at_rest and reading.drift > _REST_DISTANCE:
            raise MsoinnError("something else is moving the arm")
        goal = limits.space.align(goal, start)
        self._activity = Move(start, goal, self._now(), limits, self._settings)
        self._status = MOVING

    def _ignore(self, refusal: MsoinnError) -> None:
        self._status = f"motion is on; a recall was ignored: {refusal}"

    def _now(self) -> float:
        return self._history.arm_time(self._clock()) / SECOND

    def _goal(
        self, stamp: int, shown_at: int, pose: Mapping[str, float], limits: Limits
    ) -> np.ndarray:
        if staleness := self._staleness("its frame", stamp):
            raise MsoinnError(staleness)
        if shown_at < self._enabled_at:
            raise MsoinnError("it was shown before motion was turned on; show it again")
        if missing := [name for name in limits.names if name not in pose]:
            raise MsoinnError(f"the taught pose lacks {', '.join(missing)}")
        return limits.admit(np.array([pose[name] for name in limits.names]), "the taught pose")

    def _distrust(self, doubt: str) -> None:
        """Pass over a reading. If the doubt lasts, motion goes off."""
        now = self._steady_clock()
        self._doubted_since = min(self._doubted_since, now)
        if now - self._doubted_since >= _LONGEST_DOUBT:
            self._doubt = doubt or "the joint states are not finite"
            self.watch()

    def _hindrance(self) -> str:
        now = self._steady_clock()
        if now - self._mode_heard > 2 * self._settings.stale_after:
            return "the associator is silent, so the mode is unknown"
        if hindrance := self._objection or self._doubt:
            return hindrance
        if self._missing:
            return f"the joint states lack {', '.join(self._missing)}"
        if now - self._joints_heard > self._settings.stale_after:
            return "the joint states have stopped" if self._history else "no joint states yet"
        if self.is_alarmed:
            return "the last stop has not ended"
        return self._staleness("the joint state", self._history.stamp)

    def _staleness(self, what: str, stamp: int) -> str:
        age = self._clock() - stamp
        if abs(age) <= nanoseconds(self._settings.stale_after):
            return ""
        return (
            f"{what} is stamped {abs(age) / SECOND:.1f} s in the {'past' if age > 0 else 'future'}"
            f": it is stale, or its stamps are off. In a simulation set use_sim_time; {USE_ARRIVAL}"
        )

    def _fail(self, why: str) -> None:
        if self.enabled:
            self.disable(why)
