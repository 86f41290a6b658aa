"""The ways in which commands leave for the arm's and the gripper's controllers.

No call blocks. `connect` raises a `Refusal` if nothing would get the commands. `on_fault` is called
by the node's executor, never from within `send`.
"""

from array import array
from collections.abc import Callable, Mapping
from typing import Any, Protocol

import numpy as np
from rclpy.node import Node
from std_msgs.msg import Empty
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.motion.legs import Command
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.goals import GoalSender

APPROVED_TRAJECTORY, STOP = "msoinn/approved_trajectory", "msoinn/stop"
OnFault = Callable[[Refusal], None]


class ArmOutlet(Protocol):
    def connect(self, may_switch: bool) -> None:
        """Find the controller. Only if `may_switch` may it be another than before."""

    def send(self, command: Command) -> None: ...

    def halt(self) -> None:
        """Ask a planner to stop. A controller is stopped by commands, so it is told nothing."""


class GripperOutlet(Protocol):
    def connect(self) -> None: ...

    def send(self, positions: Mapping[str, float]) -> None:
        """Send the joints to positions in rad or m. Nothing takes a goal back."""


def arm_outlet(node: Node, settings: CommanderSettings, on_fault: OnFault) -> ArmOutlet:
    if settings.interface == "action":
        return ArmAction(node, settings, on_fault)
    return ExternalPlanner(node) if settings.interface == "external" else ArmTopic(node, settings)


def gripper_outlet(
    node: Node, settings: CommanderSettings, on_fault: OnFault
) -> GripperOutlet | None:
    if not settings.grippers:
        return None
    if settings.gripper_interface == "topic":
        return GripperTopic(node, settings)
    return GripperAction(node, settings, on_fault)


class ArmTopic:
    def __init__(self, node: Node, settings: CommanderSettings) -> None:
        self._controllers = [
            node.create_publisher(JointTrajectory, topic, wire.COMMANDS)
            for topic in settings.topics
        ]
        self._controller = self._controllers[0]

    def connect(self, may_switch: bool) -> None:
        listening = [topic for topic in self._controllers if topic.get_subscription_count()]
        if not listening:
            topics = " or ".join(topic.topic_name for topic in self._controllers)
            raise Refusal(
                Reason.NO_CONTROLLER,
                f"no controller listens on {topics}; start it, or set arm_commander.topic",
            )
        if may_switch:
            self._controller = listening[0]

    def send(self, command: Command) -> None:
        self._controller.publish(packing.joint_trajectory(command))

    def halt(self) -> None:
        pass


class ArmAction:
    def __init__(self, node: Node, settings: CommanderSettings, on_fault: OnFault) -> None:
        def on_rejected(name: str) -> None:
            remedy = "it must be active, with exactly the listed joints"
            on_fault(Refusal(Reason.NO_CONTROLLER, f"{name} rejected a goal; {remedy}"))

        self._controllers = [
            GoalSender(node, "FollowJointTrajectory", name, on_rejected)
            for name in settings.actions
        ]
        self._controller = self._controllers[0]

    def connect(self, may_switch: bool) -> None:
        serving = [action for action in self._controllers if action.is_served]
        if not serving:
            raise Refusal(Reason.NO_CONTROLLER, self._controllers[0].trouble)
        if may_switch:
            self._controller = serving[0]

    def send(self, command: Command) -> None:
        def fill(goal: Any) -> None:
            goal.trajectory = packing.joint_trajectory(command)

        self._controller.send(fill)

    def halt(self) -> None:
        pass


class ExternalPlanner:
    def __init__(self, node: Node) -> None:
        # A goal expires on its way, as a leg does. A stop is worth having however late.
        self._goals = node.create_publisher(JointTrajectory, APPROVED_TRAJECTORY, wire.COMMANDS)
        self._stops = node.create_publisher(Empty, STOP, wire.STREAM)

    def connect(self, may_switch: bool) -> None:
        deaf = [p.topic_name for p in (self._goals, self._stops) if not p.get_subscription_count()]
        if deaf:
            raise Refusal(
                Reason.NO_CONTROLLER,
                f"no planner listens on {' and '.join(deaf)}; "
                "start one that takes both the goals and the stops",
            )

    def send(self, command: Command) -> None:
        self._goals.publish(packing.joint_trajectory(command))

    def halt(self) -> None:
        self._stops.publish(Empty())


class GripperTopic:
    def __init__(self, node: Node, settings: CommanderSettings) -> None:
        topic, self._duration = settings.gripper_topic, settings.gripper_duration
        self._controller = node.create_publisher(JointTrajectory, topic, wire.COMMANDS)

    def connect(self) -> None:
        if not self._controller.get_subscription_count():
            raise Refusal(
                Reason.NO_CONTROLLER,
                f"no gripper controller listens on {self._controller.topic_name}; start it, "
                "or set arm_commander.gripper_topic and gripper_interface",
            )

    def send(self, positions: Mapping[str, float]) -> None:
        goal = np.array([list(positions.values())], dtype=float)
        command = Command(tuple(positions), np.array([self._duration]), goal, np.zeros_like(goal))
        self._controller.publish(packing.joint_trajectory(command))


class GripperAction:
    def __init__(self, node: Node, settings: CommanderSettings, on_fault: OnFault) -> None:
        def on_rejected(name: str) -> None:
            remedy = "its log says why; check arm_commander.grippers"
            on_fault(Refusal(Reason.GRIPPER, f"{name} rejected the gripper's goal; {remedy}"))

        self._effort = settings.gripper_effort
        self._is_parallel = settings.gripper_interface == "parallel_gripper_command"
        kind = "ParallelGripperCommand" if self._is_parallel else "GripperCommand"
        self._controller = GoalSender(node, kind, settings.gripper_topic, on_rejected)

    def connect(self) -> None:
        if not self._controller.is_served:
            raise Refusal(Reason.NO_CONTROLLER, self._controller.trouble)

    def send(self, positions: Mapping[str, float]) -> None:
        def fill(goal: Any) -> None:
            if self._is_parallel:
                goal.command.name = list(positions)
                goal.command.position = array("d", positions.values())
                if self._effort:
                    goal.command.effort = array("d", [self._effort] * len(positions))
            else:
                (goal.command.position,) = map(float, positions.values())
                goal.command.max_effort = self._effort

        self._controller.send(fill)
