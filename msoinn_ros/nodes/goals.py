"""Send goals to an action of control_msgs, and hear only whether each is accepted."""

import uuid
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.task import Future

from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire

_MOST_UNANSWERED = 10
_GOALS = QoSProfile(depth=_MOST_UNANSWERED, lifespan=wire.COMMANDS.lifespan)


class GoalSender:
    """A client of the action's goal service alone. It cannot cancel, and keeps no goal handle.

    Joint states show what a goal did. An `ActionClient` would also read the status of every goal
    that the server remembers, at each change: thousands, after some minutes of legs.
    """

    def __init__(
        self, node: Node, kind: str, name: str, on_rejected: Callable[[str], None]
    ) -> None:
        self._kind, self._on_rejected = f"control_msgs/action/{kind}", on_rejected
        self._unanswered: deque[Future] = deque()
        self.name: str = node.resolve_topic_name(name, only_expand=True)
        try:
            self._service = packing.message_type(self._kind).Impl.SendGoalService
        except MsoinnError:
            self._client = None
        else:
            service = f"{name}/_action/send_goal"
            self._client = node.create_client(self._service, service, qos_profile=_GOALS)

    @property
    def is_served(self) -> bool:
        return self._client is not None and self._client.service_is_ready()

    @property
    def trouble(self) -> str:
        """The cause and the remedy, if it is not served."""
        if self._client is None:
            return (
                f"{self._kind} is not installed; install ros-$ROS_DISTRO-control-msgs, "
                "and start again"
            )
        return (
            f"no controller serves {self._kind} on {self.name}; start it, or look up its name "
            "and type with `ros2 action list -t`"
        )

    def send(self, fill: Callable[[Any], None]) -> None:
        """Send a goal whose fields `fill` has set."""
        if self._client is None:
            return
        request = self._service.Request()
        request.goal_id.uuid = list(uuid.uuid4().bytes)
        fill(request.goal)
        if len(self._unanswered) == _MOST_UNANSWERED:
            self._client.remove_pending_request(self._unanswered.popleft())
        self._unanswered.append(self._client.call_async(request))
        self._unanswered[-1].add_done_callback(self._on_answer)

    def _on_answer(self, answer: Future) -> None:
        if answer in self._unanswered:
            self._unanswered.remove(answer)
        if not answer.result().accepted:
            self._on_rejected(self.name)
