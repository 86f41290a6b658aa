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
_ROUNDING = 1e-9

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


class Trajectory:
    """The move of least jerk from a state, (position, velocity, acceleration), to rest."""

    def __init__(self, state: np.ndarray, goal: np.ndarray, duration: float) -> None:
        position, velocity, acceleration = state
        terms = [goal - position, velocity * duration, acceleration * duration**2]
        path = _QUINTIC @ terms
        path[0] = position
        self._derivatives = [polynomial.polyder(path, order, 1 / duration) for order in range(3)]
        self.goal, self.duration = goal, duration

    def states(self, times: np.ndarray) -> np.ndarray:
        """Return positions, velocities and accelerations, shaped (3, times, joints)."""
        progress = np.clip(times / self.duration, 0, 1)
        states = np.array([polynomial.polyval(progress, d).T for d in self._derivatives])
        states[:, progress == 1] = at_rest(self.goal)[:, None]
        return states

    def state(self, time: float) -> np.ndarray:
        return self.states(np.array([time]))[:, 0]

    def command(self, limits: Limits, period: float) -> Command:
        """Sample the move. The controller itself bridges from where it is to the first point."""
        times = np.linspace(0, self.duration, math.ceil(self.duration / period) + 1)[1:]
        positions, velocities, accelerations = self.states(times)
        positions = np.clip(positions, limits.lower, limits.upper)  # by no more than rounding
        return Command(limits.names, times, positions, velocities, accelerations)


def at_rest(position: np.ndarray) -> np.ndarray:
    return np.array([position, np.zeros_like(position), np.zeros_like(position)])


def plan(state: np.ndarray, goal: np.ndarray, limits: Limits) -> Trajectory:
    """Return about the quickest move to `goal` that keeps `limits` all the way."""
    duration = _least_duration(goal - state[0], limits)
    while duration <= _LONGEST:
        trajectory = Trajectory(state, goal, duration)
        positions, velocities, accelerations = trajectory.states(np.linspace(0, duration, 1001))
        if (
            np.all(positions >= limits.lower - _ROUNDING)
            and np.all(positions <= limits.upper + _ROUNDING)
            and np.all(np.abs(velocities) <= limits.speed)
            and np.all(np.abs(accelerations) <= limits.acceleration)
        ):
            return trajectory
        duration *= 1.15
    raise MsoinnError(f"no smooth move of under {_LONGEST:g} s reaches the pose within the limits")


def hold(measured: np.ndarray, planned: np.ndarray, limits: Limits) -> Command:
    """Stop at `measured`, gently enough even if the arm has got as far as `planned`."""
    duration = max(_SHORTEST, _PEAK_SPEED * np.max(np.abs(planned - measured) / limits.speed))
    return Command(limits.names, np.array([duration]), *at_rest(limits.snap(measured))[:, None])


def _least_duration(distance: np.ndarray, limits: Limits) -> float:
    """Return the time that a move from rest needs, with a little to spare."""
    by_speed = _PEAK_SPEED * np.max(np.abs(distance) / limits.speed)
    by_acceleration = math.sqrt(_PEAK_ACCELERATION * np.max(np.abs(distance) / limits.acceleration))
    return 1.001 * max(_SHORTEST, float(by_speed), by_acceleration)
