"""The camera_features node."""

import math
import time
from typing import Any

import cv2
import numpy as np
from cv_bridge import CvBridge
from sensor_msgs.msg import Image

from msoinn_ros.config.configuration import Configuration
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.source import SourceNode
from msoinn_ros.nodes.stage import SILENCE
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.annotation import annotate

_PREVIEW_PERIOD = 0.055  # s; every second frame of 30 a second
_PREVIEW_SIDE = 640  # pixels, at most
_PREVIEW_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 75]


class CameraNode(SourceNode):
    """Also publishes each frame with what was made of it, while someone is looking."""

    POLLED = False  # a frame is used at once, or dropped
    _source: CameraFeatures

    def __init__(self, modality: str, configuration: Configuration, namespace: str) -> None:
        super().__init__(modality, configuration, namespace)
        self._modality = modality
        self._frame_id: str | None = None
        self._annotated = self.create_publisher(Image, f"msoinn/{modality}/annotated", 1)
        self._previews, self._previewed_at = wire.previews(modality).publisher(self), -math.inf
        self._bridge = CvBridge()
        self._judgement: wire.Judgement | None = None
        self._judged_at = -math.inf
        self._subscription: Any = None

    def codes(self) -> dict[str, str]:
        return super().codes() | {"camera": self._modality}

    def tick(self) -> None:
        watched = self._previews.heard or self._annotated.get_subscription_count() > 0
        if watched and not self._subscription:
            self._subscription = wire.judgements(self._modality).subscribe(self, self._on_judgement)
        elif self._subscription and not watched:
            self.destroy_subscription(self._subscription)
            self._subscription = None
        if time.monotonic() - self._judged_at > SILENCE:
            self._judgement = None
        super().tick()

    def _on_judgement(self, judgement: wire.Judgement) -> None:
        self._judgement, self._judged_at = judgement, time.monotonic()

    def _on_message(self, message: Any) -> None:
        if self._frame_id not in (None, message.header.frame_id):
            self._source.restart()  # it is another camera, and what that sees has not arrived
        self._frame_id = message.header.frame_id
        super()._on_message(message)

    def _publish(self, samples: list[Sample]) -> None:
        super()._publish(samples)
        if not (samples and self._subscription):
            return
        stamp, now = samples[-1].stamp, time.monotonic()
        if self._annotated.get_subscription_count():
            self._annotated.publish(self._annotation(stamp))
        if self._previews.heard and now - self._previewed_at >= _PREVIEW_PERIOD:
            self._previewed_at = now
            self._previews.publish(self._preview(stamp))

    def _annotation(self, stamp: int) -> Image:
        seen, judged = self._source.sighting, self._judgement
        caption, confidence = (judged.caption, judged.confidence) if judged else ("", 0.0)
        picture = annotate(self._source.frame, seen.box if seen else None, caption, confidence)
        image = self._bridge.cv2_to_imgmsg(picture, "bgr8")
        image.header = packing.header(stamp)
        return image

    def _preview(self, stamp: int) -> wire.Preview:
        frame: np.ndarray = self._source.frame
        size, seen = frame.shape[1::-1], self._source.sighting
        if (zoom := _PREVIEW_SIDE / max(size)) < 1:
            frame = cv2.resize(frame, [math.ceil(zoom * side) for side in size])
        box = zip(seen.box, 2 * size, strict=True) if seen else ()
        return wire.Preview(
            self._modality,
            stamp,
            (self.now() - stamp) / SECOND,
            cv2.imencode(".jpg", frame, _PREVIEW_QUALITY)[1].tobytes(),
            tuple(pixels / side for pixels, side in box),
            seen.presence.standing if seen else None,
            self._judgement,
        )
