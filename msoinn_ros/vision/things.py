"""One thing in a camera's view: whether this is it again, and whether it has gone."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from msoinn_ros.presence import Presence, Standing
from msoinn_ros.stamps import JITTER, SECOND
from msoinn_ros.vision.views import Place, View, share

GONE = SECOND - JITTER  # frames must see a thing's place without it for this long
TAKEN_AWAY = SECOND * 3 // 10  # and for this long, to show that it was no part of the room
LONGEST_STEP = SECOND // 2  # the most that the time between two frames counts for
STILL_THERE = 0.75  # the correlation at which a place shows a thing, though it was not found

_LOOK_SIZE = 16  # pixels
_ALIKE, _SAME = 0.4, 0.85  # correlations: from one frame to the next, and after an interruption
_SLIVER, _PART, _LEAST_PIXELS = 0.03, 0.15, 8  # of its details, by which a covered thing is known
_LYING = 8 * SECOND  # after which a thing gives way to any newcomer
_REST = SECOND // 4
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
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
        self, view: View, place: Place, look: np.ndarray, standing: Standing, behind: Sequence[View]
    ) -> None:
        self.presence, self.behind = Presence(view.stamp, standing), behind
        self._first_view, self._first_place = view, place
        self._trail: deque[tuple[int, Place]] = deque()
        self._home = view, place  # where it last settled, and how it looked there
        self._home_look, self._has_rested = look, False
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
        if self._has_left_home(view, place):
            self._home, self._home_look, self._has_rested = (view, place), look, False
        self._trail.append((view.stamp, place))
        while not 0 <= view.stamp - self._trail[0][0] <= _TRAIL:
            self._trail.popleft()
        if not self.has_arrived and self._has_moved_against_its_background():
            self.regard_as(Standing.HELD)

    def is_partly_hidden(self, view: View, place: Place, look: np.ndarray) -> bool:
        """Tell whether a sighting is of what shows of this thing behind something else."""
        return (
            self._home[1].way_to(place) < 1
            and max(_correlation(look, self._home_look), self._likeness_to_home(view)) <= _SAME
            and self._is_covered(view, place, _SLIVER)
        )

    def is_found_at_home(self, view: View, place: Place) -> bool:
        """Tell whether a sighting is of it where it lay, if together with something beside it."""
        home = self._home[1]
        is_there = home.offset(place) < 0.4 or place.encloses(home)
        return is_there and self._likeness_to_home(view) > _SAME

    def is_it(self, view: View, place: Place, look: np.ndarray) -> bool:
        """Tell whether a sighting is of this thing."""
        if self.is_found_at_home(view, place):
            return True
        home, is_at_home = self._home[1], self._likeness_to_home(view) > _SAME
        if home.offset(place) < 0.2 and _correlation(look, self._home_look) > _SAME:
            return True
        if self._has_rested and (is_at_home or self._is_left_behind(view, place)):
            return False  # it has not moved, so this is in front of it or beside it
        offset, likeness = self.place.offset(place), _correlation(self._look, look)
        if offset < 0.25 and (likeness > _SAME or is_at_home):
            return True
        if self.unseen >= GONE:
            return False
        if offset < 0.5 and not self._has_rested:
            return likeness > _ALIKE
        is_alike = likeness > (_ALIKE + _SAME) / 2
        if offset < 0.5 or not is_alike or self.is_in(view):
            return is_alike and offset < 0.5
        return self.view.likeness(view.patch(place), place, 0.25) <= STILL_THERE  # it has leapt

    def is_in(self, view: View) -> bool:
        return self._likeness_to_home(view) > STILL_THERE

    def is_absent_from(self, view: View) -> bool:
        """Tell whether a view shows its place empty, and not just hidden."""
        home_view, home = self._home
        if self.is_in(view) or view.is_dark:
            return False
        # Without a view from before, some details in its box may be the background's.
        if self._is_covered(view, home, _SLIVER if self.behind else _PART):
            return False
        if self.place.way_to(self._trail[0][1]) > 0.5:  # it was last seen being carried off
            return True
        if any(share(view.agrees(before), home.cells(1)) >= 0.85 for before in self.behind):
            return True
        if any(view.is_relit(before, home.cells(1.6)) for before in self.behind[:2]):
            return True
        # Whatever passes in front covers more than the thing, if only on the side that it is from.
        around, agreeing = _around(home), view.agrees(home_view)
        if not around.any():
            return view.is_blank
        sides = [around & home.shifted(*way).cells(0.8) for way in _SIDES]
        return share(agreeing, around) >= 0.9 and all(share(~agreeing, s) <= 0.2 for s in sides)

    def has_background_stayed(self, view: View) -> bool | None:
        """Tell whether the camera points as it did at the first sighting; None if nothing shows."""
        outside = ~self.place.cells(1.3) & ~self._first_place.cells(1.3)
        return view.is_steady_since(self._first_view, outside)

    def _has_moved_against_its_background(self) -> bool:
        first = self._first_place
        return (
            first.way_to(self.place) >= max(0.25, 6 / max(first.width, first.height))
            and self.view.likeness(self._first_view.patch(first), first, 0) < STILL_THERE
            and self.has_background_stayed(self.view) is True
        )

    def _has_left_home(self, view: View, sighted: Place) -> bool:
        """Tell whether it now lies or looks otherwise, and note if it has rested instead."""
        home_view, home = self._home
        likeness = self._likeness_to_home(view)
        if home.offset(sighted) > 0.1 or likeness <= STILL_THERE:
            is_unmoved = view.likeness(home_view.patch(home), home, 0) > _SAME
            return not (is_unmoved or self._is_covered(view, home, _PART))
        if abs(view.stamp - home_view.stamp) < _REST:
            return False
        details, kept = view.details_kept(home_view, home.window())
        is_kept = share(kept, details) > 0.5
        self._has_rested |= is_kept
        return not is_kept and likeness > _SAME  # by a pixel or two, or in other light

    def _is_left_behind(self, view: View, sighted: Place) -> bool:
        """Tell whether some of it is still at home, and not just an edge that slid along itself."""
        home_view, home = self._home
        there = home._replace(x=sighted.x, y=sighted.y)
        has_slid = view.likeness(home_view.patch(home), there, 0.1) > _SAME
        return not has_slid and self._is_covered(view, home, _SLIVER)

    def _is_covered(self, view: View, place: Place, least: float) -> bool:
        """Tell whether a share of its details is within a place, unchanged, and the rest covered.

        A cover breaks its outline or changes its surroundings. A look-alike that is put in the
        very same place does neither. Of what has never rested, details stay only by chance.
        """
        if not self._has_rested:
            return False
        home_view, home = self._home
        window = home.window()
        details, kept = view.details_kept(home_view, window)
        for before in self.behind[:1]:
            details &= ~before.details_kept(home_view, window)[1]  # those are the background's
        shown = np.count_nonzero(details & kept & place.disc(window, 1.05))
        return shown >= max(least * np.count_nonzero(details), _LEAST_PIXELS) and (
            share(~kept, details & ~home.disc(window, 0.85)) > 0.1
            or share(~view.agrees(home_view), _around(home)) > 0.1
        )

    def _likeness_to_home(self, view: View) -> float:
        home_view, home = self._home
        return view.likeness(home_view.patch(home), home, 0.25)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first - first.mean(), second - second.mean()
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-3))


def _around(place: Place) -> np.ndarray:
    return place.cells(1.6, border=8) & ~place.cells(1.15)
