"""Things that look like signs but belong to the room: a poster, a logo, a row of books."""

from dataclasses import dataclass

import numpy as np

from msoinn_ros.vision.inputs import standardise
from msoinn_ros.vision.region import Region

LOOK_SIZE = 16  # pixels
MOST_CHANGE = 1.0  # at any pixel of a look, in deviations; another digit changes more
PASSED_OVER_NS = 300_000_000  # for this long a still thing is beside a sign before it is scenery
LATECOMER_NS = 500_000_000
BLINK_NS = 2_000_000_000  # a thing unseen for longer is forgotten
ABSENCE_NS = 30_000_000_000  # and scenery after this, as someone may stand in front of it


def _look(frame: np.ndarray, region: Region) -> np.ndarray:
    return standardise(region.cut(frame, LOOK_SIZE, 0.8))


def _overlap(first: Region, second: Region) -> bool:
    return first.distance(second) < 0.6 * max(first.size, second.size)


@dataclass
class _Thing:
    region: Region
    look: np.ndarray
    since_ns: int
    seen_ns: int
    passed_over_ns: int | None = None  # since when something else has been the sign
    is_scenery: bool = False


class Scenery:
    """Learns what is scenery, so that it does not count as shown each time a sign is lowered.

    A thing is scenery once it has kept its place and look while something else was the sign.
    It counts again when it moves or changes.
    """

    def __init__(self) -> None:
        self._things: list[_Thing] = []
        self._in_view: list[_Thing] = []
        self._now_ns = 0

    def observe(self, stamp_ns: int, frame: np.ndarray, regions: list[Region]) -> None:
        """Take in the places of a frame at which there might be a sign."""
        if stamp_ns <= self._now_ns:
            self._things = []
        self._now_ns = stamp_ns
        self._things = [
            thing
            for thing in self._things
            if stamp_ns - thing.seen_ns <= (ABSENCE_NS if thing.is_scenery else BLINK_NS)
        ]
        self._in_view = [self._recognise(frame, region) for region in regions]

    def holds(self, region: Region) -> bool:
        """Whether a place in the last frame is scenery."""
        return any(t.is_scenery and t.region.matches(region, 0.4) for t in self._in_view)

    def pass_over(self, sign: Region | None) -> None:
        """Note which sign, if any, was chosen in the last frame."""
        chosen = [t for t in self._in_view if sign and _overlap(t.region, sign)]
        arrival_ns = max((thing.since_ns for thing in chosen), default=self._now_ns)
        for thing in self._in_view:
            # What came after the chosen one may be a sign held up beside a poster.
            is_late = thing.since_ns > arrival_ns + LATECOMER_NS
            if sign is None or _overlap(thing.region, sign) or is_late:
                thing.passed_over_ns = None
            elif thing.passed_over_ns is None:
                thing.passed_over_ns = self._now_ns
            elif self._now_ns - thing.passed_over_ns >= PASSED_OVER_NS:
                thing.is_scenery = True

    def _recognise(self, frame: np.ndarray, region: Region) -> _Thing:
        near = [thing for thing in self._things if thing.region.matches(region, 0.3)]
        for thing in near:
            look = _look(frame, thing.region)
            if np.abs(look - thing.look).max() < MOST_CHANGE:
                thing.look, thing.seen_ns = look, self._now_ns
                return thing
        replaced = {id(thing) for thing in near if not thing.is_scenery}
        self._things = [thing for thing in self._things if id(thing) not in replaced]
        self._things.append(_Thing(region, _look(frame, region), self._now_ns, self._now_ns))
        return self._things[-1]
