"""Turn recalls into moves, and allow motion only while it is safe."""

import math
from collections import deque
from collections.abc import Callable, Mapping

import numpy as np

from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.limits import Limits, find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.arm.supervision import Move
from msoinn_ros.arm.trajectory import Command, Trajectory, at_rest, hold
from msoinn_ros.errors import MsoinnError
from msoinn_ros.stamps import SECOND, nanoseconds

MOVING = "motion is on; moving"  # how the status starts during a move

_AGES_KEPT = 250  # joint states, from which the offset of the arm's clock is taken
_REST_SPAN = SECOND // 4
_REST_DISTANCE = 0.02  # rad; an arm that goes further within the span is being moved by others


class Commander:
    """Sends one trajectory per recall while motion is on. Any fault holds and turns it off.

    `clock` gives the time that stamps are made with, in nanoseconds. `steady_clock` gives seconds
    that never pause, for the watchdog. `status` says what it is doing, or why not.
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
        self._description: Mapping[str, Joint] = {}
        self._poses: deque[tuple[int, np.ndarray]] = deque()
        self._ages: deque[int] = deque(maxlen=_AGES_KEPT)
        self._missing: list[str] = []
        self._objection = ""
        self._joints_heard = self._mode_heard = -math.inf
        self._limits: Limits | None = None  # set exactly while motion is on
        self._enabled_at = 0
        self._move: Move | None = None
        self.status = "motion is off"

    @property
    def enabled(self) -> bool:
        return self._limits is not None

    def describe(self, description: Mapping[str, Joint]) -> None:
        if description != self._description:
            self._description = description
            self._fail("robot_description changed")

    def hear_mode(self, objection: str) -> None:
        """Take in the associator's mode: why it forbids motion, or "" if it does not."""
        self._objection, self._mode_heard = objection, self._steady_clock()
        self.watch()

    def hear_joints(self, stamp: int, pose: Mapping[str, float]) -> None:
        self._missing = [name for name in self._settings.joints if name not in pose]
        if self._missing:
            self._fail(f"the joint states lost {', '.join(self._missing)}")
            return
        if self._poses and stamp < self._poses[-1][0]:
            self._fail("time jumped back")
            self._poses.clear()
            self._ages.clear()
        self._poses.append((stamp, np.array([pose[name] for name in self._settings.joints])))
        while len(self._poses) > 2 and stamp - self._poses[1][0] >= _REST_SPAN:
            self._poses.popleft()
        self._joints_heard = self._steady_clock()
        self._ages.append(self._clock() - stamp)
        try:
            if self._move and self._move.is_over(*self._poses[-1]):
                self._move, self.status = None, "motion is on; the arm has arrived"
                self._poses = deque([self._poses[-1]])  # that motion was our own
        except MsoinnError as fault:
            self._fail(str(fault))

    def watch(self) -> None:
        """Stop if an input has gone silent or stale. Call it several times a second."""
        if self.enabled and (hindrance := self._hindrance()):
            self._fail(hindrance)

    def enable(self) -> None:
        """Turn motion on, or raise `MsoinnError` with the reason why it cannot be."""
        limits = find_limits(self._settings, self._description)
        if hindrance := self._hindrance():
            raise MsoinnError(hindrance)
        if not self.enabled:
            self._limits, self._enabled_at, self.status = limits, self._clock(), "motion is on"

    def disable(self, why: str) -> None:
        if self._move:
            planned = self._move.planned(self._arm_time())[0]
            measured = self._poses[-1][1]
            limits = self._move.limits
            self._send(hold(measured, limits.space.align(planned, measured), limits))
        self._limits = self._move = None
        self.status = f"motion is off: {why}"

    def recall(self, stamp: int, pose: Mapping[str, float]) -> None:
        """Move to `pose` now or never. `stamp` is that of the frame which recalled it."""
        self.watch()
        if self._limits is None:
            return
        try:
            goal = self._goal(stamp, pose, self._limits)
            if self._move and np.array_equal(goal, self._move.trajectory.goal):
                return
            trajectory = Trajectory(self._start(self._limits), goal, self._limits)
        except MsoinnError as refusal:
            self.status = f"motion is on; a recall was ignored: {refusal}"
            return
        self._move = Move(trajectory, self._arm_time(), self._limits, self._settings)
        self._send(trajectory.command(self._settings.point_period))
        self.status = f"{MOVING} for {trajectory.duration:.1f} s"

    def _arm_time(self) -> int:
        """Return the time on the arm's clock, even while its latest states are held up."""
        return max(self._clock() - min(self._ages), self._poses[-1][0])

    def _goal(self, stamp: int, pose: Mapping[str, float], limits: Limits) -> np.ndarray:
        if staleness := self._staleness("its frame", stamp):
            raise MsoinnError(staleness)
        if stamp < self._enabled_at:
            raise MsoinnError("its frame was taken before motion was turned on")
        if missing := [name for name in limits.names if name not in pose]:
            raise MsoinnError(f"the taught pose lacks {', '.join(missing)}")
        goal = limits.admit(np.array([pose[name] for name in limits.names]), "the taught pose")
        return limits.space.align(goal, self._poses[-1][1])

    def _start(self, limits: Limits) -> np.ndarray:
        """Return the measured position with the velocity and acceleration to carry on from."""
        stamp, measured = self._poses[-1]
        state = at_rest(limits.admit(measured, "the arm"))
        if self._move:
            state[1:] = self._move.planned(stamp)[1:]
        elif limits.space.distance(measured, self._poses[0][1]) > _REST_DISTANCE:
            raise MsoinnError("something else is moving the arm")
        return state

    def _hindrance(self) -> str:
        now = self._steady_clock()
        if now - self._mode_heard > 2 * self._settings.stale_after:
            return "the associator is silent, so the mode is unknown"
        if self._objection:
            return self._objection
        if self._missing:
            return f"the joint states lack {', '.join(self._missing)}"
        if now - self._joints_heard > self._settings.stale_after:
            return "the joint states have stopped" if self._poses else "no joint states yet"
        return self._staleness("the joint state", self._poses[-1][0])

    def _staleness(self, what: str, stamp: int) -> str:
        age = self._clock() - stamp
        if abs(age) <= nanoseconds(self._settings.stale_after):
            return ""
        return (
            f"{what} is stamped {abs(age) / SECOND:.1f} s in the {'past' if age > 0 else 'future'}"
            ": it is stale, or the clocks differ (see use_sim_time)"
        )

    def _fail(self, why: str) -> None:
        if self.enabled:
            self.disable(why)
