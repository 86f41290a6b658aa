"""Distances between poses, for joints that turn, turn without end, or slide."""

import math
from collections.abc import Collection, Sequence

import numpy as np

SAME_ANGLE = 0.03  # rad; poses this close on every joint are one pose
SAME_LENGTH = 0.002  # m; the same, for a prismatic joint


class JointSpace:
    """The distance between two poses is the largest on any joint, in radians.

    A continuous joint goes the short way round. A prismatic joint counts 2 mm as 0.03 rad, so
    that one tolerance serves both kinds.
    """

    def __init__(
        self, names: Sequence[str], continuous: Collection[str], prismatic: Collection[str]
    ) -> None:
        self._turn = np.array([math.tau if name in continuous else 0.0 for name in names])
        self._wraps = bool(self._turn.any())
        self.slides = np.array([name in prismatic for name in names])
        self.weights = np.where(self.slides, SAME_ANGLE / SAME_LENGTH, 1.0)

    def align(self, vector: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """Return `vector` with each continuous joint in the turn nearest to `reference`."""
        if not self._wraps:
            return vector
        return vector + np.round((reference - vector) / math.tau) * self._turn

    def unwrap(self, path: np.ndarray) -> np.ndarray:
        """Return a copy of an (n, joints) path with each pose aligned to the one before it."""
        path = np.array(path, float)
        for index in range(1, len(path)):
            path[index] = self.align(path[index], path[index - 1])
        return path

    def gaps(self, poses: np.ndarray, pose: np.ndarray) -> np.ndarray:
        """Return the distance from `pose` on each joint, in the shape of `poses`."""
        return np.abs(self.align(poses, pose) - pose) * self.weights

    def distance(self, a: np.ndarray, b: np.ndarray) -> float:
        return float(self.gaps(a, b).max())

    def distances(self, poses: np.ndarray, pose: np.ndarray) -> np.ndarray:
        """Return the (n,) distances of (n, joints) poses from one."""
        return self.gaps(poses, pose).max(axis=1)

    def embed(self, poses: np.ndarray) -> np.ndarray:
        """Return (n, joints) poses as points whose Euclidean distance is never above `distance`."""
        points = poses * self.weights
        if self._wraps:
            turns = self._turn > 0
            angles = points.compress(turns, 1)
            points = np.hstack([points.compress(~turns, 1), np.cos(angles), np.sin(angles)])
        return points / math.sqrt(len(self._turn))
