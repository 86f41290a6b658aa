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
        frames = np.array([frame for frame, _, _ in boxes]).reshape(-1, 4, 4)
        halves = np.array([half for _, half, _ in boxes]).reshape(-1, 3)
        radii = np.array([radius for _, _, radius in boxes])
        pairs = [(solids.index(gauge.one), solids.index(gauge.other)) for gauge in gauges]
        ordered = [sorted(pair, key=lambda solid: radii[solid]) for pair in pairs]
        balls, larger = np.array(ordered, int).reshape(-1, 2).T
        self._radii, self._halves = radii[balls], halves[larger].T

        # From the bodies' placements side by side, one product gives all solids' placements.
        mounts = np.zeros((len(kinematics.names) + 1, 4, len(solids), 4))
        mounts[[solid.body for solid in solids], :, np.arange(len(solids))] = frames
        self._mounts = mounts.reshape(4 * len(mounts), 4 * len(solids))
        self._centres = 4 * np.array([balls, larger]) + 3  # columns of that product
        self._axes = 4 * larger + np.arange(3)[:, np.newaxis]

    def distances(self, configurations: np.ndarray) -> np.ndarray:
        """Return (n, pairs) metres that the pairs are at least apart in n configurations."""
        place, bodies = self._kinematics.place, range(len(self._kinematics.names) + 1)
        placed = np.array([[p[b].homogeneous for b in bodies] for p in map(place, configurations)])
        solids = placed[:, :, :3].swapaxes(1, 2).reshape(len(placed), 3, -1) @ self._mounts
        centres = solids.take(self._centres, axis=2)
        gaps = centres[:, :, 0] - centres[:, :, 1]
        local = np.einsum("nip,niap->nap", gaps, solids.take(self._axes, axis=2))
        outside = np.maximum(np.abs(local) - self._halves, 0)
        return np.sqrt(np.einsum("nap,nap->np", outside, outside)) - self._radii


def _bounding_box(solid: Solid) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the box's (4, 4) frame on the body, its half sizes, and the radius of the ball."""
    lower, upper = solid.points.min(axis=0), solid.points.max(axis=0)
    shift = np.eye(4)
    shift[:3, 3] = centre = (lower + upper) / 2
    radius = float(np.linalg.norm(solid.points - centre, axis=1).max())
    return solid.placement.homogeneous @ shift, (upper - lower) / 2, radius
