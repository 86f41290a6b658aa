"""Fetch the description that a running robot publishes."""

from collections.abc import Collection

from rclpy.node import Node
from std_msgs.msg import String

from msoinn_ros.arm.description import read_joints
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.waiting import wait_for

_PATIENCE = 10  # s


def fetch_urdf(namespace: str, topic: str, joints: Collection[str]) -> str:
    """Return the URDF on `topic` that has these joints."""
    heard: list[String] = []

    def fitting() -> list[str]:
        return [m.data for m in heard.copy() if read_joints(m.data).keys() >= set(joints)]

    with ros_context():
        node = Node("msoinn_description_reader", namespace=namespace)
        node.create_subscription(String, topic, heard.append, wire.DESCRIPTIONS)
        with spinning(node):
            wait_for(fitting, f"the arm's URDF on {topic}; --urdf reads a file", _PATIENCE)
    return fitting()[-1]
