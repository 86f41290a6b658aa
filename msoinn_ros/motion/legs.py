"""What the controller is told: to be at rest in a nearby pose, a moment from now."""

import math
from dataclasses import dataclass

import numpy as np

from msoinn_ros.arm.limits import Limits

PEAK_SPEED = 1.5  # of a cubic from rest to rest, over distance 1 in time 1
_SHORTEST_PERIOD = 0.005  # s


@dataclass(frozen=True)
class Leg:
    """A pose, shaped (joints,), at which to be at rest after `duration` seconds.

    The controller joins its own position and velocity to it with a cubic. So a leg needs no
    shared clock, and one that arrives late still starts from wherever the arm then is.
    """

    target: np.ndarray
    duration: float


@dataclass(frozen=True)
class Command:
    """A trajectory for the controller: a row per point, a column per joint."""

    names: tuple[str, ...]
    times: np.ndarray  # s from now, increasing
    positions: np.ndarray
    velocities: np.ndarray


def cubic(
    start: np.ndarray,
    start_velocity: np.ndarray,
    end: np.ndarray,
    end_velocity: np.ndarray,
    duration: float,
    times: np.ndarray | float,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions and velocities on the cubic between two states. Arguments broadcast."""
    x, way = times / duration, end - start
    first, last = start_velocity * duration, end_velocity * duration
    square, cube = 3 * way - 2 * first - last, first + last - 2 * way
    positions = start + x * (first + x * (square + x * cube))
    return positions, (first + x * (2 * square + 3 * x * cube)) / duration


def least_duration(way: np.ndarray, limits: Limits) -> float:
    """Return the seconds in which a leg from rest covers `way` without exceeding a speed limit."""
    return PEAK_SPEED * float(np.max(np.abs(way) / limits.speed))


def command_for(
    leg: Leg, pose: np.ndarray, velocity: np.ndarray, limits: Limits, period: float
) -> Command:
    """Return a leg as a command to an arm that is at `pose`, and moves at `velocity`.

    With a `period` of 0 s it is the end point alone. Otherwise the cubic is sampled that often,
    for a controller that does not interpolate.
    """
    count = math.ceil(leg.duration / max(period, _SHORTEST_PERIOD)) if period else 1
    times = np.linspace(0, leg.duration, count + 1)[1:]
    target, rest = limits.space.align(leg.target, pose), np.zeros_like(pose)
    positions, velocities = cubic(pose, velocity, target, rest, leg.duration, times[:, None])
    positions = np.clip(positions, limits.lower, limits.upper)
    positions[-1], velocities[-1] = target, rest
    return Command(limits.names, times, positions, np.clip(velocities, -limits.speed, limits.speed))
