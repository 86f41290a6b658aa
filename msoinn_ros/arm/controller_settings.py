"""The commander's parameters that say how it reaches the arm's and the gripper's controllers."""

import posixpath
from dataclasses import dataclass

from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, parameter

_ACTION = "follow_joint_trajectory"


@dataclass(frozen=True)
class ControllerSettings(Settings):
    interface: str = parameter(
        "topic",
        "How the arm is commanded. With `external`, a planner gets each goal and every stop.",
        choices=("topic", "action", "external"),
    )
    topic: str = parameter(
        "joint_trajectory_controller/joint_trajectory", "The controller's JointTrajectory topic."
    )
    fallback_topic: str = parameter("", "Used instead if no controller listens on `topic`.")
    action: str = parameter(
        "",
        "The FollowJointTrajectory action. Empty: `follow_joint_trajectory` of the controller "
        "that `topic` or `fallback_topic` names.",
    )
    gripper_interface: str = parameter(
        "topic",
        "A JointTrajectory topic, or the GripperCommand or ParallelGripperCommand action.",
        choices=("topic", "gripper_command", "parallel_gripper_command"),
    )
    gripper_topic: str = parameter(
        "gripper_controller/joint_trajectory", "The gripper's topic or action."
    )
    gripper_squeeze: float = parameter(
        0.0,
        "How far past its demonstrated position a closing gripper is sent, so that it grips, in "
        "rad or m. Its sign is the direction of closing; 0 if that is unknown.",
        within=(-1, 1),
    )
    gripper_effort: float = parameter(
        0.0,
        "The greatest effort that a gripper action may use, in N or N m. 0 leaves it unset.",
        within=(0, 1000),
    )
    gripper_duration: float = parameter(
        1.0, "Seconds in which a gripper on a topic is to reach its goal.", within=(0.05, 10)
    )

    @property
    def topics(self) -> tuple[str, ...]:
        """The arm controller's possible topics, the preferred one first."""
        return tuple(filter(None, (self.topic, self.fallback_topic)))

    @property
    def actions(self) -> tuple[str, ...]:
        """The arm controller's possible actions, the preferred one first."""
        if self.action:
            return (self.action,)
        return tuple(posixpath.join(posixpath.dirname(topic), _ACTION) for topic in self.topics)

    def check(self) -> None:
        super().check()
        grippers = getattr(self, "grippers", ())  # declared with the joints
        if self.gripper_interface == "topic":
            if grippers and self.gripper_topic in self.topics:
                raise MsoinnError(
                    "gripper_topic is the arm's topic, where each command replaces the last; "
                    "give the gripper a controller of its own"
                )
        elif posixpath.basename(self.gripper_topic) == "joint_trajectory":
            raise MsoinnError(
                f"gripper_topic is {self.gripper_topic}, but {self.gripper_interface} needs the "
                "name of an action, such as gripper_controller/gripper_cmd"
            )
        if self.gripper_interface == "gripper_command" and len(grippers) > 1:
            raise MsoinnError(
                f"grippers has {len(grippers)} joints, but gripper_command moves one; "
                "leave out those that mimic it"
            )
