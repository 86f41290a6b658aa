"""Where a URDF's links are in a pose, and how fast their points can move. Needs pinocchio."""

import math
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import pinocchio

from msoinn_ros.arm.limits import Limits
from msoinn_ros.motion.robot_files import leader_of, no_model, read_numbers

_MOVING = ("revolute", "continuous", "prismatic")


class Kinematics:
    """A configuration has a number for each joint of the URDF; a pose, for each of the arm's.

    Body 0 is all that is fixed to the root. Joint i of a configuration moves body i + 1.
    """

    def __init__(self, robot: Element, limits: Limits) -> None:
        self._model = pinocchio.buildModelFromXML(_skeleton(robot))
        self._data = self._model.createData()
        self.names: list[str] = list(self._model.names)[1:]
        if missing := [name for name in limits.names if name not in self.names]:
            raise no_model(
                f"the URDF with the arm's geometry has no moving joint {', '.join(missing)}",
                "publish one that has all of arm_commander.joints",
            )
        by_name = {joint.attrib["name"]: joint for joint in robot.findall("joint")}
        joints = [by_name[name] for name in self.names]
        self.slides = np.array([joint.get("type") == "prismatic" for joint in joints])
        axes = np.array([read_numbers(joint.find("axis"), "xyz", "1 0 0") for joint in joints])
        if not axes.any(axis=1).all():
            raise ValueError("a joint's axis is 0 0 0")
        self._axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)
        self._leaders = [leader_of(name, by_name) for name in self.names]
        self._arm = limits.names
        # (configuration, pose): how far each joint goes when one of the arm's goes by 1
        self.gains = np.array(
            [[gain * (leader == name) for name in self._arm] for leader, gain, _ in self._leaders]
        )
        ranges = {name: _range(joint) for name, joint in by_name.items()}
        ranges.update(zip(self._arm, zip(limits.lower, limits.upper, strict=True), strict=True))
        self._resting = {name: min(max(0.0, low), high) for name, (low, high) in ranges.items()}
        self._travel = [
            abs(gain) * max(map(abs, ranges[leader])) + abs(offset) if slides else 0.0
            for (leader, gain, offset), slides in zip(self._leaders, self.slides, strict=True)
        ]

    def offsets(self, others: Mapping[str, float]) -> np.ndarray:
        """Return the configuration for a pose of zeros. A joint that is not heard rests at zero."""
        heard = {name: value for name, value in others.items() if math.isfinite(value)}
        values = self._resting | heard | dict.fromkeys(self._arm, 0.0)
        return np.array([gain * values[leader] + offset for leader, gain, offset in self._leaders])

    def mount(self, link: str) -> tuple[int, np.ndarray]:
        """Return a link's body, and its (4, 4) placement on that."""
        frame = self._model.frames[self._model.getFrameId(link, pinocchio.FrameType.BODY)]
        body = frame.parentJoint if hasattr(frame, "parentJoint") else frame.parent
        return body, frame.placement.homogeneous

    def place(self, configuration: np.ndarray) -> list[pinocchio.SE3]:
        """Return the placement of each body, which holds until the next call."""
        pinocchio.forwardKinematics(self._model, self._data, configuration)
        return self._data.oMi

    def levers(self, body: int, points: np.ndarray) -> np.ndarray:
        """Bound how far any of a body's (n, 3) points goes, in m, when each joint goes by 1."""
        levers, beyond = np.zeros(len(self.names)), 0.0
        while body:
            joint = body - 1
            radius = np.linalg.norm(np.cross(points, self._axes[joint]), axis=1).max()
            levers[joint] = 1.0 if self.slides[joint] else max(radius + beyond, 1e-9)
            # Whatever this joint does, the points stay in a ball about a point on its axis.
            along = points @ self._axes[joint]
            centre = self._axes[joint] * (along.min() + along.max()) / 2
            beyond += np.linalg.norm(points - centre, axis=1).max() + self._travel[joint]
            points = self._model.jointPlacements[body].act(centre)[np.newaxis]
            body = self._model.parents[body]
        return levers


def _skeleton(robot: Element) -> str:
    """Return a URDF of bare links, and of joints that are fixed or take one number."""
    bare = Element("robot", name="arm")
    for link in robot.findall("link"):
        SubElement(bare, "link", name=link.attrib["name"])
    for joint in robot.findall("joint"):
        kind = joint.attrib["type"]
        kind = kind.replace("continuous", "revolute") if kind in _MOVING else "fixed"
        copy = SubElement(bare, "joint", name=joint.attrib["name"], type=kind)
        copy.extend(child for child in joint if child.tag in ("parent", "child", "origin", "axis"))
        SubElement(copy, "limit", lower="-1", upper="1", effort="1", velocity="1")
    return tostring(bare, encoding="unicode")


def _range(joint: Element) -> tuple[float, float]:
    limit = joint.find("limit")
    bounds = {} if limit is None else limit.attrib
    return float(bounds.get("lower", 0)), float(bounds.get("upper", 0))
