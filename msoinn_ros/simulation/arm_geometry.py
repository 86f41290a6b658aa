"""The simulated arm's joints, and where its fingers and its camera are. Metres and radians."""

import math
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from msoinn_ros.arm.description import read_joints
from msoinn_ros.simulation.frames import matrix_of, turn
from msoinn_ros.simulation.gazebo import PARTS
from msoinn_ros.simulation.sdf import Vector

URDF = PARTS / "arm.urdf"
_JOINTS = read_joints(URDF.read_text(encoding="utf-8"))
ARM = {name: joint for name, joint in _JOINTS.items() if joint.kind == "revolute"}
FINGERS = {name: joint for name, joint in _JOINTS.items() if joint.kind == "prismatic"}

MOUNT = (0.22, 0.46, 0.75, 0, 0, math.pi / 2)  # the base's pose in the world
FIXED_CAMERA = (0, 0, 1.15, 0, 0, 0)  # in the world
# On the link `hand`. While the fingers point down, it looks away from the base and a little up.
WRIST_CAMERA = (-0.056, 0, 0.05, 0, math.pi - 0.14, 0)

_SHOULDER_HEIGHT, _UPPER_ARM, _FOREARM, _HAND = 0.15, 0.27, 0.22, 0.18


def _offset_and_axis(joint: ElementTree.Element) -> list[list[float]]:
    parts = (*joint.iter("origin"), *joint.iter("axis"))
    return [list(map(float, part.attrib["xyz"].split())) for part in parts]


_CHAIN = [_offset_and_axis(j) for j in ElementTree.parse(URDF).iterfind("joint[@type='revolute']")]


class Spot(NamedTuple):
    """A place as the base sees it: its bearing, its distance, and its height above the bench."""

    yaw: float
    reach: float
    height: float = 0.0

    @property
    def xyz(self) -> tuple[float, float, float]:
        return self.reach * math.cos(self.yaw), self.reach * math.sin(self.yaw), self.height


def pointing_down_at(spot: Spot) -> np.ndarray:
    """Return the (6,) pose, elbow up, that has the fingertips at a spot within its reach."""
    rise = spot.height + _HAND - _SHOULDER_HEIGHT
    squares = spot.reach**2 + rise**2 - _UPPER_ARM**2 - _FOREARM**2
    elbow = math.acos(squares / (2 * _UPPER_ARM * _FOREARM))
    bend = math.atan2(_FOREARM * math.sin(elbow), _UPPER_ARM + _FOREARM * math.cos(elbow))
    shoulder = math.atan2(spot.reach, rise) - bend
    return np.array([spot.yaw, shoulder, elbow, 0, math.pi - shoulder - elbow, 0])


def hand_in_base(pose: Vector | np.ndarray) -> np.ndarray:
    """Return the (4, 4) transform of the link `hand`, for the arm's (6,) pose."""
    matrix = np.eye(4)
    for (offset, axis), angle in zip(_CHAIN[:-1], pose, strict=False):
        matrix = matrix @ matrix_of(offset) @ turn(axis, angle)
    return matrix


def fingertips(pose: Vector | np.ndarray) -> Spot:
    x, y, height, _ = (hand_in_base(pose) @ [0, 0, _HAND, 1]).tolist()
    return Spot(math.atan2(y, x), math.hypot(x, y), height)


def wrist_camera_in_world(pose: Vector | np.ndarray) -> np.ndarray:
    return matrix_of(MOUNT) @ hand_in_base(pose) @ matrix_of(WRIST_CAMERA)
