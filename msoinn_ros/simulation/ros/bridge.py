"""A stand-in for ros_gz_bridge, for the message types of our world. It reads the same file.

python -m msoinn_ros.simulation.ros.bridge --ros-args -p config_file:=FILE
"""

import importlib
import os
import sys
import threading
from array import array
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import rclpy
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, PoseWithCovariance, Quaternion
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Empty, Header, String
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.simulation.gazebo import bindings
from msoinn_ros.simulation.routes import Route, read_routes, shipped_routes

_LAZY_PERIOD = 0.5  # s between looks for a lazy route's subscribers


def _time(time: Any) -> Time:
    return Time(sec=time.sec, nanosec=time.nsec)


def _clock(clock: Any) -> Clock:
    return Clock(clock=_time(clock.sim))


def _image(image: Any) -> Image:
    return Image(
        header=Header(stamp=_time(image.header.stamp)),
        height=image.height,
        width=image.width,
        encoding="rgb8",
        step=image.step,
        data=array("B", image.data),
    )


def _joint_state(model: Any) -> JointState:
    return JointState(
        header=Header(stamp=_time(model.header.stamp)),
        name=[joint.name for joint in model.joint],
        position=array("d", [joint.axis1.position for joint in model.joint]),
        velocity=array("d", [joint.axis1.velocity for joint in model.joint]),
    )


def _odometry(odometry: Any) -> Odometry:
    """Carry the pose and the frames' names, and leave the twist out."""
    at, turned = odometry.pose.position, odometry.pose.orientation
    frames = {entry.key: entry.value[0] for entry in odometry.header.data}
    pose = Pose(
        position=Point(x=at.x, y=at.y, z=at.z),
        orientation=Quaternion(x=turned.x, y=turned.y, z=turned.z, w=turned.w),
    )
    return Odometry(
        header=Header(stamp=_time(odometry.header.stamp), frame_id=frames["frame_id"]),
        child_frame_id=frames["child_frame_id"],
        pose=PoseWithCovariance(pose=pose),
    )


def _trajectory(command: JointTrajectory) -> dict[str, Any]:
    """Gazebo's controller has no use for the stamp or the accelerations."""
    points = [
        {
            "positions": point.positions,
            "velocities": point.velocities,
            "time_from_start": {
                "sec": point.time_from_start.sec,
                "nsec": point.time_from_start.nanosec,
            },
        }
        for point in command.points
    ]
    # Gazebo reads the first point unchecked, but drops a command that names no joints.
    return {"joint_names": command.joint_names if points else [], "points": points}


# By direction and Gazebo's type: the ROS type, the module that has Gazebo's, and the conversion.
_CONVERSIONS: dict[tuple[str, str], tuple[type, str, Callable[[Any], Any]]] = {
    ("GZ_TO_ROS", "Clock"): (Clock, "clock", _clock),
    ("GZ_TO_ROS", "Image"): (Image, "image", _image),
    ("GZ_TO_ROS", "Model"): (JointState, "model", _joint_state),
    ("GZ_TO_ROS", "Odometry"): (Odometry, "odometry", _odometry),
    ("GZ_TO_ROS", "StringMsg"): (String, "stringmsg", lambda text: String(data=text.data)),
    ("ROS_TO_GZ", "Empty"): (Empty, "empty", lambda _: {}),
    ("ROS_TO_GZ", "JointTrajectory"): (JointTrajectory, "joint_trajectory", _trajectory),
}


class Bridge(Node):
    def __init__(self) -> None:
        super().__init__("gazebo_bridge")
        transport, self._messages = bindings()
        self._gazebo = transport.Node()
        self._delivering = threading.Lock()  # Gazebo delivers on threads of its own
        path = self.declare_parameter("config_file", str(shipped_routes())).value
        for route in read_routes(Path(path)):
            self._open(route)

    def close(self) -> None:
        self._delivering.acquire()
        self.destroy_node()

    def _open(self, route: Route) -> None:
        name = route.gz_type_name.removeprefix("gz.msgs.")
        conversion = _CONVERSIONS.get((route.direction, name))
        if not conversion or not route.ros_type_name.endswith(f"/{conversion[0].__name__}"):
            kind = f"{route.direction} {route.ros_type_name} {route.gz_type_name}"
            raise MsoinnError(f"{route.ros_topic_name}: {kind} needs ros_gz_bridge")
        ros_type, module, convert = conversion
        gz_type = getattr(importlib.import_module(f"{self._messages.__name__}.{module}_pb2"), name)
        carry = self._to_ros if route.direction == "GZ_TO_ROS" else self._to_gazebo
        carry(route, ros_type, gz_type, convert)

    def _to_gazebo(self, route: Route, ros_type: type, gz_type: type, convert: Callable) -> None:
        publisher = self._gazebo.advertise(route.gz_topic_name, gz_type)
        self.create_subscription(
            ros_type,
            route.ros_topic_name,
            lambda message: publisher.publish(gz_type(**convert(message))),
            wire.STREAM,
        )

    def _to_ros(self, route: Route, ros_type: type, gz_type: type, convert: Callable) -> None:
        publisher = self.create_publisher(ros_type, route.ros_topic_name, wire.STREAM)
        topic = route.gz_topic_name

        def pass_on(message: Any) -> None:
            with self._delivering:
                publisher.publish(convert(message))

        def follow_demand() -> None:
            wanted = not route.lazy or publisher.get_subscription_count() > 0
            subscribed = topic in self._gazebo.subscribed_topics()
            if wanted and not subscribed:
                self._gazebo.subscribe(gz_type, topic, pass_on)
            elif subscribed and not wanted:
                self._gazebo.unsubscribe(topic)

        follow_demand()
        if route.lazy:
            self.create_timer(_LAZY_PERIOD, follow_demand)


def main() -> None:
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        bridge = Bridge()
    except MsoinnError as error:
        sys.exit(f"gazebo_bridge: {error}")
    with suppress(KeyboardInterrupt):
        rclpy.spin(bridge)
    bridge.close()
    rclpy.shutdown()
    os._exit(0)  # an orderly exit aborts if one of Gazebo's threads calls into Python


if __name__ == "__main__":
    main()
