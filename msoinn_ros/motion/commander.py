"""Turn recalls into moves, and allow motion only while it is safe."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from msoinn_ros.arm.description import Descriptions, Joint
from msoinn_ros.arm.limits import Limits, find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Event, Kind, Motion, Reason, Refusal
from msoinn_ros.motion.legs import Command, command_for
from msoinn_ros.motion.move import Move
from msoinn_ros.motion.readings import PoseHistory
from msoinn_ros.motion.stop import Stop
from msoinn_ros.stamps import SECOND, USE_ARRIVAL, nanoseconds

_REST_DISTANCE = 0.02  # rad in a quarter second; an arm that goes further is moved by others
_LONGEST_DOUBT = 0.2  # s
_LONGEST_STOP = 2.0  # s
_ALREADY_SHOWN = "motion is on; the sign in view was already there: take it away, and show it again"
_TOO_FAST = "the joint states change faster than the arm was told to move"
_NOT_AT_REST = "THE ARM IS NOT MEASURED AT REST: if it moves, use its emergency stop"


@dataclass(frozen=True)
class Order:
    """A recalled pose that the arm should go to. The stamps are on the arm's clock."""

    stamp: int  # of the frame that settled it
    shown_at: int | None  # of the frame in which its cue arrived; None if it did not
    pose: Mapping[str, float]
    entry: int | None = None  # None for another program's pose
    name: str = ""
    modality: str = ""


