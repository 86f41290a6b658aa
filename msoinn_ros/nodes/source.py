"""The input nodes: camera_features, joint_listener, and a listener for any other topic."""

import math
import time
from typing import Any

from cv_bridge import CvBridge
from sensor_msgs.msg import Image

from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.config.configuration import LISTENER, Configuration, input_node
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Reason
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.auto_qos import AutoQosSubscription
from msoinn_ros.nodes.stage import SILENCE, WARN, Health, StageNode
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import describe_input, make_source
from msoinn_ros.vision.annotation import annotate


class SourceNode(StageNode):
    """Turns the messages of one topic into samples."""

    POLLED = True  # an arm sends up to a thousand messages a second

    def __init__(self, modality: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(input_node(modality, configuration.associator), configuration, namespace)
        self._source = make_source(self.configuration, modality)
        self._samples = wire.samples(modality).publisher(self)
        self._doubt, self._doubted_at = "", -math.inf
        topics, types = describe_input(self.configuration, modality)
        self._input = AutoQosSubscription(self, topics, types, self._on_message, self.POLLED)
        if isinstance(listener := self._source, JointListener):
            topic = self.configuration.of(LISTENER, JointSettings).description_topic
            self.follow_description(topic, lambda joints, _: listener.describe(joints))

    def health(self) -> Health:
        if time.monotonic() - self._doubted_at < SILENCE:
            return WARN, f"{self._doubt} (published by {', '.join(self._input.publishers)})"
        return self._input.health()

    def tick(self) -> None:
        self._input.refresh()
        super().tick()

    def _on_message(self, message: Any) -> None:
        try:
            samples = self._source.read(message, self.now())
        except MsoinnError as problem:
            self.complain(problem)
            return
        self._publish(samples)

    def _publish(self, samples: list[Sample]) -> None:
        for sample in samples:
            self._samples.publish(sample)
            if sample.doubt:
                self._doubt, self._doubted_at = sample.doubt, time.monotonic()


class CameraNode(SourceNode):
    """Also publishes the frame with its box and state drawn in, while someone is looking."""

    POLLED = False  # a frame is used at once, or dropped
    _source: CameraFeatures

    def __init__(self, modality: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(modality, configuration, namespace)
        self._annotated = self.create_publisher(Image, f"msoinn/{modality}/annotated", 1)
        self._bridge = CvBridge()
        self._judgements = wire.judgements(modality)
        self._judgement = wire.Judgement(0, Reason.NOTHING_SEEN, "", 0.0)
        self._subscription: Any = None

    def tick(self) -> None:
        watched = self._annotated.get_subscription_count() > 0
        if watched and not self._subscription:
            self._subscription = self._judgements.subscribe(self, self._on_judgement)
        elif self._subscription and not watched:
            self.destroy_subscription(self._subscription)
            self._subscription = None
        super().tick()

    def _on_judgement(self, judgement: wire.Judgement) -> None:
        self._judgement = judgement

    def _publish(self, samples: list[Sample]) -> None:
        super()._publish(samples)
        if samples and self._subscription:
            seen, judgement = self._source.sighting, self._judgement
            box = seen.box if seen else None
            picture = annotate(self._source.frame, box, judgement.caption, judgement.confidence)
            image = self._bridge.cv2_to_imgmsg(picture, "bgr8")
            image.header = wire.header(samples[-1].stamp)
            self._annotated.publish(image)
