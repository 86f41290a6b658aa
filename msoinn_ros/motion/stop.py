"""Brake the arm, and go on until it is measured at rest."""

import math

import numpy as np

from msoinn_ros.motion.legs import PEAK_SPEED, Leg, least_duration
from msoinn_ros.motion.move import Move
from msoinn_ros.motion.readings import Reading

_SHORTEST = 0.1  # s, for braking and between two holds
_LEAST_TIME = 1.0  # s; until then a late leg may still arrive
_REST_HELD = 0.3  # s of holds for a resting arm, whose controller may only be paused
_OLDEST_READING = 0.25  # s; a hold from an older one would pull the arm back
_REPEAT, _BRAKED = 0.25, 0.75  # a hold was lost if after this many s, this much speed is left


class Stop:
    """Ends a move between where it had got to, or strayed to, and the end of its last leg.

    Every hold lies on the line between those two, so no reading, however false, sends the arm
    anywhere new. Without a fresh reading nothing is sent: the last leg ends at rest by itself.
    Nor is anything sent to an arm over `tolerance` radians from the line, which others must be
    moving. Times are seconds on the arm's clock.
    """

    def __init__(self, move: Move, now: float, tolerance: float) -> None:
        self.limits, self._tolerance, self._began = move.limits, tolerance, now
        self.is_over = False
        start = move.reached if move.strayed_to is None else move.strayed_to
        self._start = np.clip(start, self.limits.lower, self.limits.upper)
        self._reached, self._target = move.reached, move.target
        self._way = self._target - self._start
        self._sent_at, self._rested_at = -math.inf, math.inf
        self._speed_then = math.inf  # along the line, when the last hold was sent

    def follow(self, reading: Reading, now: float) -> Leg | None:
        """Return a hold if one is due."""
        if reading.age > _OLDEST_READING:
            return None
        if now < self._began:  # time has jumped back
            self._began, self._sent_at, self._rested_at = now, -math.inf, math.inf
        if reading.at_rest:
            self._rested_at = min(self._rested_at, now)
            self.is_over = now >= max(self._began + _LEAST_TIME, self._rested_at + _REST_HELD)
        space = self.limits.space
        measured = space.align(reading.pose_now, self._target)
        pose = self._nearest(measured)
        # Each command makes a sagging arm dip, so one that is braking is left to come to rest.
        speed = float(self._way @ (reading.velocity / self.limits.speed**2))
        is_braking = speed <= _BRAKED * self._speed_then
        wait = _SHORTEST if reading.at_rest else _LEAST_TIME if is_braking else _REPEAT
        is_ours = space.distance(measured, pose) <= self._tolerance
        if self.is_over or now - self._sent_at < wait or not is_ours:
            return None

        velocity = reading.velocity * (not reading.at_rest)
        duration = self._braking_time(np.abs(velocity))
        hold = self._nearest(pose + velocity * duration / 2)
        if hold is self._target and not reading.at_rest:
            return None  # the last leg stops there too, and a second would overshoot
        self._sent_at, self._speed_then = now, speed if speed > 0 else math.inf
        ways = hold - np.array([measured, self._start, self._reached])  # from wherever it truly is
        return Leg(hold, max(duration, least_duration(ways, self.limits)))

    def _nearest(self, pose: np.ndarray) -> np.ndarray:
        way, offset = np.array([self._way, pose - self._start]) / self.limits.speed
        share = way @ offset / max(way @ way, 1e-18)
        return self._target if share >= 1 else self._start + max(share, 0) * self._way

    def _braking_time(self, speeds: np.ndarray) -> float:
        """Return a time that keeps the speed limit even if the arm gets to the target first."""
        returning = PEAK_SPEED * np.abs(self._way) / (self.limits.speed + PEAK_SPEED * speeds / 2)
        return float(max(_SHORTEST, *returning, *(1.1 * speeds / self.limits.acceleration)))
