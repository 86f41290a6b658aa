"""The joint_listener node."""

import math
import time

from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.config.configuration import LISTENER, Configuration
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.source import SourceNode
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.pipeline.samples import Sample

_MOVING_PERIOD, _RESTING_PERIOD = 0.035, 0.25  # s between previews
_VISIBLE = 0.0005  # rad or m; a joint that has moved less is not drawn anew


class JointsNode(SourceNode):
    """Also publishes the pose as often as a drawing needs it, while someone is looking."""

    _source: JointListener

    def __init__(self, modality: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(modality, configuration, namespace)
        topic = configuration.of(LISTENER, JointSettings).description_topic
        self.follow_description(topic, lambda joints, _: self._source.describe(joints))
        self._description_topic = self.resolve_topic_name(topic)
        self._previews, self._previewed_at = wire.POSE_PREVIEWS.publisher(self), -math.inf
        self._previewed: dict[str, float] = {}

    def codes(self) -> dict[str, str]:
        return super().codes() | {"description_topic": self._description_topic}

    def _publish(self, samples: list[Sample]) -> None:
        super()._publish(samples)
        if samples and self._previews.heard:
            self._preview(samples[-1])

    def _preview(self, sample: Sample) -> None:
        waited = time.monotonic() - self._previewed_at
        if waited < _MOVING_PERIOD or sample.doubt or sample.vector is None:
            return
        pose = dict(zip(sample.layout.names, sample.vector.tolist(), strict=True))
        moved = (abs(value - self._previewed.get(name, math.inf)) for name, value in pose.items())
        if waited >= _RESTING_PERIOD or max(moved) > _VISIBLE:
            self._previewed, self._previewed_at = pose, time.monotonic()
            self._previews.publish(pose)
