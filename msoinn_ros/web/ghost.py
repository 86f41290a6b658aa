"""The way that the arm would take for an entry, planned as the commander would. Nothing moves."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.memory.contents import Entry
from msoinn_ros.memory.memory import Memory
from msoinn_ros.motion.plan import Grasp, Stage, Travel
from msoinn_ros.motion.reachability import Reachability


class GhostPlanner:
    """Loads the collision model once for each description and set of parameters."""

    def __init__(self) -> None:
        self._basis: tuple[str, CommanderSettings] | None = None
        self._reach: Reachability | None = None

    def plan(
        self,
        memory: Memory,
        entry: Entry,
        pose: Mapping[str, float],
        urdfs: Sequence[str],
        settings: CommanderSettings,
    ) -> dict[str, Any]:
        """Return `poses`, with straight lines between them, from the arm's `pose` on.

        If the commander would refuse, `refusal` says why, and they are just the entry's steps.
        """
        try:
            if missing := [name for name in settings.listed if name not in pose]:
                raise Refusal(Reason.JOINTS_MISSING, f"{', '.join(missing)} has not been heard")
            reach = self._load(memory, urdfs, settings)
            poses = [pose, *_poses(reach.stages(entry, pose), dict(pose), settings.joints)]
        except Refusal as refusal:
            poses = [pose, *(step.joints for step in memory.steps(entry))]
            return {"poses": poses, "refusal": str(refusal), "is_checked": False}
        return {"poses": poses, "refusal": "", "is_checked": reach.router.is_checked}

    def _load(
        self, memory: Memory, urdfs: Sequence[str], settings: CommanderSettings
    ) -> Reachability:
        fitting = (urdf for urdf in reversed(urdfs) if _has_joints(urdf, settings.joints))
        basis = (next(fitting, "<robot/>"), settings)
        if self._reach and basis == self._basis:
            self._reach.follow(memory)
        else:
            self._reach, self._basis = Reachability(memory, *basis), basis
        return self._reach


def _has_joints(urdf: str, joints: Sequence[str]) -> bool:
    return read_joints(urdf).keys() >= set(joints)


def _poses(
    stages: Sequence[Stage], pose: dict[str, float], joints: Sequence[str]
) -> Iterator[dict[str, float]]:
    for stage in stages:
        if isinstance(stage, Travel):
            for vertex in stage.vertices[1:].tolist():
                yield (pose := pose | dict(zip(joints, vertex, strict=True)))
        elif isinstance(stage, Grasp):
            yield (pose := pose | dict(stage.positions))
