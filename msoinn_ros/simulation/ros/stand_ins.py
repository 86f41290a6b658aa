"""A kinematic arm and a drawn camera, to try the pipeline without a robot or a simulator."""

import threading
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from rclpy.node import Node
from rclpy.qos import qos_profile_system_default
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.settings import CommanderSettings, JointSettings
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.motion.legs import Command
from msoinn_ros.nodes import packing, wire
from msoinn_ros.simulation.controller import TrajectoryController
from msoinn_ros.stamps import SECOND, nanoseconds
from msoinn_ros.waiting import wait_for

_FRAME_RATE, _JOINT_RATE = 15, 100


class KinematicArm(Node):
    """A `TrajectoryController` with the real one's topics and QoS, so any command may be lost."""

    NAME, TOPIC = "kinematic_arm", CommanderSettings.topic

    def __init__(self, namespace: str, names: Sequence[str], urdf: str) -> None:
        super().__init__(self.NAME, namespace=namespace)
        joints = read_joints(urdf) if urdf else {}
        continuous = [name for name, joint in joints.items() if joint.kind == "continuous"]
        self.names, self.controller = list(names), TrajectoryController(names, continuous)
        self.accepted: list[JointTrajectory] = []
        self.rejections: list[str] = []
        self._lock, self._time = threading.Lock(), self.get_clock().now().nanoseconds
        self._states = self.create_publisher(JointState, JointSettings.topic, wire.STREAM)
        if urdf:
            topic = JointSettings.description_topic
            self.create_publisher(String, topic, wire.LATCHED).publish(String(data=urdf))
        self.create_subscription(
            JointTrajectory, self.TOPIC, self._on_command, qos_profile_system_default
        )
        self.create_timer(1 / _JOINT_RATE, lambda: self._report(self._catch_up()))

    @property
    def position(self) -> np.ndarray:
        return self.controller.position

    def place(self, pose: Sequence[float] | np.ndarray) -> None:
        """Put the arm in a pose by hand, as in a driver's free-drive mode."""
        with self._lock:
            self.controller.place(pose)

    def lead(self, pose: Sequence[float] | np.ndarray, seconds: float) -> None:
        """Start to lead the arm to a pose by hand."""
        goal = np.array([pose], float)
        with self._lock:
            self.controller.take(Command(tuple(self.names), np.array([seconds]), goal, 0 * goal))

    def guide(self, pose: Sequence[float] | np.ndarray, seconds: float) -> None:
        """Lead the arm to a pose by hand, and return when it is there."""
        self.lead(pose, seconds)
        end = self._time + nanoseconds(seconds)
        wait_for(lambda: self._time > end, "the arm to be guided")

    def _catch_up(self) -> int:
        with self._lock:
            before, self._time = self._time, self.get_clock().now().nanoseconds
            self.controller.step((self._time - before) / SECOND)
            return self._time

    def _report(self, now: int) -> None:
        self._states.publish(packing.joint_state(now, self.names, self.position))

    def _on_command(self, message: JointTrajectory) -> None:
        count, points = len(message.joint_names), message.points
        fault = "a point has the wrong number of values"
        if all(len(p.positions) == count and len(p.velocities) in (0, count) for p in points):
            command = Command(
                tuple(message.joint_names),
                np.array(
                    [p.time_from_start.sec + p.time_from_start.nanosec / SECOND for p in points]
                ),
                np.array([point.positions for point in points]),
                np.array([point.velocities or np.zeros(count) for point in points]),
            )
            fault = self.controller.fault(command)
        if fault:
            self.get_logger().error(f"rejected a trajectory: {fault}")
            self.rejections.append(fault)
        elif self.controller.active:
            self._catch_up()
            with self._lock:
                self.controller.take(command)
            self.accepted.append(message)


class KinematicGripper(KinematicArm):
    """Joints with a controller and a publisher of their own. They close no further than `stop`."""

    NAME, TOPIC = "kinematic_gripper", CommanderSettings.gripper_topic

    def __init__(self, namespace: str, *names: str) -> None:
        self.stop = 0.0  # as wide as what it holds
        super().__init__(namespace, names, urdf="")

    @property
    def position(self) -> np.ndarray:
        return np.maximum(self.controller.position, self.stop)


class DrawnCamera(Node):
    """Publishes the picture that it was last given, with a little sensor noise."""

    def __init__(self, namespace: str) -> None:
        super().__init__("drawn_camera", namespace=namespace)
        topic = f"{CameraSettings.topic}/compressed"
        self._frames = self.create_publisher(CompressedImage, topic, wire.STREAM)
        self._jpegs: list[bytes] = []
        self._count = 0
        self.create_timer(1 / _FRAME_RATE, self._take)

    def show(self, picture: np.ndarray | None) -> None:
        """Film a BGR picture from now on, or with None stop publishing."""
        if picture is None:
            self._jpegs = []
            return
        noises = np.random.default_rng(0).integers(0, 6, (3, *picture.shape), np.uint8)
        self._jpegs = [cv2.imencode(".jpg", cv2.add(picture, n))[1].tobytes() for n in noises]

    def _take(self) -> None:
        jpegs, now = self._jpegs, self.get_clock().now().nanoseconds
        self._count += 1
        if jpegs:
            self._send(packing.compressed_image(now, jpegs[self._count % len(jpegs)]))

    def _send(self, frame: Any) -> None:
        self._frames.publish(frame)
