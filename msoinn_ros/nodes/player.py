"""Play a bag's input topics, and nothing else, to the nodes in one namespace."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from msoinn_ros.association.matches import Match
from msoinn_ros.bags import replay
from msoinn_ros.bags.bag import Bag, Topic
from msoinn_ros.bags.topics import find_descriptions
from msoinn_ros.config.configuration import COMMANDER, Configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.operator import Operator
from msoinn_ros.processes import Processes
from msoinn_ros.stamps import SECOND, nanoseconds, stamp_of
from msoinn_ros.waiting import wait_while_running

_CLOCK_STEP = SECOND // 100
_MOST_CATCHING_UP = 0.05  # s
_PATIENCE = 2.0  # s for an input to get through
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
        self._topics, self._due = topics, 0.0
        self._outlets = {
            modality: self._advertise(topic, replay.input_topic(modality), QoSProfile(depth=100))
            for modality, topic in topics.items()
        }
        self._turnstiles = {name: _Turnstile(_slack(configuration, name)) for name in topics}
        for modality, turnstile in self._turnstiles.items():
            is_cue = modality in configuration.associator.pose_cues
            furthest = wire.judgements(modality) if is_cue else wire.matches(modality)
            furthest.subscribe(self, turnstile.passed)
        if descriptions := find_descriptions(bag, configuration):
            outlet = self.create_publisher(String, replay.DESCRIPTION, wire.DESCRIPTIONS)
            for topic, data in descriptions:
                outlet.publish(topic.to_cdr(data))
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self._say_pose, wire.STREAM)
        self.create_subscription(String, wire.ANNOUNCEMENTS, lambda m: say(m.data), wire.STREAM)

    def wait_for_nodes(self, processes: Processes) -> None:
        def are_listening() -> bool:
            if COMMANDER in self.diagnoses:
                raise MsoinnError(
                    f"an arm is commanded in {self.get_namespace()}; replay elsewhere"
                )
            heard = all(outlet.get_subscription_count() for outlet in self._outlets.values())
            return heard and self._expected <= self.diagnoses.keys()

        wait_while_running(processes, are_listening, f"the nodes in {self.get_namespace()}")

    def play(self, rate: float, teaching: bool) -> None:
        """Return when the excerpt has been played, and what it taught has been saved."""
        self._tick()
        self.call("teach", teaching)
        self._due = time.monotonic()
        for received, topic, data in self._bag.messages({t.name for t in self._topics.values()}):
            self._advance(received, rate)
            for modality in (name for name, source in self._topics.items() if source is topic):
                try:
                    self._send(modality, data, received)
                except MsoinnError as error:
                    self.get_logger().warning(f"skipped on {topic.name}: {error}", once=True)
        time.sleep(_DRAIN)
        if teaching:
            self.call("teach", on=False)
            self._say(self.call("save"))

    def _advance(self, stamp: int, rate: float) -> None:
        """Run the clock up to `stamp`. Lost time is not made up, as a burst would fill queues."""
        while self._now < stamp:
            step, now = min(_CLOCK_STEP, stamp - self._now), time.monotonic()
            self._due = max(self._due, now - _MOST_CATCHING_UP) + step / SECOND / rate
            time.sleep(max(self._due - now, 0))
            self._now += step
            self._tick()

    def _send(self, modality: str, data: bytes, received: int) -> None:
        topic = self._topics[modality]
        self._turnstiles[modality].admit(stamp_of(topic.decode(data), received), received)
        self._outlets[modality].publish(topic.to_cdr(data))

    def _tick(self) -> None:
        self._ticks.publish(Clock(clock=wire.header(self._now).stamp))

    def _advertise(self, topic: Topic, name: str, qos: QoSProfile) -> Publisher:
        return self.create_publisher(wire.message_type(topic.type), name, qos)

    def _say_pose(self, pose: JointState) -> None:
        joints = " ".join(f"{n}={v:.3f}" for n, v in zip(pose.name, pose.position, strict=True))
        self._say(f"{stamp_of(pose, 0) / SECOND:.3f} recalled {joints}")


def _slack(configuration: Configuration, modality: str) -> float:
    """Return how many seconds of input may be under way. A camera has no queue."""
    is_camera = modality in configuration.associator.cameras
    return configuration.input_of(modality).period + (0.02 if is_camera else 0.1)


class _Turnstile:
    """Holds an input back until those before it are through, so that slow nodes drop none.

    It counts in the recorder's time, since publishers on one topic may have different clocks.
    """

    def __init__(self, slack: float) -> None:
        self._slack, self._changed = nanoseconds(slack), threading.Condition()
        self._sent: deque[tuple[int, int]] = deque(maxlen=1000)  # stamp, and time received
        self._through: int | None = None  # None while inputs are getting nowhere, as bad ones do

    def admit(self, stamp: int, received: int) -> None:
        with self._changed:
            if not self._changed.wait_for(self._is_clear, _PATIENCE):
                self._through = None
            self._sent.appendleft((stamp, received))

    def passed(self, outcome: Match | wire.Judgement) -> None:
        stamp = outcome.stamp
        with self._changed:
            self._through = next((received for s, received in self._sent if s == stamp), stamp)
            self._changed.notify()

    def _is_clear(self) -> bool:
        return (
            self._through is None
            or not self._sent
            or self._sent[0][1] - self._through <= self._slack
        )
