"""Play a bag's input topics, and nothing else, to the nodes in one namespace."""

import time
from collections.abc import Callable, Mapping

from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from msoinn_ros.bags import replay
from msoinn_ros.bags.bag import Bag, Topic
from msoinn_ros.bags.topics import find_description
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.operator import Operator, wait_for
from msoinn_ros.pipeline.configuration import COMMANDER, Configuration
from msoinn_ros.stamps import SECOND, stamp_of

_CLOCK_STEP = SECOND // 100
_START_TIMEOUT = 180  # s; the very first start compiles the clusterer
_DRAIN = 1.0  # s for the last input to get through the nodes


class Player(Operator):
    """Publishes the recorded bytes and the clock, and tells what comes back. Use in `spinning`."""

    def __init__(
        self,
        namespace: str,
        configuration: Configuration,
        bag: Bag,
        topics: Mapping[str, Topic],
        say: Callable[[str], None],
    ) -> None:
        super().__init__(namespace)
        self._bag, self._say, self._now = bag, say, bag.start
        self._expected = configuration.nodes.keys() - {COMMANDER}
        self._ticks = self.create_publisher(Clock, replay.CLOCK, 1)
        self._outlets = [
            (topic, self._advertise(topic, replay.input_topic(modality), QoSProfile(depth=100)))
            for modality, topic in topics.items()
        ]
        if description := find_description(bag, configuration):
            topic, data = description
            self._advertise(topic, replay.DESCRIPTION, wire.LATCHED).publish(topic.to_cdr(data))
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self._say_pose, wire.STREAM)
        self.create_subscription(String, wire.ANNOUNCEMENTS, lambda m: say(m.data), wire.STREAM)

    def wait_for_nodes(self, have_ended: Callable[[], bool]) -> None:
        def are_listening() -> bool:
            if have_ended():
                raise MsoinnError("the nodes did not start")
            if COMMANDER in self.diagnoses:
                raise MsoinnError(
                    f"an arm is commanded in {self.get_namespace()}; replay elsewhere"
                )
            heard = all(outlet.get_subscription_count() for _, outlet in self._outlets)
            return heard and self._expected <= self.diagnoses.keys()

        wait_for(are_listening, f"the nodes in {self.get_namespace()}", _START_TIMEOUT)

    def play(self, rate: float, teaching: bool) -> None:
        """Return when the excerpt has been played, and what it taught has been saved."""
        self._tick()
        self.call("teach", teaching)
        began = time.monotonic()
        for received, topic, data in self._bag.messages({t.name for t, _ in self._outlets}):
            while self._now < received:
                self._now = min(self._now + _CLOCK_STEP, received)
                due = began + (self._now - self._bag.start) / SECOND / rate
                time.sleep(max(due - time.monotonic(), 0))
                self._tick()
            for outlet in (outlet for source, outlet in self._outlets if source is topic):
                try:
                    outlet.publish(topic.to_cdr(data))
                except MsoinnError as error:
                    self.get_logger().warning(f"skipped on {topic.name}: {error}", once=True)
        time.sleep(_DRAIN)
        if teaching:
            self.call("teach", on=False)
            self._say(self.call("save"))

    def _tick(self) -> None:
        self._ticks.publish(Clock(clock=wire.header(self._now).stamp))

    def _advertise(self, topic: Topic, name: str, qos: QoSProfile) -> Publisher:
        return self.create_publisher(wire.message_type(topic.type), name, qos)

    def _say_pose(self, pose: JointState) -> None:
        joints = " ".join(f"{n}={v:.3f}" for n, v in zip(pose.name, pose.position, strict=True))
        self._say(f"{stamp_of(pose, 0) / SECOND:.3f} recalled {joints}")
