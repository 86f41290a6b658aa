"""Publish the simulated arm's URDF on robot_description, as a driver does.

python -m msoinn_ros.simulation.ros.describer --ros-args -r __ns:=/sim
"""

from contextlib import suppress

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.nodes import wire
from msoinn_ros.simulation.arm_geometry import URDF


def main() -> None:
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node("arm_describer")
    publisher = node.create_publisher(String, JointSettings.description_topic, wire.LATCHED)
    publisher.publish(String(data=URDF.read_text(encoding="utf-8")))
    node.create_timer(0.5, lambda: None)  # or nothing would wake Python to act on Ctrl-C
    with suppress(KeyboardInterrupt):
        rclpy.spin(node)
    node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
