"""Input stage: JointState messages to whole poses."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.merger import JointMerger
from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.pipeline.samples import Layout, Sample
from msoinn_ros.stamps import stamp_of


class JointListener:
    def __init__(self, settings: JointSettings) -> None:
        self._settings = settings
        self._merger = JointMerger(settings.joints, settings.period, settings.timeout)
        self._description: Mapping[str, Joint] = {}
        self._layout, self._wrapping = Layout("joints"), 0

    def describe(self, description: Mapping[str, Joint]) -> None:
        self._description, self._layout = description, Layout("joints")

    def read(self, message: Any, received: int) -> list[Sample]:
        stamp = stamp_of(message, received)
        pose = self._merger.merge(stamp, received, message.name, message.position.tolist())
        if pose is None:
            return []
        if (tuple(pose), len(self._merger.wrapping)) != (self._layout.names, self._wrapping):
            self._layout, self._wrapping = self._lay_out(tuple(pose)), len(self._merger.wrapping)
        return [Sample(stamp, self._layout, np.array(list(pose.values())))]

    def _lay_out(self, names: tuple[str, ...]) -> Layout:
        joints = {name: self._description.get(name) or self._presume(name) for name in names}
        overheard = not self._settings.joints
        return Layout(
            "joints",
            names,
            continuous=tuple(name for name in names if joints[name].kind == "continuous"),
            prismatic=tuple(name for name in names if joints[name].kind == "prismatic"),
            mimics=tuple(name for name in names if joints[name].mimics and overheard),
            overheard=overheard,
        )

    def _presume(self, name: str) -> Joint:
        return Joint("continuous" if name in self._merger.wrapping else self._settings.kind(name))
