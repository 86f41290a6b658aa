"""A kinematic arm and a drawn camera, to try the pipeline without a robot or a simulator."""

import threading
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.settings import CommanderSettings, JointSettings
from msoinn_ros.nodes import wire
from msoinn_ros.pipeline.camera_features import CameraSettings
from msoinn_ros.stamps import SECOND, stamp_of

_FRAME_RATE, _JOINT_RATE = 15, 100
_STOPPED = np.finfo(np.float32).eps


class KinematicArm(Node):
    """Follows trajectories exactly, and rejects those that joint_trajectory_controller rejects."""

    def __init__(self, namespace: str, names: Sequence[str], urdf: str) -> None:
        super().__init__("kinematic_arm", namespace=namespace)
        self.names = list(names)
        self.position: np.ndarray = np.zeros(len(names))
        self.accepted: list[JointTrajectory] = []
        self.rejections: list[str] = []
        self._path: tuple[np.ndarray, np.ndarray] | None = None  # stamps, and a pose for each
        self._lock = threading.Lock()
        self._states = self.create_publisher(JointState, JointSettings.topic, wire.STREAM)
        if urdf:
            topic = JointSettings.description_topic
            self.create_publisher(String, topic, wire.LATCHED).publish(String(data=urdf))
        self.create_subscription(JointTrajectory, CommanderSettings.topic, self._on_command, 10)
        self.create_timer(1 / _JOINT_RATE, self._step)

    def place(self, pose: Sequence[float] | np.ndarray) -> None:
        """Put the arm in a pose by hand, as in a driver's free-drive mode."""
        with self._lock:
            self._path, self.position = None, np.array(pose, float)

    def _step(self) -> None:
        now = self.get_clock().now().nanoseconds
        with self._lock:
            self._follow(now)
        self._report(now)

    def _follow(self, now: int) -> None:
        if self._path:
            stamps, poses = self._path
            self.position = np.array([np.interp(now, stamps, joint) for joint in poses.T])

    def _report(self, now: int) -> None:
        self._states.publish(wire.joint_state(now, self.names, self.position))

    def _on_command(self, command: JointTrajectory) -> None:
        now = self.get_clock().now().nanoseconds
        start = stamp_of(command, now)
        offsets = [p.time_from_start for p in command.points]
        stamps = [start + offset.sec * SECOND + offset.nanosec for offset in offsets]
        if fault := self._fault(command, stamps, now):
            self.get_logger().error(f"rejected a trajectory: {fault}")
            self.rejections.append(fault)
            return
        order = [command.joint_names.index(name) for name in self.names]
        poses = np.array([point.positions for point in command.points])[:, order]
        with self._lock:
            self._path = (
                np.array([min(now, stamps[0]), *stamps]),
                np.vstack([self.position, poses]),
            )
        self.accepted.append(command)

    def _fault(self, command: JointTrajectory, stamps: list[int], now: int) -> str:
        count = len(self.names)
        if sorted(command.joint_names) != sorted(self.names):
            return "its joints are not the controller's"
        if not stamps or stamps[-1] < now:
            return "it is empty, or ends in the past"
        if np.any(np.diff(stamps) <= 0):
            return "its times do not increase"
        if np.any(np.abs(command.points[-1].velocities) > _STOPPED):
            return "its last velocity is not zero"
        for point in command.points:
            optional = {len(point.velocities), len(point.accelerations)}
            if len(point.positions) != count or not optional <= {0, count} or point.effort:
                return "a point has the wrong number of values"
        return ""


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
            self._send(wire.compressed_image(now, jpegs[self._count % len(jpegs)]))

    def _send(self, frame: Any) -> None:
        self._frames.publish(frame)
