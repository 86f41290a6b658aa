"""Cheap lower bounds on the distances of many pairs in many poses at once. Needs pinocchio."""

from collections.abc import Sequence

import numpy as np

from msoinn_ros.motion.kinematics import Kinematics
from msoinn_ros.motion.solids import Gauge, Solid


class Bounds:
    """Takes a ball around the smaller solid of each pair, and a box around the larger."""

    def __init__(self, kinematics: Kinematics, gauges: Sequence[Gauge]) -> None:
        self._kinematics = kinematics
        solids = list(dict.fromkeys(s for gauge in gauges for s in (gauge.one, gauge.other)))
        boxes = [_bounding_box(solid) for solid in solids]
        self._bodies = np.array([solid.body for solid in solids], int)
        self._frames = np.array([frame for frame, _, _ in boxes]).reshape(-1, 4, 4)
        halves = np.array([half for _, half, _ in boxes]).reshape(-1, 3)
        radii = np.array([radius for _, _, radius in boxes])
        pairs = [(solids.index(gauge.one), solids.index(gauge.other)) for gauge in gauges]
        ordered = [sorted(pair, key=lambda solid: radii[solid]) for pair in pairs]
        self._balls, self._boxes = np.array(ordered, int).reshape(-1, 2).T
        self._radii, self._halves = radii[self._balls], halves[self._boxes]

    def distances(self, configurations: np.ndarray) -> np.ndarray:
        """Return (n, pairs) metres that the pairs are at least apart in n configurations."""
        place, bodies = self._kinematics.place, range(len(self._kinematics.names) + 1)
        placed = np.array([[p[b].homogeneous for b in bodies] for p in map(place, configurations)])
        frames = placed[:, self._bodies] @ self._frames
        centres, rotations = frames[:, :, :3, 3], frames[:, :, :3, :3]
        # Every centre along the axes of every box: (n, box, centre, 3).
        local = (centres[:, np.newaxis] - centres[:, :, np.newaxis]) @ rotations
        outside = np.maximum(np.abs(local[:, self._boxes, self._balls]) - self._halves, 0)
        return np.sqrt(np.einsum("npi,npi->np", outside, outside)) - self._radii


def _bounding_box(solid: Solid) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the box's (4, 4) frame on the body, its half sizes, and the radius of the ball."""
    lower, upper = solid.points.min(axis=0), solid.points.max(axis=0)
    shift = np.eye(4)
    shift[:3, 3] = centre = (lower + upper) / 2
    radius = float(np.linalg.norm(solid.points - centre, axis=1).max())
    return solid.placement.homogeneous @ shift, (upper - lower) / 2, radius
