"""Input stage: image messages to sign descriptors."""

from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.layout import Layout
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import Pace
from msoinn_ros.vision.camera import Sighting, SignCamera
from msoinn_ros.vision.frames import decode_frame
from msoinn_ros.vision.search_scheduler import Frame

_PICTURE_QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 92]
_WORD_LEEWAY = 0.87  # words lie closer together than signs, and differ less from view to view


class CameraFeatures:
    """With `every_frame`, as in the paper, no frame is judged by how it came to be in view."""

    def __init__(
        self, settings: CameraSettings, by_arrival: bool = False, every_frame: bool = False
    ) -> None:
        self._camera = SignCamera(settings.finder, settings.descriptor, not every_frame)
        self._every_frame = every_frame
        self._new_pace = partial(Pace, settings.period, by_arrival)
        self._pace = self._new_pace()
        self.layout = Layout(self._camera.identity)
        self.frame = np.zeros((0, 0, 3), np.uint8)  # the last one that was looked at
        self.sighting: Sighting | None = None  # what was found in it

    def restart(self) -> None:
        """Take the next frame as the first of another recording."""
        self._pace = self._new_pace()
        self._camera.forget_view()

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
        is_in_view = bool(sightings) and sightings[-1].stamp == frame.stamp
        self.frame, self.sighting = frame.bgr, sightings[-1] if is_in_view else None
        samples = [self._sample(seen) for seen in sightings]
        latest = samples.pop() if is_in_view else Sample(frame.stamp, self.layout, None)
        samples.append(replace(latest, taken_away=self._camera.taken_away))
        things = () if self._every_frame else self._camera.things
        return [replace(sample, things=things) for sample in samples]

    def _sample(self, seen: Sighting) -> Sample:
        picture = cv2.imencode(".jpg", seen.picture, _PICTURE_QUALITY)[1].tobytes()
        presence = None if self._every_frame else seen.presence
        sample = Sample(seen.stamp, self.layout, seen.vector, picture, presence=presence)
        return replace(sample, leeway=_WORD_LEEWAY) if seen.is_word else sample
