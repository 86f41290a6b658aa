"""The parameters of the stages that listen to and command the arm."""

import math
from dataclasses import dataclass

from msoinn_ros.arm.collision_settings import CollisionSettings
from msoinn_ros.arm.controller_settings import ControllerSettings
from msoinn_ros.arm.description import Joint
from msoinn_ros.errors import MsoinnError
from msoinn_ros.parameters import Settings, parameter, unknown


@dataclass(frozen=True)
class ArmSettings(Settings):
    """What the listener and the commander both need. Set on either, it serves both."""

    joints: tuple[str, ...] = parameter(
        (), "The arm's joints. Empty: learn every joint that is heard, and never move."
    )
    grippers: tuple[str, ...] = parameter(
        (), "The gripper's joints, without those that only mimic another."
    )
    continuous: tuple[str, ...] = parameter(
        (), "Joints that turn without end, where no robot_description says so."
    )
    prismatic: tuple[str, ...] = parameter(
        (), "Joints that slide, in metres, where no robot_description says so."
    )
    description_topic: str = parameter("robot_description", "The topic that holds the URDF.")

    def kind(self, name: str) -> str:
        if name in self.continuous:
            return "continuous"
        return "prismatic" if name in self.prismatic else "revolute"

    @property
    def listed(self) -> tuple[str, ...]:
        """The arm's joints and then the gripper's; empty if all that are heard are learnt."""
        return (*self.joints, *self.grippers) if self.joints else ()

    def check(self) -> None:
        super().check()
        for name in set(self.joints) & set(self.grippers):
            raise MsoinnError(f"grippers has {name}, which is one of the arm's joints too")
        for kind in ("continuous", "prismatic"):
            for name in getattr(self, kind):
                if self.joints and name not in self.listed:
                    raise MsoinnError(f"{kind} names no joint {unknown(name, self.listed)}")


@dataclass(frozen=True)
class JointSettings(ArmSettings):
    topic: str = parameter("joint_states", "The JointState topic.")
    period: float = parameter(0.02, "Seconds between the poses passed on.", within=(0.001, 0.5))
    timeout: float = parameter(
        0.5, "Seconds without a position after which a joint is missing.", within=(0.01, 60)
    )


@dataclass(frozen=True)
class CommanderSettings(CollisionSettings, ControllerSettings, ArmSettings):
    lower_limits: tuple[float, ...] = parameter((), "Least position of each joint; -.inf for none.")
    upper_limits: tuple[float, ...] = parameter(
        (), "Greatest position of each joint; .inf for none."
    )
    speed_limits: tuple[float, ...] = parameter(
        (), "Greatest speed of each joint, rad/s or m/s.", within=(0.001, 100)
    )
    speed: float = parameter(0.25, "No joint turns faster, in rad/s.", within=(0.01, 3), live=True)
    linear_speed: float = parameter(
        0.02, "No joint slides faster, in m/s.", within=(0.001, 1), live=True
    )
    point_period: float = parameter(
        0.0,
        "Seconds between a command's points, for a controller that does not interpolate. "
        "0 sends the end point alone.",
        within=(0, 0.25),
    )
    path_tolerance: float = parameter(
        0.12, "The arm has strayed when this far from its line, in rad.", within=(0.01, 0.5)
    )
    goal_tolerance: float = parameter(
        0.03, "The arm has arrived when this near the pose, in rad.", within=(0.001, 0.2)
    )
    goal_time: float = parameter(
        1.0, "Seconds past a command's end that a move may make no progress.", within=(0.1, 10)
    )
    stale_after: float = parameter(
        0.5,
        "Age in seconds at which a frame or a joint state is stale. The mode lasts twice as long.",
        within=(0.15, 5),
    )

    def check(self) -> None:
        super().check()
        for name in ("lower_limits", "upper_limits", "speed_limits"):
            count = len(getattr(self, name))
            if count not in (0, len(self.joints)):
                raise MsoinnError(
                    f"{name} has {count} values; give one for each of the {len(self.joints)} joints"
                )
        for name in self.joints:
            if self.joint(name).lower > self.joint(name).upper:
                raise MsoinnError(f"lower_limits is above upper_limits for {name}; swap them")

    def joint(self, name: str) -> Joint:
        """Return a joint as the configuration alone describes it."""
        index = self.joints.index(name)
        lower = self.lower_limits[index] if self.lower_limits else -math.inf
        upper = self.upper_limits[index] if self.upper_limits else math.inf
        speed = self.speed_limits[index] if self.speed_limits else math.inf
        return Joint(self.kind(name), lower, upper, speed)
