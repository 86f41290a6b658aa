"""Input stage: JointState messages to whole poses."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from msoinn_ros.arm.description import Descriptions, Joint
from msoinn_ros.arm.merger import JointMerger
from msoinn_ros.arm.plausibility import Doubt, ReadingJudge
from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import ArrivalClock, Pace, stamp_of

_DOUBTS = {
    Doubt.JUMP: "the joint states jumped further than the arm can move, in {}",
    Doubt.CONTRADICTION: "the joint states contradict each other on {}: "
    "stop the second publisher, such as a forgotten joint_state_publisher",
}


class JointListener:
    """Gives a sample for each pose. A joint whose reading is not believed is NaN in it."""

    def __init__(self, settings: JointSettings, by_arrival: bool = False) -> None:
        self._settings, self._pace = settings, Pace(settings.period, by_arrival)
        self._merger = JointMerger(settings.listed, settings.timeout, settings.grippers)
        self._descriptions, self._clock = Descriptions(), ArrivalClock()
        self._judges: dict[str, ReadingJudge] = {}
        self._doubts: dict[str, Doubt | None] = {}
        self._layout, self._wrapping = Layout("joints"), 0

    def describe(self, description: Mapping[str, Joint]) -> None:
        self._descriptions.add(description)
        self._layout = Layout("joints")
        for name, joint in self._descriptions.of(self._judges.keys()).items():
            self._judges[name].describe(joint)

    def read(self, message: Any, received: int) -> list[Sample]:
        names, positions = message.name, message.position.tolist()
        gives_pose = self._merger.merge(received, names, positions)
        self._judge(names, positions, self._clock.time(stamp_of(message, received), received))
        try:
            stamp = self._pace.admit(message, received) if gives_pose else None
        except MsoinnError:
            if Doubt.CONTRADICTION not in self._doubts.values():
                raise
            stamp = received  # the second publisher has another clock, and is the cause to name
        if stamp is None or (pose := self._merger.pose(received)) is None:
            return []
        if (tuple(pose), len(self._merger.wrapping)) != (self._layout.names, self._wrapping):
            self._layout, self._wrapping = self._lay_out(tuple(pose)), len(self._merger.wrapping)
        doubts = {name: doubt for name in pose if (doubt := self._doubts.get(name))}
        vector = np.array([math.nan if name in doubts else pose[name] for name in pose])
        return [Sample(stamp, self._layout, vector, doubt=_explain(doubts))]

    def _judge(self, names: Sequence[str], positions: Sequence[float], now: int) -> None:
        """A gripper may well snap shut, so it is not judged."""
        all_zero, listed = not any(positions), self._settings.joints
        for name, position in zip(names, positions, strict=False):
            is_arm = name in listed if listed else name not in self._settings.grippers
            if not (is_arm and math.isfinite(position)):
                continue
            if name not in self._judges:
                joint = self._descriptions.of(names).get(name) or self._presume(name)
                self._judges[name] = ReadingJudge(joint, position, now)
            self._doubts[name] = self._judges[name].judge(position, now, all_zero)

    def _lay_out(self, names: tuple[str, ...]) -> Layout:
        described = self._descriptions.of(names)
        joints = {name: described.get(name) or self._presume(name) for name in names}
        overheard, grippers = not self._settings.joints, self._settings.grippers
        return Layout(
            "joints",
            names,
            continuous=tuple(name for name in names if joints[name].kind == "continuous"),
            prismatic=tuple(name for name in names if joints[name].kind == "prismatic"),
            mimics=tuple(
                name for name in names if joints[name].mimics and overheard and name not in grippers
            ),
            overheard=overheard,
            grippers=grippers,
        )

    def _presume(self, name: str) -> Joint:
        return Joint("continuous" if name in self._merger.wrapping else self._settings.kind(name))


def _explain(doubts: Mapping[str, Doubt]) -> str:
    if not doubts:
        return ""
    worst = Doubt.CONTRADICTION if Doubt.CONTRADICTION in doubts.values() else Doubt.JUMP
    return _DOUBTS[worst].format(", ".join(name for name in doubts if doubts[name] is worst))
