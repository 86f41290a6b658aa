"""Minimum-jerk moves that keep the limits."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import polynomial

from msoinn_ros.arm.limits import Limits
from msoinn_ros.errors import MsoinnError

_PEAK_SPEED = 1.875  # of a move from rest over distance 1 in time 1
_PEAK_ACCELERATION = 10 / math.sqrt(3)
_SHORTEST = 0.25  # s
_LONGEST = 600.0  # s
_BRAKING_TIMES = np.geomspace(1.0, 0.05, 20)  # s, the gentlest first

# The quintic in t / duration that comes to rest at the goal: a row per power, and a column each
# for the distance, the starting velocity and the starting acceleration.
_QUINTIC = np.array(
    [[0, 0, 0], [0, 1, 0], [0, 0, 0.5], [10, -6, -1.5], [-15, 8, 1.5], [6, -3, -0.5]]
)


@dataclass(frozen=True)
class Command:
    """What is sent to the controller: a row per point, a column per joint."""

    names: tuple[str, ...]
    times: np.ndarray  # s from now, increasing
    positions: np.ndarray
    velocities: np.ndarray
    accelerations: np.ndarray


class Segment:
    """The path of least jerk from a state, (position, velocity, acceleration), to rest."""

    def __init__(self, state: np.ndarray, goal: np.ndarray, duration: float) -> None:
        position, velocity, acceleration = state
        path = _QUINTIC @ [goal - position, velocity * duration, acceleration * duration**2]
        path[0] = position
        self._derivatives = [polynomial.polyder(path, order, 1 / duration) for order in range(3)]
        self.goal, self.duration = goal, duration

    def states(self, times: np.ndarray) -> np.ndarray:
        """Return positions, velocities and accelerations, shaped (3, times, joints)."""
        progress = np.clip(times / self.duration, 0, 1)
        states = np.array([polynomial.polyval(progress, d).T for d in self._derivatives])
        states[:, progress == 1] = at_rest(self.goal)[:, None]
        return states


class Trajectory:
    """A move from rest to rest, after braking if the arm was already on its way elsewhere."""

    def __init__(self, state: np.ndarray, goal: np.ndarray, limits: Limits) -> None:
        self._limits = limits
        self._braking = _brake(state, limits) if state[1:].any() else None
        start = self._braking.goal if self._braking else state[0]
        self._move = Segment(at_rest(start), goal, _least_duration(goal - start, limits))
        self._delay = self._braking.duration if self._braking else 0.0
        self.goal, self.duration = goal, self._delay + self._move.duration
        if self.duration > _LONGEST:
            raise MsoinnError(f"the move would take over {_LONGEST:g} s")

    def states(self, times: np.ndarray) -> np.ndarray:
        states = self._move.states(np.where(times < self.duration, times - self._delay, np.inf))
        if self._braking:
            early = times < self._delay
            states[:, early] = self._braking.states(times[early])
        return states

    def command(self, period: float) -> Command:
        """Sample the move. The controller itself bridges from where it is to the first point."""
        limits = self._limits
        times = np.linspace(0, self.duration, math.ceil(self.duration / period) + 1)[1:]
        positions, velocities, accelerations = self.states(times)
        positions = np.clip(positions, limits.lower, limits.upper)  # by no more than rounding
        return Command(limits.names, times, positions, velocities, accelerations)


def at_rest(position: np.ndarray) -> np.ndarray:
    return np.array([position, np.zeros_like(position), np.zeros_like(position)])


def hold(measured: np.ndarray, planned: np.ndarray, limits: Limits) -> Command:
    """Stop at `measured`, gently enough even if the arm has got as far as `planned`."""
    duration = max(_SHORTEST, _PEAK_SPEED * np.max(np.abs(planned - measured) / limits.speed))
    return Command(limits.names, np.array([duration]), *at_rest(limits.snap(measured))[:, None])


def _brake(state: np.ndarray, limits: Limits) -> Segment:
    position, velocity, acceleration = state
    for duration in _BRAKING_TIMES:
        rest = position + velocity * duration / 2 + acceleration * duration**2 / 12
        segment = Segment(state, rest, duration)
        positions, velocities, accelerations = segment.states(np.linspace(0, duration, 200))
        if (
            np.all((limits.lower <= positions) & (positions <= limits.upper))
            and np.all(np.abs(velocities) <= limits.speed)
            and np.all(np.abs(accelerations) <= limits.acceleration)
        ):
            return segment
    raise MsoinnError("the move under way cannot be left smoothly within the limits")


def _least_duration(distance: np.ndarray, limits: Limits) -> float:
    """Return the time that a move from rest needs, with a little to spare."""
    by_speed = _PEAK_SPEED * np.max(np.abs(distance) / limits.speed)
    by_acceleration = math.sqrt(_PEAK_ACCELERATION * np.max(np.abs(distance) / limits.acceleration))
    return 1.005 * max(_SHORTEST, float(by_speed), by_acceleration)
