"""A real UR5 and Panda among random boxes, and a collision check that shares no code with ours."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.limits import Limits, find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.memory.contents import Waypoint
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.commander import Commander
from msoinn_ros.motion.performer import Outputs
from msoinn_ros.motion.plan import Order
from msoinn_ros.motion.routes import Router
from msoinn_ros.motion.solids import coal

SHARE = Path(str(metadata.distribution("example-robot-data").locate_file("cmeel.prefix/share")))
ROBOTS = SHARE / "example-robot-data" / "robots"
FINGER = 0.02  # m

Box = tuple[np.ndarray, np.ndarray, np.ndarray]  # size, centre, and roll, pitch and yaw


@dataclass(frozen=True)
class Arm:
    urdf: Path
    srdf: Path
    joints: tuple[str, ...]

    def settings(self, boxes: Sequence[Box] = (), **values: Any) -> CommanderSettings:
        obstacles = [
            "box{} box size {} {} {} at {} {} {} rpy {} {} {}".format(n, *np.concatenate(box))
            for n, box in enumerate(boxes)
        ]
        values = {
            "srdf": str(self.srdf),
            "mesh_folders": [str(SHARE)],
            "obstacles": obstacles,
        } | values
        return CommanderSettings(joints=self.joints, **values)

    @property
    def limits(self) -> Limits:
        return find_limits(self.settings(), read_joints(self.urdf.read_text()))

    def router(
        self, boxes: Sequence[Box] = (), arm_map: ArmMap | None = None, **values: Any
    ) -> Router:
        settings = self.settings(boxes, **values)
        return Router([self.urdf.read_text()], self.limits, settings, arm_map or ArmMap())

    def first_command(
        self, boxes: Sequence[Box], arm_map: ArmMap, start: np.ndarray, goal: np.ndarray
    ) -> float:
        """Return the processor seconds that a commander takes to set off, or to refuse."""
        outputs, events = Outputs(lambda _: None, lambda: None, lambda _: None), list[Event]()
        commander = Commander(self.settings(boxes), outputs, events.append, lambda: 1, lambda: 0)
        commander.map, urdf = arm_map, self.urdf.read_text()
        commander.describe(read_joints(urdf), urdf)
        commander.hear_mode(None)
        commander.hear_joints(1, dict(zip(self.joints, start, strict=True)) | OTHERS)
        commander.enable()
        order = Order(1, 1, (Waypoint(dict(zip(self.joints, goal, strict=True))),))
        began = time.process_time()
        commander.recall(order)
        assert events[0].kind is Kind.MOVE_STARTED or events[0].reason is Reason.COLLISION
        return time.process_time() - began

    def random_poses(self, rng: np.random.Generator, count: int) -> np.ndarray:
        lower, upper = np.clip([self.limits.lower, self.limits.upper], -math.pi, math.pi)
        return rng.uniform(lower, upper, (count, len(self.joints)))


_UR_JOINTS = ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
ARMS = {
    "UR5": Arm(
        ROBOTS / "ur_description/urdf/ur5_robot.urdf",
        ROBOTS / "ur_description/srdf/ur5.srdf",
        tuple(f"{name}_joint" for name in _UR_JOINTS),
    ),
    "Panda": Arm(
        ROBOTS / "panda_description/urdf/panda.urdf",
        ROBOTS / "panda_description/srdf/panda.srdf",
        tuple(f"panda_joint{number}" for number in range(1, 8)),
    ),
}
OTHERS = {"panda_finger_joint1": FINGER}


def random_boxes(rng: np.random.Generator, count: int = 5) -> list[Box]:
    """Return boxes, some as thin as a sheet, within reach and away from the base."""
    boxes = []
    for _ in range(count):
        angle, radius = rng.uniform(0, math.tau), rng.uniform(0.45, 0.8)
        centre = np.array([radius * math.cos(angle), radius * math.sin(angle), rng.uniform(0, 0.8)])
        size = rng.uniform(0.05, 0.3, 3) * [1, 1, rng.choice([0.02, 1])]
        boxes.append((size, centre, rng.uniform(-math.pi, math.pi, 3)))
    return boxes


class Recheck:
    """Pinocchio's own loaders and collision test on the meshes, in poses at even steps."""

    def __init__(self, arm: Arm, boxes: Sequence[Box]) -> None:
        model = self._model = pinocchio.buildModelFromUrdf(str(arm.urdf))
        geometry = self._geometry = pinocchio.buildGeomFromUrdf(
            model, str(arm.urdf), pinocchio.GeometryType.COLLISION, package_dirs=[str(SHARE)]
        )
        geometry.addAllCollisionPairs()
        pinocchio.removeCollisionPairs(model, geometry, str(arm.srdf))
        moving = [n for n, link in enumerate(geometry.geometryObjects) if link.parentJoint]
        for number, (size, centre, angles) in enumerate(boxes):
            placement = pinocchio.SE3(pinocchio.rpy.rpyToMatrix(angles), centre)
            parts = [placement, coal.Box(*size)]
            if pinocchio.__version__.startswith("2."):
                parts.reverse()
            box = geometry.addGeometryObject(pinocchio.GeometryObject(f"box{number}", 0, *parts))
            for link in moving:
                geometry.addCollisionPair(pinocchio.CollisionPair(link, box))
        self._data, self._placed = model.createData(), pinocchio.GeometryData(geometry)

    def touches(self, path: np.ndarray, step: float, margin: float = 0.0) -> bool:
        """Tell whether two things come within `margin` m, in poses `step` rad apart."""
        for request in self._placed.collisionRequests:
            request.security_margin = margin
        scene = (self._model, self._data, self._geometry, self._placed)
        fingers = np.full((len(path), self._model.nq - path.shape[1]), FINGER)
        return any(
            pinocchio.computeCollisions(*scene, configuration, True)
            for one, other in pairwise(np.hstack([path, fingers]))
            for configuration in np.linspace(one, other, int(np.abs(other - one).max() / step) + 2)
        )
