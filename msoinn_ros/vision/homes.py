"""Where a thing last settled and how it looked there, and what a later view shows of that."""

from collections.abc import Sequence

import numpy as np

from msoinn_ros.stamps import SECOND
from msoinn_ros.vision.lighting import is_relit
from msoinn_ros.vision.places import Place
from msoinn_ros.vision.views import View, share

STILL_THERE = 0.75  # the correlation at which a place shows a thing, though it was not found
SAME = 0.85  # and at which it shows all of it

_SLIVER, _PART, _LEAST_PIXELS = 0.03, 0.15, 8  # of its details, by which a covered thing is known
_REST = SECOND // 4
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Home:
    """`behind` are views from before the thing came, in which its place shows what it hides."""

    def __init__(self, view: View, place: Place, look: np.ndarray, behind: Sequence[View]) -> None:
        self.place, self.look = place, look
        self.has_rested = False  # or else any detail that stays does so by chance
        self._view, self._behind = view, behind
        self._compared: tuple[View | None, float] = (None, 0.0)

    def likeness(self, view: View) -> float:
        """Return how well a view shows the thing here, as a correlation."""
        if self._compared[0] is not view:
            self._compared = view, self._likeness_at(view, self.place, 0.25)
        return self._compared[1]

    def follow(self, view: View, sighted: Place) -> bool:
        """Note whether the thing has rested. Return False if it now lies or looks otherwise."""
        likeness = self.likeness(view)
        if self.place.offset(sighted) > 0.1 or likeness <= STILL_THERE:
            is_unmoved = self._likeness_at(view, self.place, 0) > SAME
            return is_unmoved or self._is_covered(view, self.place, _PART)
        if abs(view.stamp - self._view.stamp) < _REST:
            return True
        details, kept = view.details_kept(self._view, self.place.window())
        is_kept = share(kept, details) > 0.5
        self.has_rested |= is_kept
        return is_kept or likeness <= SAME  # or else it has moved by a pixel, or is in other light

    def shows_through(self, view: View, sighted: Place) -> bool:
        """Tell whether a sighting holds a part of the thing, whose rest is covered."""
        return self.place.way_to(sighted) < 1 and self._is_covered(view, sighted, _SLIVER)

    def is_kept_despite(self, view: View, sighted: Place) -> bool:
        """Tell whether the thing has stayed, so that a sighting is in front of it or beside it."""
        if not self.has_rested:
            return False
        if self.likeness(view) > SAME:
            return True
        there = self.place._replace(x=sighted.x, y=sighted.y)
        has_slid = self._likeness_at(view, there, 0.1) > SAME  # an edge may slide along itself
        return not has_slid and self._is_covered(view, self.place, _SLIVER)

    def is_covered(self, view: View) -> bool:
        # Without a view from before, some details in the box may be the background's.
        return self._is_covered(view, self.place, _SLIVER if self._behind else _PART)

    def is_empty(self, view: View) -> bool:
        """Tell whether a view that lacks the thing shows that nothing hides it."""
        place = self.place
        if any(share(view.agrees(before), place.cells(1)) >= 0.85 for before in self._behind):
            return True
        if any(is_relit(view, before, place.cells(1.6)) for before in self._behind[:2]):
            return True
        # Whatever passes in front covers more than the thing, if only on the side that it is from.
        around, agreeing = self._around(), view.agrees(self._view)
        if not around.any():
            return view.is_blank
        sides = [around & place.shifted(*way).cells(0.8) for way in _SIDES]
        return share(agreeing, around) >= 0.9 and all(share(~agreeing, s) <= 0.2 for s in sides)

    def _is_covered(self, view: View, within: Place, least: float) -> bool:
        """Tell whether a share of the details is `within` a place, unchanged, and the rest covered.

        A cover comes from outside, so it changes the surroundings: a little if it also breaks the
        outline, or else much. Another sign that is put in the very same place does not.
        """
        if not self.has_rested:
            return False
        window = self.place.window()
        details, kept = view.details_kept(self._view, window)
        for before in self._behind[:1]:
            details &= ~before.details_kept(self._view, window)[1]  # those are the background's
        shown = np.count_nonzero(details & kept & within.disc(window, 1.05))
        if shown < max(least * np.count_nonzero(details), _LEAST_PIXELS):
            return False
        around = self._around()
        if share(~kept, details & ~self.place.disc(window, 0.85)) > 0.1:
            return bool(np.any(~view.is_same_as(self._view) & around))
        return share(~view.agrees(self._view), around) > 0.1

    def _likeness_at(self, view: View, place: Place, slack: float) -> float:
        return view.likeness(self._view.patch(self.place), place, slack)

    def _around(self) -> np.ndarray:
        return self.place.cells(1.6, border=8) & ~self.place.cells(1.15)
