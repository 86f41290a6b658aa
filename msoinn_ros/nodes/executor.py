"""Run nodes with few of rclpy's waits, each of which costs more than most callbacks do."""

import time
from collections.abc import Sequence
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from rclpy.service import Service
from rclpy.subscription import Subscription
from rclpy.waitable import Waitable

from msoinn_ros.nodes.stage import StageNode

_POLL_PERIOD, _CHORE_PERIOD = 0.01, 0.1  # s
_INTROSPECTION = ("rcl_interfaces.", "type_description_interfaces.")


class PipelineExecutor(SingleThreadedExecutor):
    """After each callback, takes whatever is waiting at the nodes' `drained` streams.

    So an input passes all `nodes`, if they are in order, without a wait between them. Parameter
    services and QoS warnings, most of what rclpy builds a wait from, get ten turns a second.
    """

    def __init__(self, nodes: Sequence[StageNode]) -> None:
        super().__init__()
        self._stages = nodes
        self._chores_at, self._with_chores = 0.0, True
        for node in nodes:
            self.add_node(node)

    def step(self) -> None:
        self._with_chores = time.monotonic() >= self._chores_at
        polls = any(stream.polled for node in self._stages for stream in node.streams)
        self.spin_once(_POLL_PERIOD if polls else None)
        for node in self._stages:
            for stream in node.drained:
                _drain(stream.subscription)

    def can_execute(self, entity: Any) -> bool:
        if _is_chore(entity):
            if not self._with_chores:
                return False
            self._chores_at = time.monotonic() + _CHORE_PERIOD  # only now is a new wait being built
        return super().can_execute(entity)


def _drain(subscription: Subscription) -> None:
    for _ in range(subscription.qos_profile.depth):  # a flood must leave others their turn
        taken = subscription.handle.take_message(subscription.msg_type, subscription.raw)
        if taken is None:
            return
        subscription.callback(taken[0])


def _is_chore(entity: Any) -> bool:
    if type(entity) is Service:
        return entity.srv_type.__module__.startswith(_INTROSPECTION)
    return isinstance(entity, Waitable)
