"""The commander's parameters that say how it reaches the arm's and the gripper's controllers."""

from dataclasses import dataclass

from msoinn_ros.parameters import Settings, parameter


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
