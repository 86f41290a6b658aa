"""Open or close the gripper, and tell from its joint states when it has done."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal

_NOISE_ANGLE, _NOISE_LENGTH = 0.006, 0.001  # rad, m
_STILL = 0.4  # s without motion, after which a gripper has stopped
_RESEND, _NO_ANSWER, _LONGEST = 1.0, 4.0, 20.0  # s
_NEAR = 0.1  # of its way; a gripper that stops this near its goal has got there


class Gripper:
    """What is known of the gripper's joints. Without any, it is always where it should be."""

    def __init__(self, settings: CommanderSettings, description: Mapping[str, Joint]) -> None:
        self.names, self.squeeze = settings.grippers, settings.gripper_squeeze
        self._joints = {n: description.get(n) or Joint(settings.kind(n)) for n in self.names}
        self.blocked_way = 0.0  # the sign of the way in which it was last held up by an object

    def noise(self, name: str) -> float:
        return _NOISE_LENGTH if self._joints[name].kind == "prismatic" else _NOISE_ANGLE

    def is_at(self, wanted: Mapping[str, float], measured: Mapping[str, float]) -> bool:
        return all(abs(measured[n] - wanted[n]) <= 2 * self.noise(n) for n in wanted)

    def within_limits(self, name: str, position: float) -> float:
        return min(max(position, self._joints[name].lower), self._joints[name].upper)


class Grip:
    """One change of the gripper, while the arm rests. Times are seconds.

    A closing gripper that has moved and then stopped short has closed on an object. Where the
    direction of closing is not known, that holds for either direction.
    """

    def __init__(
        self,
        gripper: Gripper,
        wanted: Mapping[str, float],
        measured: Mapping[str, float],
        send: Callable[[Mapping[str, float]], None],
        now: float,
    ) -> None:
        self._gripper, self._names, self._send, self.is_over = gripper, list(wanted), send, False
        self._start = self._last = self._read(measured)
        self._wanted = self._read(wanted)
        way = self._wanted - self._start
        is_closing = way.sum() * gripper.squeeze > 0
        self._may_stall = is_closing or gripper.squeeze == 0
        self._way = float(np.sign(way.sum()))
        extra = gripper.squeeze * is_closing
        self._goal = {name: gripper.within_limits(name, wanted[name] + extra) for name in wanted}
        noise, reach = np.array([gripper.noise(name) for name in wanted]), np.abs(way).max()
        self._near, self._band = 2 * noise + _NEAR * reach, np.minimum(noise, max(reach / 20, 1e-4))
        self._began = self._moved_at = now
        self._sent_at = -math.inf

    def follow(self, measured: Mapping[str, float], now: float) -> None:
        """Raise `Refusal` if the gripper does not do it."""
        positions = self._read(measured)
        if np.any(np.abs(positions - self._last) > self._band):
            self._last, self._moved_at = positions, now
        has_moved = np.any(np.abs(positions - self._start) > 2 * self._band)
        is_near = np.all(np.abs(positions - self._wanted) <= self._near)
        # One that already holds something has no further to go.
        holds = self._gripper.blocked_way == self._way and now - self._began > 2 * _RESEND
        has_stalled = self._may_stall and (has_moved or holds)
        if now - self._moved_at >= _STILL and (is_near or has_stalled):
            is_short = np.any(np.abs(positions - self._read(self._goal)) > 2 * self._band)
            self.is_over, self._gripper.blocked_way = True, self._way * (has_stalled and is_short)
        elif now - self._moved_at > _NO_ANSWER or now - self._began > _LONGEST:
            how = "did not get to its goal" if has_moved else "is not moving"
            raise Refusal(
                Reason.GRIPPER,
                f"the gripper {how}: {self._names[0]} is {positions[0]:.3f}, "
                f"not {self._wanted[0]:.3f}. Is its controller inactive, or is it jammed?",
            )
        elif now - self._sent_at >= _RESEND and not has_moved:  # any one command may be lost
            self._sent_at = now
            self._send(self._goal)

    def _read(self, positions: Mapping[str, float]) -> np.ndarray:
        return np.array([positions[name] for name in self._names])
