"""Input stage: image messages to sign descriptors."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from msoinn_ros.parameters import Settings, parameter
from msoinn_ros.pipeline.samples import Layout, Sample
from msoinn_ros.stamps import Pace
from msoinn_ros.vision.camera import Sighting, SignCamera
from msoinn_ros.vision.frames import decode_frame
from msoinn_ros.vision.scout import Frame

_PICTURE_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 92]


@dataclass(frozen=True)
class CameraSettings(Settings):
    topic: str = parameter(
        "camera/image_raw",
        "The Image or CompressedImage topic. TOPIC/compressed is used if it alone is there.",
    )
    finder: str = parameter(
        "network", "`none` takes the whole frame as the sign.", choices=("network", "none")
    )
    descriptor: str = parameter("network", "`network`, `pixels` or the path of an ONNX model.")
    period: float = parameter(
        0.0, "Least seconds between the frames that are used.", within=(0, 0.5)
    )


class CameraFeatures:
    def __init__(self, settings: CameraSettings, by_arrival: bool = False) -> None:
        self._camera = SignCamera(settings.finder, settings.descriptor)
        self._pace = Pace(settings.period, by_arrival)
        self.layout = Layout(self._camera.identity)
        self.frame = np.zeros((0, 0, 3), np.uint8)  # the last one that was looked at
        self.sighting: Sighting | None = None  # what was found in it

    def read(self, message: Any, received: int) -> list[Sample]:
        frame = self.unpack(message, received)
        return self.look(frame) if frame else []

    def unpack(self, message: Any, received: int) -> Frame | None:
        """Return the frame if it is due. This may run ahead of `look`, on another thread."""
        if (stamp := self._pace.admit(message, received)) is None:
            return None
        return self._camera.prepare(stamp, decode_frame(message))

    def look(self, frame: Frame) -> list[Sample]:
        """Return the frame's sample, after corrected ones for frames that had seemed empty."""
        sightings = self._camera.look(frame)
        self.frame, self.sighting = frame.bgr, sightings[-1] if sightings else None
        return [self._sample(seen) for seen in sightings] or [
            Sample(frame.stamp, self.layout, None)
        ]

    def _sample(self, seen: Sighting) -> Sample:
        picture = cv2.imencode(".jpg", seen.picture, _PICTURE_QUALITY)[1].tobytes()
        return Sample(seen.stamp, self.layout, seen.vector, picture)
