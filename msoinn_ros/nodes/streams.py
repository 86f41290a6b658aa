"""A subscription to a steady stream, which is made afresh when the stream falls silent."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription

_FIRST_PATIENCE, _LONGEST_PATIENCE = 3.0, 12.0  # s


class StreamSubscription:
    """DDS can leave a publisher and a subscriber apart after a restart or a network outage.

    A new subscription is announced anew. `heard` is the steady time of the last message.
    A `polled` stream is too fast to wake up for, so the executor takes it in batches.
    """

    def __init__(
        self,
        node: Node,
        kind: type,
        topic: str,
        callback: Callable[[Any], None],
        qos: QoSProfile,
        polled: bool = False,
    ) -> None:
        self._node, self._kind, self._topic, self._qos = node, kind, topic, qos
        self._callback, self.polled = callback, polled
        self.heard, self._patience = -math.inf, _FIRST_PATIENCE
        self._subscribe()

    def renew_if_silent(self) -> None:
        if time.monotonic() - max(self.heard, self._subscribed) > self._patience:
            self._patience = min(2 * self._patience, _LONGEST_PATIENCE)
            self.close()
            self._subscribe()

    def close(self) -> None:
        self._node.destroy_subscription(self.subscription)

    def _subscribe(self) -> None:
        self.subscription: Subscription = self._node.create_subscription(
            self._kind, self._topic, self._take, self._qos
        )
        self._subscribed = time.monotonic()

    def _take(self, message: Any) -> None:
        self.heard, self._patience = time.monotonic(), _FIRST_PATIENCE
        self._callback(message)
