"""A bare rclpy node that passes frames on: `python -m benchmarks.relay FROM TO`."""

import sys
from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image


def main(source: str, sink: str) -> None:
    rclpy.init(args=[])
    node = rclpy.create_node("relay")
    publisher = node.create_publisher(Image, sink, 1)
    node.create_subscription(Image, source, publisher.publish, 1)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main(*sys.argv[1:])
