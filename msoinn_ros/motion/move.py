"""Lead the arm along a path in joint space, one short leg after another."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from msoinn_ros.arm.limits import TIME_TO_SPEED, Limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.motion.corners import current_segment, furthest_end
from msoinn_ros.motion.legs import PEAK_SPEED, Leg, cubic, least_duration
from msoinn_ros.motion.path import Path
from msoinn_ros.motion.readings import Reading

# Lengths along the path are in seconds at the speed limit, so the limit is a speed of 1.
_LEG_TIME = 0.8  # s; with the network's delay, an arm that hears no more rests within a second
_CRUISE = 0.8  # any faster, and the end of a leg would brake harder than the limit
_LONGEST_LEG = _CRUISE * _LEG_TIME / PEAK_SPEED
_BRAKING = 1 / TIME_TO_SPEED
_STARTING = 0.7 * _BRAKING  # the rest is for the error in the measured velocity
_RENEWAL = 1 / 3  # of a leg is covered when the next is sent
_LEAST_LAST_STEP = 1 / 4  # of a leg; the arm would overshoot a goal barely past its last target
_LEG_TIMEOUT = 1.0  # s, after which a leg counts as lost

_FULL_SLIDER = 0.85  # delays alone make a controller look this slow
_LOWEST_SLIDER = 0.2
_LEAST_PROGRESS, _EXACT = 0.0003, 0.002  # rad


@dataclass(frozen=True)
class _Sent:
    """A leg, with the time, place and speed from which it was sent."""

    at: float
    start: float
    speed: float
    end: float
    duration: float

    def pace(self, now: float, place: float) -> float:
        """Return how fast the controller has played this leg to be at `place`; 1 is real time."""
        times = np.linspace(0, self.duration, 50)
        start, speed, end, rest = np.array([self.start, self.speed, self.end, 0])
        places = np.maximum.accumulate(cubic(start, speed, end, rest, self.duration, times)[0])
        return float(np.interp(place, places, times)) / max(now - self.at, 1e-3)


class Move:
    """A move from rest to rest through (n, joints) vertices. Times are the arm's, in seconds.

    A leg's target is never more than `_LONGEST_LEG` ahead of the measured arm. That alone keeps
    the speed limit, whichever legs are lost or late, and lets a speed slider slow the move.
    """

    def __init__(
        self, vertices: np.ndarray, now: float, limits: Limits, settings: CommanderSettings
    ) -> None:
        self._path, self._segment = Path(vertices, limits), 0
        self.goal, self.limits = vertices[-1], limits
        self.reached = vertices[0]  # the point of the path to which the arm has got
        self.strayed_to: np.ndarray | None = None
        self.is_over = False
        self._pose, self._settings, self._end = vertices[0], settings, self._path.length
        self._furthest, self._advanced_at = 0.0, now
        self._offered = 0.0  # the furthest that a leg has reached
        self._paces = deque([1.0], maxlen=3)
        self._sent: _Sent | None = None

    @property
    def target(self) -> np.ndarray:
        """The furthest pose to which the arm has been sent."""
        return self._point(self._offered)

    @property
    def _radians(self) -> float:
        """In a length of 1, where the arm is."""
        return float(self._path.radians[self._segment])

    def cut_short(self) -> None:
        """End the move at `target`."""
        self._end, self.goal = self._offered, self.target

    def follow(self, reading: Reading, now: float) -> Leg | None:
        """Return a leg if one is due. Raise `Refusal` if the arm must be stopped."""
        pose = self.limits.space.align(reading.pose, self.target)
        self._segment = current_segment(self._path, self._segment, pose, self._offered)
        place = self._path.place_of(self._segment, pose)
        if sent := self._sent:
            self._supervise(pose, place, reading.at_rest, now, sent)
            covered, is_lost = place - sent.start, now - sent.at >= _LEG_TIMEOUT
            if sent.end < self._end:
                # A new leg starts from the measured pose, so it would add to any sag.
                off_line = self.limits.space.distance(pose, self.reached)
                is_on_line = off_line <= self._settings.path_tolerance / 3
                is_due = is_lost or (is_on_line and covered >= _RENEWAL * (sent.end - sent.start))
            else:  # the last leg again would carry an arm that still moves past its goal
                is_due = is_lost and now - self._advanced_at >= _LEG_TIMEOUT / 2
            if self.is_over or not is_due:
                return None
        return self._next_leg(pose, place, reading, now)

    def _next_leg(self, pose: np.ndarray, place: float, reading: Reading, now: float) -> Leg | None:
        path, sent, paces = self._path, self._sent, self._paces.copy()
        if sent and (place - sent.start) * self._radians > _LEAST_PROGRESS:
            paces.append(sent.pace(now, place))
        # An arm may ignore a target within its tolerance, as backlash and friction make it do.
        least_reach = min(self._settings.goal_tolerance / self._radians, _LONGEST_LEG)
        # A slider stretches every leg, so shorter ones are sent that take as long as usual.
        slider = max(*paces, _LOWEST_SLIDER, least_reach / _LONGEST_LEG)
        slider = slider if slider < _FULL_SLIDER else 1.0
        speed = float(np.clip(path.along(self._segment, reading.velocity) / slider, 0, _CRUISE))
        # The longest cubics that keep the acceleration limit at their start, and at their end.
        gentle = min(_STARTING * _LEG_TIME + 4 * speed, _BRAKING * _LEG_TIME + 2 * speed)
        reach = slider * gentle * _LEG_TIME / 6
        is_retry = sent is not None and now - sent.at >= _LEG_TIMEOUT
        if is_retry:
            reach = max(reach, least_reach)

        end = self._end
        if place + reach < end:
            end = max(min(place + reach, end - _LEAST_LAST_STEP * reach), 0.0)
        if path.segments > 1:
            nearest = place if sent is None or (is_retry and reading.at_rest) else self._offered
            state = (pose + reading.velocity * reading.age, reading.velocity)
            clear = furthest_end(path, self._segment, state, (nearest, end), _LEG_TIME, self.limits)
            if sent and not is_retry and (clear is None or clear <= self._offered):
                return None  # the leg that is under way brings the arm nearer the corner
            end = min(end, path.places[self._segment + 1]) if clear is None else clear
        self._offered, self._paces = max(end, self._offered), paces
        if not (is_retry and reading.at_rest):  # a moving arm would overshoot a nearer target
            end = self._offered
        target = self._point(end)
        duration = max(slider * _LEG_TIME, least_duration(target - pose, self.limits))
        self._sent = _Sent(now, place, speed, end, duration)
        return Leg(target, duration)

    def _supervise(
        self, pose: np.ndarray, place: float, at_rest: bool, now: float, sent: _Sent
    ) -> None:
        space, names, settings = self.limits.space, self.limits.names, self._settings
        on_path = min(max(place, self._furthest), self._offered)
        errors = space.gaps(pose, self._point(on_path))
        step, self._pose = space.distance(pose, self._pose), pose
        if errors.max() > settings.path_tolerance:
            if step <= settings.path_tolerance / 4:  # a leap off the path may be a false reading
                self.strayed_to = pose
            raise Refusal(
                Reason.STRAYED, f"the arm strayed: {names[errors.argmax()]} left its path"
            )
        self.reached = self._point(on_path)
        if (on_path - self._furthest) * self._radians > _LEAST_PROGRESS:
            self._furthest, self._advanced_at = on_path, now

        is_stuck = now - self._advanced_at > _LEG_TIME + settings.goal_time
        errors = space.gaps(pose, self.target)
        if sent.end == self._end and errors.max() <= settings.goal_tolerance:
            is_cut = self._end < self._path.length and now - sent.at >= sent.duration
            self.is_over = is_stuck or (at_rest and (is_cut or errors.max() <= _EXACT))
        elif is_stuck:
            raise Refusal(
                Reason.NOT_FOLLOWING,
                f"the controller did not follow: {names[errors.argmax()]} is not moving. "
                "See that `ros2 control list_controllers` shows it as active with exactly these "
                "joints, and that the arm is not blocked, paused or in an emergency stop",
            )

    def _point(self, place: float) -> np.ndarray:
        if place >= self._end:
            return self.goal
        return self._path.point(place)
