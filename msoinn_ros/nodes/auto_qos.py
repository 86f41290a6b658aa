"""A subscription that takes its type and reliability from whoever publishes."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing
from msoinn_ros.nodes.stage import ERROR, OK, SILENCE, WARN, Health, StageNode
from msoinn_ros.nodes.streams import StreamSubscription

_LARGEST_BATCH = 200


class AutoQosSubscription:
    """Listens to the first of `topics` that has a publisher of one of `types` (of any, if none).

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses
    large frames, so neither suits every driver. If `polled`, it takes every message, in batches.
    Otherwise it takes each at once, and keeps only the latest of those that come meanwhile.
    """

    def __init__(
        self,
        node: StageNode,
        topics: Sequence[str],
        types: Sequence[str],
        callback: Callable[[Any], None],
        polled: bool,
    ) -> None:
        self._node, self._types, self._callback, self._polled = node, types, callback, polled
        self._topics = [node.resolve_topic_name(topic) for topic in topics]
        self._stream: StreamSubscription | None = None
        self._choice: tuple[str, str, ReliabilityPolicy] | None = None
        self._trouble = ""
        self.refresh()

    @property
    def publishers(self) -> list[str]:
        """The full names of the nodes that publish what it listens to."""
        found = self._node.get_publishers_info_by_topic(self._choice[0]) if self._choice else []
        return sorted(f"{p.node_namespace.rstrip('/')}/{p.node_name}" for p in found)

    def health(self) -> Health:
        if self._choice and self._stream and time.monotonic() - self._stream.heard < SILENCE:
            return OK, f"receiving {self._choice[0]}"
        if self._trouble or not self._choice:
            return ERROR, self._trouble
        topic, _, reliability = self._choice
        silence = f"no messages on {topic}, which is published with QoS {reliability.short_key}"
        return WARN, f"{silence}; if this lasts, restart its driver"

    def refresh(self) -> None:
        """Look at the publishers, and subscribe anew if they have changed."""
        self._trouble = f"no messages: nothing publishes {self._topics[0]}"
        for topic in self._topics:
            found = self._node.get_publishers_info_by_topic(topic)
            fitting = [p for p in found if p.topic_type in self._types or not self._types]
            if fitting:
                offered = {publisher.qos_profile.reliability for publisher in fitting}
                reliable = offered == {ReliabilityPolicy.RELIABLE}
                wanted = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
                self._subscribe((topic, fitting[0].topic_type, wanted))
                return
            if found:
                self._trouble = f"{topic} is {found[0].topic_type}, not {' or '.join(self._types)}"

    def _subscribe(self, choice: tuple[str, str, ReliabilityPolicy]) -> None:
        self._trouble = ""
        if choice == self._choice:
            return
        topic, type_name, reliability = choice
        try:
            message_type = packing.message_type(type_name)
        except MsoinnError as error:
            self._trouble = f"{topic}: {error}"
            return
        if self._stream:
            self._stream.close()
        qos = QoSProfile(depth=_LARGEST_BATCH if self._polled else 1, reliability=reliability)
        self._stream = StreamSubscription(
            self._node, message_type, topic, self._callback, qos, self._polled
        )
        self._node.streams = [self._stream]
        self._node.drained = [self._stream] if self._polled else []
        self._choice = choice
