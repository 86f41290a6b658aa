"""Choose legs that flow through the corners of a path, and keep close to it."""

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.motion.legs import cubic
from msoinn_ros.motion.path import Path

BLEND = 0.012  # rad; how far from its path the arm is sent to round a corner

_FORESIGHT = 0.8  # of BLEND and of the acceleration limit; the rest is for the measured velocity
_CHOICES, _SAMPLES = 6, 16


def furthest_end(
    path: Path,
    segment: int,
    state: tuple[np.ndarray, np.ndarray],
    ends: tuple[float, float],
    duration: float,
    limits: Limits,
) -> float | None:
    """Return the furthest place between `ends` to which a leg can go, or None if none can.

    The arm is on `segment`, with the (joints,) pose and velocity in `state`. The controller's cubic
    from there must stay near the path, pass each corner, and keep the acceleration limit.
    """
    (pose, velocity), (nearest, furthest) = state, ends
    corners = path.places[(path.places > nearest) & (path.places < furthest)][:2]
    choices = sorted(
        {*np.linspace(nearest, furthest, _CHOICES + 1)[1:].tolist(), *corners.tolist()}
    )
    times, first = np.linspace(0, duration, _SAMPLES)[:, np.newaxis], max(segment - 1, 0)
    off_path = float(path.distances(pose[np.newaxis], first, segment)[0])
    allowed = max(_FORESIGHT * BLEND, off_path + 0.1 * BLEND)
    for end in reversed(choices):
        target, last = path.point(end), path.segment_at(end)
        pull = 6 * (target - pose) / duration**2
        jolts = np.abs([pull - 4 * velocity / duration, pull - 2 * velocity / duration])
        if np.any(jolts > np.array([[_FORESIGHT], [1.01]]) * limits.acceleration):
            continue
        poses, _ = cubic(pose, velocity, target, 0 * velocity, duration, times)
        passed = path.vertices[segment + 1 : last + 1]
        if path.distances(poses, first, max(last, segment)).max() <= allowed and all(
            limits.space.distances(poses, corner).min() <= allowed for corner in passed
        ):
            return end
    return None


def current_segment(path: Path, segment: int, pose: np.ndarray, offered: float) -> int:
    """Return the segment that the arm is on, from `segment` up to the place it has been `offered`.

    Where the path doubles back, only having come to the corner tells the two ways apart.
    """
    while segment + 1 < path.segments and offered > path.places[segment + 1]:
        here, onward = (path.distances(pose[np.newaxis], s, s)[0] for s in (segment, segment + 1))
        to_corner = (path.places[segment + 1] - path.place_of(segment, pose)) * path.radians[
            segment
        ]
        if to_corner > BLEND and onward >= here - BLEND / 4:
            break
        segment += 1
    return segment
