"""Publish recorded inputs and their clock to the nodes in one namespace, and nothing else."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping

from rclpy.node import Node
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from msoinn_ros.association.matches import Match
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.nodes import packing, wire
from msoinn_ros.stamps import SECOND, nanoseconds

CLOCK, DESCRIPTION = "clock", "inputs/robot_description"  # within the namespace, like the inputs

_CLOCK_STEP = SECOND // 100
_MOST_CATCHING_UP = 0.05  # s
_PATIENCE = 2.0  # s for an input to get through
_LONGEST_CHANGE = 30.0  # s, after which the associator is taken to have died in it


class Player(Node):
    """`inputs` has each modality's topic and type. Use it inside `spinning`."""

    def __init__(
        self,
        namespace: str,
        configuration: Configuration,
        inputs: Mapping[str, tuple[str, str]],
        start: int,
    ) -> None:
        super().__init__("msoinn_player", namespace=namespace)
        self._now, self._due = start, 0.0
        self._ticks = self.create_publisher(Clock, CLOCK, 1)
        self._outlets = {
            modality: self.create_publisher(
                packing.message_type(kind), topic, QoSProfile(depth=100)
            )
            for modality, (topic, kind) in inputs.items()
        }
        self._throttles = {name: _Throttle(_slack(configuration, name)) for name in inputs}
        for modality, throttle in self._throttles.items():
            is_cue = modality in configuration.associator.pose_cues
            furthest = wire.judgements(modality) if is_cue else wire.matches(modality)
            furthest.subscribe(self, throttle.passed)
        self._idle = threading.Event()
        self._idle.set()
        wire.BUSY.subscribe(self, lambda busy: self._idle.clear() if busy else self._idle.set())

    @property
    def is_heard(self) -> bool:
        return all(outlet.get_subscription_count() for outlet in self._outlets.values())

    def describe(self, descriptions: Iterable[bytes]) -> None:
        """Latch serialised robot descriptions."""
        outlet = self.create_publisher(String, DESCRIPTION, wire.DESCRIPTIONS)
        for data in descriptions:
            outlet.publish(data)

    def tick(self) -> None:
        self._ticks.publish(Clock(clock=packing.header(self._now).stamp))

    def advance(self, stamp: int, rate: float) -> None:
        """Run the clock up to `stamp`. Lost time is not made up, as a burst would fill queues."""
        while self._now < stamp:
            step, now = min(_CLOCK_STEP, stamp - self._now), time.monotonic()
            self._due = max(self._due, now - _MOST_CATCHING_UP) + step / SECOND / rate
            time.sleep(max(self._due - now, 0))
            self._now += step
            self.tick()

    def send(self, modality: str, data: bytes, stamp: int, received: int) -> None:
        """Publish a serialised message, once the nodes are ready for it."""
        self._throttles[modality].admit(stamp, received)
        self._outlets[modality].publish(data)

    def wait_until_saved(self) -> None:
        """Return once the associator has no change of the memory under way."""
        if not self._idle.wait(_LONGEST_CHANGE):
            self._idle.set()


def _slack(configuration: Configuration, modality: str) -> float:
    """Return how many seconds of input may be under way. A camera has no queue."""
    is_camera = modality in configuration.associator.cameras
    return configuration.input_of(modality).period + (0.02 if is_camera else 0.1)


class _Throttle:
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
