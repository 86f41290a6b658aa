"""One thing in a camera's view: whether this is it again, and whether it has gone."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import JITTER, SECOND
from msoinn_ros.vision.homes import SAME, STILL_THERE, Home
from msoinn_ros.vision.places import Place
from msoinn_ros.vision.views import View, correlation

GONE = SECOND - JITTER  # frames must see a thing's place without it for this long
TAKEN_AWAY = SECOND * 3 // 10  # and for this long, to show that it was no part of the room
LONGEST_STEP = SECOND // 2  # the most that the time between two frames counts for

_LOOK_SIZE = 16  # pixels
_ALIKE = 0.4  # the correlation of a moving thing's looks, from one frame to the next
_OUTSHINES = 3.0  # log-odds; no part of a thing is this much more like a sign than the whole
_LYING = 8 * SECOND  # after which a thing gives way to any newcomer
_TRAIL = SECOND * 7 // 10


def look_of(picture: np.ndarray) -> np.ndarray:
    """Return the middle of a sign's upright (96, 96, 3) picture as a small grey one."""
    grey = cv2.cvtColor(picture[8:-8, 8:-8], cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (_LOOK_SIZE,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32)


class Thing:
    """`behind` are views from before it came, in which its place shows what it hides.

    `unseen` and `absent` are the nanoseconds of frames since its last sighting, and of those in
    a row that showed its place empty. Time in which no frame came counts for neither.
    """

    def __init__(
        self, view: View, place: Place, look: np.ndarray, presence: Presence, behind: Sequence[View]
    ) -> None:
        self.presence, self.behind = presence, behind
        self.evidence = -math.inf  # the best log-odds of being a sign that it has had
        self._first_view, self._first_place = view, place
        self._trail: deque[tuple[int, Place]] = deque()
        self._home = Home(view, place, look, behind)
        self.sight(view, place, look)

    @property
    def has_arrived(self) -> bool:
        return self.presence.standing is Standing.ARRIVED

    def is_lying(self, view: View) -> bool:
        """Tell whether it is part of the room by now, so that a newcomer only ever covers it."""
        standing, has_travelled = self.presence.standing, self._first_place.way_to(self.place) > 0.5
        return (
            standing is Standing.PRESENT
            or (standing is Standing.WITH_VIEW and has_travelled)  # as the camera turned to it
            or abs(view.stamp - self.presence.thing) > _LYING
        )

    def regard_as(self, standing: Standing) -> None:
        self.presence = Presence(self.presence.thing, standing)

    def sight(self, view: View, place: Place, look: np.ndarray) -> None:
        self.view, self.place, self._look = view, place, look
        self.unseen = self.absent = 0
        if not self._home.follow(view, place):
            self._home = Home(view, place, look, self.behind)
        self._trail.append((view.stamp, place))
        while not 0 <= view.stamp - self._trail[0][0] <= _TRAIL:
            self._trail.popleft()
        if not self.has_arrived and self._has_moved_against_its_background():
            self.regard_as(Standing.HELD)

    def is_partly_hidden(self, view: View, place: Place, look: np.ndarray, evidence: float) -> bool:
        """Tell whether a sighting is of what shows of this thing behind something else."""
        if evidence > self.evidence + _OUTSHINES:
            return False  # it is a sign in front of clutter
        home = self._home
        is_whole = correlation(look, home.look) > SAME or home.likeness(view) > SAME
        return not is_whole and home.shows_through(view, place)

    def is_found_at_home(self, view: View, place: Place) -> bool:
        """Tell whether a sighting is of it where it lay, if together with something beside it."""
        home = self._home
        is_there = home.place.offset(place) < 0.4 or place.encloses(home.place)
        return is_there and home.likeness(view) > SAME

    def resemblance(self, look: np.ndarray) -> float:
        return correlation(self._look, look)

    def is_it(self, view: View, place: Place, look: np.ndarray, rival: float) -> bool:
        """Tell whether a sighting is of this thing.

        `rival` is its best resemblance to any other thing that lies in the room.
        """
        home = self._home
        if self.is_found_at_home(view, place):
            return True
        if home.place.offset(place) < 0.2 and correlation(look, home.look) > SAME:
            return True
        if home.is_kept_despite(view, place):
            return False
        offset, likeness = self.place.offset(place), self.resemblance(look)
        if offset < 0.25 and max(likeness, home.likeness(view)) > SAME:
            return True
        if self.unseen >= GONE:
            return False
        is_followed = offset < 0.5 and not (self.unseen or home.has_rested)
        if not is_followed and likeness <= max(SAME, rival) and self._has_view_changed(view, place):
            return False  # a camera that turns brings other things to any place
        is_alike = likeness > (_ALIKE + SAME) / 2
        if offset < 0.5:
            return is_alike if home.has_rested else likeness > _ALIKE
        has_leapt = is_alike and not self.is_in(view)
        return has_leapt and self.view.likeness(view.patch(place), place, 0.25) <= STILL_THERE

    def is_in(self, view: View) -> bool:
        return self._home.likeness(view) > STILL_THERE

    def is_absent_from(self, view: View) -> bool:
        """Tell whether a view shows its place empty, and not just hidden."""
        if self.is_in(view) or view.is_dark or self._home.is_covered(view):
            return False
        was_carried_off = self.place.way_to(self._trail[0][1]) > 0.5
        return was_carried_off or self._home.is_empty(view)

    def has_background_stayed(self, view: View) -> bool | None:
        """Tell whether the camera points as it did at the first sighting; None if nothing shows."""
        outside = ~self.place.cells(1.3) & ~self._first_place.cells(1.3)
        return view.is_steady_since(self._first_view, outside)

    def _has_view_changed(self, view: View, sighted: Place) -> bool:
        """Tell whether the rest of the picture has, since the last sighting."""
        return (
            view.is_steady_since(self.view, ~self.place.cells(1.3) & ~sighted.cells(1.3)) is False
        )

    def _has_moved_against_its_background(self) -> bool:
        first = self._first_place
        return (
            first.way_to(self.place) >= max(0.25, 6 / max(first.width, first.height))
            and self.view.likeness(self._first_view.patch(first), first, 0) < STILL_THERE
            and self.has_background_stayed(self.view) is True
        )
