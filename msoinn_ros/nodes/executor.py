"""Run nodes with few of rclpy's full waits, each of which costs more than most callbacks do."""

import time
from collections.abc import Sequence
from typing import Any

from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.service import Service
from rclpy.subscription import Subscription

from msoinn_ros.nodes.stage import StageNode

_POLL_PERIOD, _CHORE_PERIOD = 0.01, 0.1  # s
_INTROSPECTION = ("rcl_interfaces.", "type_description_interfaces.")
_QOS_EVENTS = ("rclpy.event_handler", "rclpy.qos_event")  # the second is Humble's


class PipelineExecutor(SingleThreadedExecutor):
    """After each callback, takes whatever is waiting at the nodes' `drained` streams.

    So an input passes all `nodes` without a full wait between them. A polled stream never ends a
    wait. Parameter services and QoS warnings, most of what rclpy builds a wait from, get ten turns
    a second. All else, actions too, is served at once.
    """

    def __init__(self, nodes: Sequence[StageNode]) -> None:
        super().__init__()
        self._stages, self._drainer = nodes, _Drainer()
        self._polled: set[Subscription] = set()
        self._chores_at, self._with_chores = 0.0, True
        for node in nodes:
            self.add_node(node)

    def step(self) -> None:
        self._with_chores = time.monotonic() >= self._chores_at
        self._polled = set(self._streams(polled=True))
        self.spin_once(_POLL_PERIOD if self._polled else None)
        for subscription, node in self._streams(polled=True).items():
            self._drainer.drain({subscription: node})
        self._drainer.drain(self._streams(polled=False))

    def can_execute(self, entity: Any) -> bool:
        if entity in self._polled:
            return False
        if _is_chore(entity):
            if not self._with_chores:
                return False
            self._chores_at = time.monotonic() + _CHORE_PERIOD  # only now is a new wait being built
        return super().can_execute(entity)

    def _streams(self, polled: bool) -> dict[Subscription, StageNode]:
        return {
            stream.subscription: node
            for node in self._stages
            for stream in node.drained
            if stream.polled == polled
        }


class _Drainer(SingleThreadedExecutor):
    """Looks at a few subscriptions of another executor's nodes, and never blocks."""

    def __init__(self) -> None:
        super().__init__()
        self._wanted: dict[Subscription, StageNode] = {}

    def drain(self, subscriptions: dict[Subscription, StageNode]) -> None:
        self._wanted, nodes = subscriptions, list(dict.fromkeys(subscriptions.values()))
        depth = max((subscription.qos_profile.depth for subscription in subscriptions), default=0)
        for _ in range(depth):  # a flood must leave others their turn
            if not self._take_one_of_each(nodes):
                return

    def can_execute(self, entity: Any) -> bool:
        return entity in self._wanted and super().can_execute(entity)

    def _take_one_of_each(self, nodes: list[StageNode]) -> bool:
        taken = False
        while True:
            try:
                handler, _, _ = self.wait_for_ready_callbacks(timeout_sec=0, nodes=nodes)
            except TimeoutException:
                return taken
            handler()
            handler.result()  # raises what the callback raised
            taken = True


def _is_chore(entity: Any) -> bool:
    if type(entity) is Service:
        return entity.srv_type.__module__.startswith(_INTROSPECTION)
    return type(entity).__module__ in _QOS_EVENTS
