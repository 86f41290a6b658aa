"""Find and describe the sign in each frame, and tell whether it has arrived."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.presence import Presence, Standing
from msoinn_ros.vision.aligner import Aligner
from msoinn_ros.vision.arrivals import ArrivalTracker
from msoinn_ros.vision.descriptors import open_descriptor
from msoinn_ros.vision.finder import Finder
from msoinn_ros.vision.places import Place
from msoinn_ros.vision.prominence import Age, evidence
from msoinn_ros.vision.region import Box, Region
from msoinn_ros.vision.search_scheduler import Frame, SearchScheduler
from msoinn_ros.vision.whole_views import WholeViewTracker

PICTURE_SIZE, PICTURE_FILL = 96, 0.8


@dataclass(frozen=True)
class Sighting:
    """One sign in one frame."""

    stamp: int
    vector: np.ndarray  # float32; of unit length unless the descriptor is "pixels"
    picture: np.ndarray  # (96, 96, 3) BGR; `describe_picture` can describe it anew
    box: Box
    presence: Presence  # which thing it is, and how it came to be there
    is_word: bool = False  # and so more easily taken for another


class SignCamera:
    """Finds the most prominent sign in each frame and describes it.

    Args:
        finder: "network", or "none" to take the whole frame as the sign.
        descriptor: "network", "pixels" or the path of an ONNX model.
        skip_empty: With no finder, give no sighting for a blank or dark frame.
    """

    def __init__(
        self, finder: str = "network", descriptor: str = "network", skip_empty: bool = False
    ) -> None:
        if finder not in ("network", "none"):
            raise MsoinnError(f"finder must be network or none, not {finder!r}")
        self._describe = open_descriptor(descriptor)
        self._schedule = SearchScheduler() if finder == "network" else Frame
        self.forget_view()
        self._finder = Finder(self._age_of) if finder == "network" else None
        self._skip_empty = skip_empty
        self.taken_away: tuple[int, ...] = ()  # the things that the last frame proved to be so
        self._is_aligned = "network" in (finder, descriptor)
        self.identity = self._describe.identity

    @property
    def things(self) -> tuple[int, ...]:
        """Those that have been sighted, and not seen gone."""
        return (self._arrivals if self._finder else self._whole_views).things

    def describe_picture(self, picture: np.ndarray) -> np.ndarray:
        """Return the vector of a sighting's `picture`, whichever descriptor that had."""
        return self._describe(picture, self._whole(picture))

    def forget_view(self) -> None:
        """Take the next frame as the first of another recording."""
        self._arrivals, self._whole_views = ArrivalTracker(), WholeViewTracker()

    def see(self, stamp_ns: int, bgr: np.ndarray) -> Sighting | None:
        """Return the sign in an (h, w, 3) uint8 frame, or None if there is none.

        In a stream of frames, a new sign is noticed within 0.2 s.
        """
        sightings = self.look(self.prepare(stamp_ns, bgr))
        return sightings[-1] if sightings and sightings[-1].stamp == stamp_ns else None

    def prepare(self, stamp_ns: int, bgr: np.ndarray) -> Frame:
        """The first half of `see`, which may run ahead of the second on another thread."""
        return self._schedule(stamp_ns, bgr)

    def look(self, frame: Frame) -> list[Sighting]:
        """Return the frame's sign, if any, after its sightings in frames that had seemed empty."""
        if self._finder is None:
            return self._look_at_whole(frame)
        self._arrivals.observe(frame.view)
        sightings = []
        for seen_in, sign in self._finder.find(frame):
            picture, place = self._picture(seen_in, sign.region), Place.of(sign.region, seen_in.bgr)
            if presence := self._arrivals.identify(seen_in.stamp, place, picture, evidence(sign)):
                seen = self._sighting(seen_in, sign.region, picture, presence)
                sightings.append(replace(seen, is_word=sign.is_word))
        self.taken_away = self._arrivals.check_unseen()
        return sightings

    def _look_at_whole(self, frame: Frame) -> list[Sighting]:
        presence, self.taken_away = self._whole_views.follow(frame.view)
        if presence is None and self._skip_empty:
            return []
        region, presence = self._whole(frame.bgr), presence or Presence(0, Standing.PRESENT)
        return [self._sighting(frame, region, self._picture(frame, region), presence)]

    def _age_of(self, bgr: np.ndarray, region: Region) -> Age:
        return self._arrivals.age_of(Place.of(region, bgr))

    def _picture(self, frame: Frame, region: Region) -> np.ndarray:
        if not self._is_aligned:
            return region.cut(frame.bgr, PICTURE_SIZE, 1)
        return region.square().cut(frame.bgr, PICTURE_SIZE, PICTURE_FILL)

    def _sighting(
        self, frame: Frame, region: Region, picture: np.ndarray, presence: Presence
    ) -> Sighting:
        vector = self._describe(frame.bgr, region)
        return Sighting(frame.stamp, vector, picture, region.box(frame.bgr), presence)

    @cached_property
    def _align(self) -> Aligner:
        return Aligner()

    def _whole(self, frame: np.ndarray) -> Region:
        if not self._is_aligned:
            return Region.whole(frame)
        rough = self._align(frame, Region.whole(frame, PICTURE_FILL)).region
        return self._align.settle(frame, rough)
