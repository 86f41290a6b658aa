"""Straight lines in joint space, end to end, measured by the time that they take."""

import numpy as np

from msoinn_ros.arm.limits import Limits

_SHORTEST = 1e-9  # s; a shorter segment has no direction


class Path:
    """`vertices` are (n, joints). A place is seconds from the first, at the speed limit.

    On each segment, the joint that takes longest measures progress.
    """

    def __init__(self, vertices: np.ndarray, limits: Limits) -> None:
        moves = (np.abs(np.diff(vertices, axis=0)) / limits.speed).max(axis=1) > _SHORTEST
        self.vertices = vertices[[True, *moves]] if moves.any() else vertices[[0, -1]]
        self._ways, self._weights = np.diff(self.vertices, axis=0), limits.space.weights
        lengths = np.abs(self._ways) / limits.speed
        self._leads = lengths.argmax(axis=1)
        self.places = np.concatenate([[0], np.cumsum(lengths.max(axis=1))])  # of the vertices
        signs = np.sign(self._ways[np.arange(len(self._ways)), self._leads])
        self._scales = signs / limits.speed[self._leads]
        self.radians = (limits.speed * self._weights)[self._leads]  # in a second of each segment

    @property
    def length(self) -> float:
        return float(self.places[-1])

    @property
    def segments(self) -> int:
        return len(self._ways)

    def segment_at(self, place: float) -> int:
        """Return the segment that a place is on; at a corner, the one that ends there."""
        return min(max(int(np.searchsorted(self.places, place)) - 1, 0), self.segments - 1)

    def point(self, place: float) -> np.ndarray:
        if place >= self.length:
            return self.vertices[-1]
        segment = self.segment_at(place)
        start, end = self.places[segment : segment + 2]
        return self.vertices[segment] + self._ways[segment] * ((place - start) / (end - start))

    def along(self, segment: int, vector: np.ndarray) -> float:
        """Return a (joints,) step or velocity in places, as a segment measures it."""
        return float(vector[self._leads[segment]] * self._scales[segment])

    def place_of(self, segment: int, pose: np.ndarray) -> float:
        return float(self.places[segment]) + self.along(segment, pose - self.vertices[segment])

    def distances(self, poses: np.ndarray, first: int, last: int) -> np.ndarray:
        """Return how far each of (m, joints) poses is from those segments, in radians."""
        starts = self.vertices[first : last + 1] * self._weights
        ways = self._ways[first : last + 1] * self._weights
        offsets = (poses * self._weights)[:, np.newaxis] - starts
        shares = (offsets * ways).sum(axis=2) / np.maximum((ways * ways).sum(axis=1), 1e-18)
        gaps = offsets - np.clip(shares, 0, 1)[..., np.newaxis] * ways
        return np.abs(gaps).max(axis=2).min(axis=1)