class Commander:
    """Leads the arm to each recalled pose while motion is on. Any fault stops it and turns it off.

    `clock` gives the time that stamps are made with, in nanoseconds. `steady_clock` gives seconds
    that never pause, for the watchdog. Each order ends in one event for `tell`: refused, or after
    move_started either arrived or stopped.
    """

    def __init__(
        self,
        settings: CommanderSettings,
        send: Callable[[Command], None],
        tell: Callable[[Event], None],
        clock: Callable[[], int],
        steady_clock: Callable[[], float],
    ) -> None:
        self._settings, self._send, self._tell = settings, send, tell
        self._clock, self._steady_clock = clock, steady_clock
        self._descriptions, self._history = Descriptions(), PoseHistory()
        self._missing: list[str] = []
        self._objection: Refusal | None = None
        self._sign_in_view = False
        self._doubt, self._doubted_since = "", math.inf
        self._joints_heard = self._mode_heard = -math.inf
        self._limits: Limits | None = None  # set exactly while motion is on
        self._enabled_at, self._stopped_at = 0, math.inf
        self._activity: Move | Stop | None = None
        self._order: Order | None = None  # of the move, until its end has been told
        self._next: tuple[np.ndarray, Order] | None = None  # a goal for when the activity is over
        self._status = "motion is off"

    @property
    def enabled(self) -> bool:
        return self._limits is not None

    @property
    def is_idle(self) -> bool:
        """Whether no move or stop is under way."""
        return self._activity is None

    @property
    def motion(self) -> Motion:
        if self._activity:
            return Motion.STOPPING if isinstance(self._activity, Stop) else Motion.MOVING
        return Motion.ON if self.enabled else Motion.OFF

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
            self._fail(Reason.DESCRIPTION_CHANGED, "robot_description changed")

    def hear_mode(self, objection: Refusal | None, sign_in_view: bool = False) -> None:
        """Take in the associator's mode: why it forbids motion, if it does."""
        self._objection, self._mode_heard = objection, self._steady_clock()
        self._sign_in_view = sign_in_view
        if self._status == _ALREADY_SHOWN and not sign_in_view:
            self._status = "motion is on"
        self.watch()

    def hear_joints(self, stamp: int, joints: Mapping[str, float], doubt: str = "") -> None:
        """Take in a pose. A joint whose reading is not believed is NaN, and `doubt` says why."""
        self._missing = [name for name in self._settings.joints if name not in joints]
        if self._missing:
            self._fail(Reason.JOINTS_MISSING, f"the joint states lost {', '.join(self._missing)}")
            return
        pose = np.array([joints[name] for name in self._settings.joints])
        if not np.isfinite(pose).all():
            self._distrust(doubt)
            return
        if self._history and stamp < self._history.stamp:
            self._fail(Reason.STALE, "time jumped back")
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
            self.disable(hindrance)

    def enable(self) -> None:
        """Turn motion on, or raise `Refusal` with the reason why it cannot be."""
        limits = find_limits(self._settings, self._descriptions.of(self._settings.joints))
        if hindrance := self._hindrance():
            raise hindrance
        if not self.enabled:
            self._limits, self._enabled_at = limits, self._clock()
            self._status = _ALREADY_SHOWN if self._sign_in_view else "motion is on"

    def disable(self, why: Refusal) -> None:
        """Turn motion off. If it was on, that is told as a stop."""
        if self.enabled:
            self._report(Kind.STOPPED, self._order, why.reason, str(why))
        self._drop_next(why)
        self._limits, self._order, self._status = None, None, f"motion is off: {why}"
        if isinstance(move := self._activity, Move):
            tolerance, self._stopped_at = self._settings.path_tolerance, self._steady_clock()
            self._activity = Stop(move, self._now(), tolerance)
            self._advance()

    def recall(self, order: Order) -> None:
        """Head for a pose now or never."""
        self.watch()
        if self._limits is None:
            self._report(Kind.REFUSED, order, Reason.MOTION_OFF, "motion is off")
            return
        try:
            goal = self._goal(order, self._limits)
            if self._activity is None:
                self._begin(goal, order, self._limits)
                if self._doubted_since == math.inf:
                    self._advance()
                return
        except Refusal as refusal:
            self._ignore(order, refusal)
            return
        replaced = Refusal(Reason.REPLACED, "another sign was shown")
        self._drop_next(replaced)
        if isinstance(move := self._activity, Move):
            if self._order:
                self._report(Kind.STOPPED, self._order, replaced.reason, str(replaced))
            if move.limits.space.distance(goal, move.goal) < 1e-9:
                self._start(order)
                return
            move.cut_short()
        self._order, self._next = None, (goal, order)

    def _advance(self) -> None:
        """Send the activity's next leg if one is due, and go on to the next goal when it ends."""
        while activity := self._activity:
            limits = activity.limits
            reading = self._history.reading(self._clock(), limits)
            try:
                leg = activity.follow(reading, self._now())
            except Refusal as fault:
                self.disable(fault)
                return
            if leg:
                period = self._settings.point_period
                self._send(command_for(leg, reading.pose_now, reading.velocity, limits, period))
            if not activity.is_over:
                return
            following, self._activity, self._next = self._next, None, None
            if following and self._limits:
                try:
                    self._begin(*following, self._limits)
                except Refusal as refusal:
                    self._ignore(following[1], refusal)
            elif isinstance(activity, Move):
                self._report(Kind.ARRIVED, self._order, Reason.RECOGNISED)
                self._order, self._status = None, "motion is on; the arm has arrived"

    def _begin(self, goal: np.ndarray, order: Order, limits: Limits) -> None:
        reading = self._history.reading(self._clock(), limits)
        start = limits.admit(reading.pose, "the arm")
        if not reading.at_rest and reading.drift > _REST_DISTANCE:
            raise Refusal(Reason.NOT_AT_REST, "something else is moving the arm")
        goal = limits.space.align(goal, start)
        self._activity = Move(start, goal, self._now(), limits, self._settings)
        self._start(order)

    def _start(self, order: Order) -> None:
        self._order, self._status = order, f"motion is on; moving to {order.name or 'a pose'}"
        self._report(Kind.MOVE_STARTED, order, Reason.RECOGNISED)

    def _ignore(self, order: Order, refusal: Refusal) -> None:
        if order.shown_at is not None:  # of one that did not arrive, the associator's status tells
            self._status = f"motion is on; a recall was ignored: {refusal}"
        self._report(Kind.REFUSED, order, refusal.reason, str(refusal))

    def _drop_next(self, why: Refusal) -> None:
        if self._next:
            self._report(Kind.REFUSED, self._next[1], why.reason, str(why))
        self._next = None

    def _report(self, kind: Kind, order: Order | None, reason: Reason, detail: str = "") -> None:
        about = (
            (order.entry, order.name, order.modality, order.pose) if order else (None, "", "", {})
        )
        self._tell(Event(kind, reason, self._clock(), *about, detail=detail))

    def _now(self) -> float:
        return self._history.arm_time(self._clock()) / SECOND

    def _goal(self, order: Order, limits: Limits) -> np.ndarray:
        if order.shown_at is None:
            raise Refusal(Reason.ALREADY_THERE, "it was already there; show it again")
        if staleness := self._staleness("its frame", order.stamp):
            raise staleness
        if order.shown_at < self._enabled_at:
            words = "it was shown before motion was turned on; show it again"
            raise Refusal(Reason.ALREADY_THERE, words)
        pose = order.pose
        if missing := [name for name in limits.names if name not in pose]:
            raise Refusal(Reason.JOINTS_MISSING, f"the taught pose lacks {', '.join(missing)}")
        return limits.admit(np.array([pose[name] for name in limits.names]), "the taught pose")

    def _distrust(self, doubt: str) -> None:
        """Pass over a reading. If the doubt lasts, motion goes off."""
        now = self._steady_clock()
        self._doubted_since = min(self._doubted_since, now)
        if now - self._doubted_since >= _LONGEST_DOUBT:
            self._doubt = doubt or "the joint states are not finite"
            self.watch()

    def _hindrance(self) -> Refusal | None:
        now = self._steady_clock()
        if now - self._mode_heard > 2 * self._settings.stale_after:
            words = "the associator is silent, so the mode is unknown"
            return Refusal(Reason.ASSOCIATOR_SILENT, words)
        if self._objection:
            return self._objection
        if self._doubt:
            return Refusal(Reason.JOINTS_DOUBTED, self._doubt)
        if self._missing:
            words = f"the joint states lack {', '.join(self._missing)}"
            return Refusal(Reason.JOINTS_MISSING, words)
        if now - self._joints_heard > self._settings.stale_after:
            words = "the joint states have stopped" if self._history else "no joint states yet"
            return Refusal(Reason.JOINTS_SILENT, words)
        if self.is_alarmed:
            return Refusal(Reason.NOT_AT_REST, "the last stop has not ended")
        return self._staleness("the joint state", self._history.stamp)

    def _staleness(self, what: str, stamp: int) -> Refusal | None:
        age = self._clock() - stamp
        if abs(age) <= nanoseconds(self._settings.stale_after):
            return None
        return Refusal(
            Reason.STALE,
            f"{what} is stamped {abs(age) / SECOND:.1f} s in the {'past' if age > 0 else 'future'}"
            ": it is stale, or its stamps are off. In a simulation set use_sim_time; "
            + USE_ARRIVAL,
        )

    def _fail(self, reason: Reason, words: str) -> None:
        if self.enabled:
            self.disable(Refusal(reason, words))
