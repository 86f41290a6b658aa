"""What the robot sees, and how its arm stands, for a program that draws them."""

from collections.abc import Callable
from typing import Any

from rclpy.context import Context
from rclpy.node import Node
from std_msgs.msg import String

from msoinn_ros.arm.description import MOST_DESCRIPTIONS
from msoinn_ros.client.reports import Reports
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.streams import StreamSubscription

_TICK = 0.1  # s

Callback = Callable[[Any], object]


class Watch:
    """The nodes make previews only between `start` and `stop`. Of each, only the latest is kept.

    `urdfs` are the robot's descriptions, oldest first, and `pose` is the last that was heard.
    """

    def __init__(self, namespace: str, context: Context, reports: Reports) -> None:
        self.node = Node(
            "msoinn_watch", namespace=namespace, context=context, start_parameter_services=False
        )
        self.urdfs: tuple[str, ...] = ()
        self.pose: dict[str, float] = {}
        self._reports, self._described = reports, set[str]()
        self._callbacks: tuple[Callback, Callback] | None = None
        self._streams: dict[str, StreamSubscription] = {}
        self.node.create_timer(_TICK, self._tick)

    @property
    def cameras(self) -> list[str]:
        """The modalities of the camera nodes that are running."""
        return self._reports.codes("camera")

    def start(
        self,
        on_frame: Callable[[wire.Preview], object],
        on_pose: Callable[[dict[str, float]], object],
    ) -> None:
        """Call these on another thread. A pose has each joint's position in rad or m, by name."""
        self._callbacks = on_frame, on_pose

    def stop(self) -> None:
        self._callbacks = None

    def _tick(self) -> None:
        """Subscribe here, as rclpy's executor fails if another thread destroys an entity."""
        for topic in set(self._reports.codes("description_topic")) - self._described:
            self._described.add(topic)
            self.node.create_subscription(String, topic, self._on_description, wire.DESCRIPTIONS)
        if self._callbacks:
            for camera in self.cameras:
                self._follow(wire.previews(camera), self._on_frame)
            self._follow(wire.POSE_PREVIEWS, self._on_pose)
        else:
            while self._streams:
                self._streams.popitem()[1].close()

    def _follow(self, channel: wire.Channel[Any], callback: Callback) -> None:
        if channel.topic not in self._streams:
            reader = channel.reader(callback, self.node.get_logger().error)
            self._streams[channel.topic] = StreamSubscription(
                self.node, String, channel.topic, reader, channel.qos
            )
        self._streams[channel.topic].renew_if_silent()

    def _on_frame(self, preview: wire.Preview) -> None:
        if callbacks := self._callbacks:
            callbacks[0](preview)

    def _on_pose(self, pose: dict[str, float]) -> None:
        self.pose = pose
        if callbacks := self._callbacks:
            callbacks[1](pose)

    def _on_description(self, message: String) -> None:
        others = [urdf for urdf in self.urdfs if urdf != message.data]
        self.urdfs = (*others, message.data)[-MOST_DESCRIPTIONS:]
