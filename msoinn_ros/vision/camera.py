"""Frames in, sightings out."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.aligner import Aligner
from msoinn_ros.vision.descriptors import open_descriptor
from msoinn_ros.vision.finder import Finder
from msoinn_ros.vision.inputs import ALIGNER_FILL
from msoinn_ros.vision.region import Box, Region
from msoinn_ros.vision.scout import Frame, Scout

PICTURE_SIZE, PICTURE_FILL = 96, 0.8


@dataclass(frozen=True)
class Sighting:
    """One sign in one frame."""

    stamp: int
    vector: np.ndarray  # float32; of unit length unless the descriptor is "pixels"
    picture: np.ndarray  # (96, 96, 3) BGR; `SignCamera(finder="none")` can describe it anew
    box: Box


class SignCamera:
    """Finds the most prominent sign in each frame and describes it.

    Args:
        finder: "network", or "none" to take the whole frame as the sign.
        descriptor: "network", "pixels" or the path of an ONNX model.
    """

    def __init__(self, finder: str = "network", descriptor: str = "network") -> None:
        if finder not in ("network", "none"):
            raise MsoinnError(f"finder must be network or none, not {finder!r}")
        self._describe = open_descriptor(descriptor)
        self._scout = Scout() if finder == "network" else Frame
        self._finder = Finder() if finder == "network" else None
        self._align = Aligner() if finder == "none" and descriptor == "network" else None
        self.identity = self._describe.identity

    def see(self, stamp_ns: int, bgr: np.ndarray) -> Sighting | None:
        """Return the sign in an (h, w, 3) uint8 frame, or None if there is none.

        In a stream of frames, a new sign is noticed within 0.2 s.
        """
        sightings = self.look(self.prepare(stamp_ns, bgr))
        return sightings[-1] if sightings else None

    def prepare(self, stamp_ns: int, bgr: np.ndarray) -> Frame:
        """The first half of `see`, which may run ahead of the second on another thread."""
        return self._scout(stamp_ns, bgr)

    def look(self, frame: Frame) -> list[Sighting]:
        """Return the frame's sign, if any, after its sightings in frames that had seemed empty."""
        if self._finder is None:
            return [self._sighting(frame, self._whole(frame.bgr))]
        return [self._sighting(*found) for found in self._finder.find(frame)]

    def _sighting(self, frame: Frame, region: Region) -> Sighting:
        bgr = frame.bgr
        fill = PICTURE_FILL if self._finder or self._align else 1
        picture = region.upright().cut(bgr, PICTURE_SIZE, fill)
        return Sighting(frame.stamp, self._describe(bgr, region), picture, region.box(bgr))

    def _whole(self, frame: np.ndarray) -> Region:
        if self._align is None:
            return Region.whole(frame)
        rough = self._align(frame, Region.whole(frame, ALIGNER_FILL * 1.1)).region
        return self._align.settle(frame, rough)
