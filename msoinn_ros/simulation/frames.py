"""Poses as SDF gives them, (x, y, z, roll, pitch, yaw) in metres and radians, and as matrices."""

import math

import cv2
import numpy as np

from msoinn_ros.simulation.sdf import Vector


def turn(axis: Vector, angle: float) -> np.ndarray:
    """Return the (4, 4) rotation about a unit axis."""
    matrix = np.eye(4)
    matrix[:3, :3] = cv2.Rodrigues(angle * np.array(axis, float))[0]
    return matrix


def matrix_of(pose: Vector) -> np.ndarray:
    """Return the (4, 4) transform of a pose. Angles that are left out are zero."""
    *place, roll, pitch, yaw = (*pose, 0, 0, 0)[:6]
    matrix = turn((0, 0, 1), yaw) @ turn((0, 1, 0), pitch) @ turn((1, 0, 0), roll)
    matrix[:3, 3] = place
    return matrix


def pose_of(matrix: np.ndarray) -> tuple[float, ...]:
    roll, yaw = math.atan2(matrix[2, 1], matrix[2, 2]), math.atan2(matrix[1, 0], matrix[0, 0])
    pitch = math.atan2(-matrix[2, 0], math.hypot(matrix[0, 0], matrix[1, 0]))
    return (*matrix[:3, 3].tolist(), roll, pitch, yaw)
