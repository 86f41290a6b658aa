"""Which entries the arm can do, and which it can get to from the end of which."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Refusal
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry, Waypoint
from msoinn_ros.memory.memory import Memory
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.grip import Gripper
from msoinn_ros.motion.plan import Order, Stage, admitted_poses, plan
from msoinn_ros.motion.routes import Router


class Obstruction(NamedTuple):
    entry: Entry
    after: Entry | None  # None if the entry cannot be done at all
    refusal: Refusal


class Planner:
    """Plans as the commander would, and moves nothing. It raises `Refusal` where that would."""

    def __init__(self, urdf: str, settings: CommanderSettings) -> None:
        joints, self.map = read_joints(urdf), ArmMap()
        self._limits, self._gripper = find_limits(settings, joints), Gripper(settings, joints)
        self.router = Router([urdf], self._limits, settings, self.map)

    def stages(self, steps: tuple[Waypoint, ...], measured: Mapping[str, float]) -> list[Stage]:
        """Return what recalling `steps` would do, with every joint at its `measured` position."""
        limits = self._limits
        start = limits.admit(np.array([measured[name] for name in limits.names]), "the arm")
        return plan(Order(0, 0, steps), start, measured, limits, self._gripper, self.router)


class Reachability(Planner):
    def __init__(self, memory: Memory, urdf: str, settings: CommanderSettings) -> None:
        super().__init__(urdf, settings)
        self._memory = memory
        self.map.update(memory.networks[POSE].layout, memory.nodes[POSE].values(), (), whole=True)
        self.entries = [entry for _, entry in sorted(memory.entries.items()) if entry.steps]

    def obstructions(self) -> Iterator[Obstruction]:
        limits, gripper, possible = self._limits, self._gripper, []
        for entry in self.entries:
            order = Order(0, 0, self._memory.steps(entry))
            try:
                poses = admitted_poses(order, limits, gripper)
                plan(order, poses[0], order.steps[0].joints, limits, gripper, self.router)
                possible.append((entry, poses, order.steps[-1].joints))
            except Refusal as refusal:
                yield Obstruction(entry, None, refusal)
        for after, ends, joints in possible:
            for entry, poses, _ in possible:
                try:
                    self.router.route(ends[-1], poses[0], joints)
                except Refusal as refusal:
                    yield Obstruction(entry, after, refusal)
