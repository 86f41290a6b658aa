"""The way that the arm would take for an entry, planned as the commander would. Nothing moves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.layout import POSE, Layout
from msoinn_ros.memory.contents import MAP, Node, Waypoint
from msoinn_ros.memory.edits import find_entry
from msoinn_ros.memory.memory import Memory
from msoinn_ros.motion.plan import Grasp, Stage, Travel
from msoinn_ros.motion.reachability import Planner

# The collision model is loaded once for each description and set of parameters.
_planner = lru_cache(maxsize=1)(Planner)


@dataclass(frozen=True)
class Errand:
    """All of a memory that one entry's way depends on."""

    steps: tuple[Waypoint, ...]
    layout: Layout
    map: list[Node]

    @classmethod
    def of(cls, memory: Memory, number: str) -> "Errand":
        if not (entry := find_entry(memory, number)).steps:
            raise MsoinnError(f"{entry.name} leads to no pose")
        layout = memory.networks[POSE].layout
        return cls(memory.steps(entry), layout, memory.nodes[POSE].members(MAP))


def plan_way(
    errand: Errand, pose: Mapping[str, float], urdfs: Sequence[str], settings: CommanderSettings
) -> dict[str, Any]:
    """Return `poses`, with straight lines between them, from the arm's `pose` on.

    If the commander would refuse, `refusal` says why, and they are just the entry's steps.
    """
    try:
        if missing := [name for name in settings.listed if name not in pose]:
            raise Refusal(Reason.JOINTS_MISSING, f"{', '.join(missing)} has not been heard")
        fitting = (u for u in reversed(urdfs) if read_joints(u).keys() >= set(settings.joints))
        planner = _planner(next(fitting, "<robot/>"), settings)
        planner.map.update(errand.layout, errand.map, (), whole=True)
        stages = planner.stages(errand.steps, pose)
    except Refusal as refusal:
        poses = [pose, *(step.joints for step in errand.steps)]
        return {"poses": poses, "refusal": str(refusal), "is_checked": False}
    poses = [each for each, _ in groupby(_poses(stages, dict(pose), settings.joints))]
    return {"poses": poses, "refusal": "", "is_checked": planner.router.is_checked}


def _poses(
    stages: Sequence[Stage], pose: dict[str, float], joints: Sequence[str]
) -> Iterator[dict[str, float]]:
    yield pose
    for stage in stages:
        if isinstance(stage, Travel):
            for vertex in stage.vertices[1:].tolist():
                yield (pose := pose | dict(zip(joints, vertex, strict=True)))
        elif isinstance(stage, Grasp):
            yield (pose := pose | dict(stage.positions))
