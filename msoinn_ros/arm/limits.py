"""The positions and speeds that a command must keep."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.joint_space import JointSpace

_READING_ERROR = 0.002  # rad; a joint resting on its stop may read one encoder count beyond it
TIME_TO_SPEED = 0.5  # s; sets the acceleration limit from the speed limit


@dataclass(frozen=True)
class Limits:
    names: tuple[str, ...]
    lower: np.ndarray
    upper: np.ndarray
    speed: np.ndarray
    space: JointSpace

    @property
    def acceleration(self) -> np.ndarray:
        return self.speed / TIME_TO_SPEED

    def snap(self, pose: np.ndarray) -> np.ndarray:
        """Return `pose` with the joints that read a hair beyond a limit put on it."""
        inside = np.clip(pose, self.lower, self.upper)
        return np.where(self.space.gaps(inside, pose) <= _READING_ERROR, inside, pose)

    def admit(self, pose: np.ndarray, what: str) -> np.ndarray:
        """Return `pose` within the limits, or raise an error that calls it `what`."""
        pose = self.snap(pose)
        for name, value, low, high in zip(self.names, pose, self.lower, self.upper, strict=True):
            if not (math.isfinite(value) and low <= value <= high):
                raise Refusal(
                    Reason.OUTSIDE_LIMITS,
                    f"{what} is outside the limits: {name} is {value:.3f}, "
                    f"not within {low:g} to {high:g}",
                )
        return pose


def find_limits(settings: CommanderSettings, description: Mapping[str, Joint]) -> Limits:
    """Return the tighter of the described and the configured limits of each joint.

    Speeds are also capped by `speed` or `linear_speed`, which serve alone where a URDF has none.
    """
    if not settings.joints:
        raise Refusal(
            Reason.NO_LIMITS, "motion needs an explicit list of joints: set arm_commander.joints"
        )
    joints = {name: _tighter(settings, name, description.get(name)) for name in settings.joints}
    lower, upper, speed = np.array([(j.lower, j.upper, j.speed) for j in joints.values()]).T
    continuous = [name for name, joint in joints.items() if joint.kind == "continuous"]
    prismatic = [name for name, joint in joints.items() if joint.kind == "prismatic"]
    return Limits(
        settings.joints, lower, upper, speed, JointSpace(settings.joints, continuous, prismatic)
    )


def _tighter(settings: CommanderSettings, name: str, described: Joint | None) -> Joint:
    configured = settings.joint(name)
    if described is None and not math.isfinite(configured.speed):
        raise Refusal(
            Reason.NO_LIMITS,
            f"the limits of {name} are unknown, as no URDF on {settings.description_topic} has "
            "it: publish one, or set arm_commander.lower_limits, upper_limits and speed_limits",
        )
    described = described or configured
    if described.mimics:
        raise Refusal(
            Reason.NO_LIMITS, f"{name} mimics another joint; leave it out of arm_commander.joints"
        )
    lower, upper = max(described.lower, configured.lower), min(described.upper, configured.upper)
    speed, kind = min(described.speed, configured.speed), described.kind
    if kind != "continuous" and not (math.isfinite(lower) and math.isfinite(upper)):
        raise Refusal(
            Reason.NO_LIMITS,
            f"the range of {name} is unknown: set arm_commander.lower_limits and upper_limits",
        )
    if kind == "continuous" and (math.isfinite(lower) or math.isfinite(upper)):
        kind = "revolute"  # fenced in by the configuration, so the short way may be forbidden
    cap = settings.linear_speed if kind == "prismatic" else settings.speed
    return Joint(kind, lower, upper, min(speed, cap))
